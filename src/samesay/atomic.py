"""Writing files so that a reader, or a crash, finds the old content or the new and never a part."""

import errno
import glob
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from samesay.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` when the block ends without an error."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if path.exists() and not path.is_file():
        # A device or pipe must be written to, not replaced.
        yield path
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    target = path.resolve()
    draft = target.with_name(_draft_name(target, secrets.token_hex(4)))
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        flush_to_disk(draft)
        draft.replace(target)
        flush_to_disk(target.parent)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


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
