"""Writing files so that a reader, or a crash, finds the old content or the new and never a part."""

import errno
import glob
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from samesay.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_replaceable(path: Path) -> None:
    """Refuse a path that `atomic_file` could not write, by trying all that can be tried without harm."""
    if draft := _new_draft(path):
        draft.unlink()


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` when the block ends without an error."""
    if (draft := _new_draft(path)) is None:
        yield path
        return
    target = path.resolve()
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        flush_to_disk(draft)
        _replace(draft, target)
        flush_to_disk(target.parent)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _new_draft(path: Path) -> Path | None:
    """An empty hidden file beside `path`. None for a device or pipe, which is written to and not replaced."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if path.exists() and not path.is_file():
        return None
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if target.exists() and (obstacle := _obstacle(target)):
        raise InputError(f"Cannot write {path}: {obstacle}.")
    draft = target.with_name(_draft_name(target, secrets.token_hex(4)))
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return draft


def _obstacle(file: Path) -> str | None:
    """Why a file could not be replaced."""
    if not os.access(file, os.W_OK):
        return "it is read-only"
    folder = file.parent.stat()
    if folder.st_mode & stat.S_ISVTX and os.geteuid() not in (0, folder.st_uid, file.stat().st_uid):
        return "it belongs to another user"
    if os.path.ismount(file):
        return "it is mounted by itself, and cannot be replaced. Mount its folder"
    try:
        file.open("r+b").close()
    except OSError as error:  # Windows, and its network drives, lock a file that Excel has open.
        return f"{error.strerror}. If Excel or another program has it open, close it"
    return None


def _replace(draft: Path, target: Path) -> None:
    """If the target was locked during the work, the work is kept beside it."""
    try:
        draft.replace(target)
    except OSError as error:
        kept = draft.rename(draft.with_name(draft.name[1:].replace(".part", "")))
        raise InputError(f"Cannot replace {target}: {error.strerror}. The result is in {kept}.") from None


def clear_drafts(path: Path) -> None:
    """Remove what killed writers of `path` left. No other may be at work."""
    for draft in path.parent.glob(_draft_name(Path(glob.escape(path.name)), "[0-9a-f]" * 8)):
        draft.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    """For a folder, this makes the names in it outlast a power cut."""
    if not path.is_dir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        return
    with suppress(OSError):  # Windows and some network drives cannot do it.
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _draft_name(target: Path, tag: str) -> str:
    return f".{target.stem[:60]}.{tag}.part{target.suffix}"
