"""Saved folders: models and indexes.

A folder holds `samesay.json` and one subfolder of content, which that manifest names. A save writes a
new subfolder and then replaces the manifest, so a kill at any moment leaves the old save or the new.
"""

import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from samesay.atomic import atomic_file, clear_drafts, flush_to_disk
from samesay.errors import InputError, ModelError, SamesayError
from samesay.storage.manifest import MANIFEST, Damage, Heading, Location, Saved, field, manifest_text, parse

Content = TypeVar("Content")

# Saves delete by this name, so it must not be one that a user might give a folder.
_CONTENT = "content-samesay-"


def saved_kind(folder: Path) -> str | None:
    """What samesay saved in `folder`, if anything."""
    with reading(folder):
        return field(_manifest(folder), "kind", str) if (folder / MANIFEST).is_file() else None


def check_destination(folder: Path, kind: str) -> None:
    """Refuse a place where saving would fail or replace something else. Call it before long work."""
    with _saving(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        subject = "it" if nearest == folder else nearest
        raise InputError(f"Cannot save to {folder}: {subject} is a file, and a folder is needed.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot save to {folder}: {nearest} is read-only.")
    try:
        found = saved_kind(folder)
    except ModelError:
        raise InputError(
            f"Cannot save to {folder}: its {MANIFEST} is damaged, or is another program's. "
            "Delete that, or choose another folder."
        ) from None
    if found not in (None, kind):
        raise InputError(f"Cannot save to {folder}: it holds a saved '{found}'. Choose another folder.")


@contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    """Make other saves to `folder` wait. Hold it from a load to its save, or one of two changes is lost."""
    from filelock import FileLock

    with ExitStack() as stack:
        with _saving(folder):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.resolve() / ".lock", is_singleton=True))
        yield


@contextmanager
def save_folder(folder: Path, kind: str, format: int, details: Mapping[str, Any]) -> Iterator[Path]:
    """Yield an empty folder to fill, which becomes the content of `folder` when the block ends."""
    check_destination(folder, kind)
    with only_writer(folder), _saving(folder):
        check_destination(folder, kind)  # Another writer may have gone first.
        before = _current_content(folder)
        if before:
            _clear(folder, before)
        content = folder / f"{_CONTENT}{secrets.token_hex(4)}"
        try:
            content.mkdir()
            yield content
            for path in (*content.rglob("*"), content):
                if path.is_file():
                    # safetensors writes files that only their owner can read, whatever the umask.
                    path.chmod(content.stat().st_mode & 0o666)
                flush_to_disk(path)
            with atomic_file(folder / MANIFEST) as draft:
                draft.write_text(manifest_text(content, kind, format, details), encoding="utf-8")
        except BaseException:
            if _current_content(folder) != content:
                shutil.rmtree(content, ignore_errors=True)
            raise
        _clear(folder, content)
        if before:
            shutil.rmtree(before, ignore_errors=True)


def read_folder(folder: Path, kind: str, newest_format: int, read: Callable[[Saved], Content]) -> Content:
    """Call `read`, which calls `Saved.verify` before it opens a file. Any failure becomes a `ModelError`."""
    if (found := saved_kind(folder)) != kind:
        cause = f"it holds a saved '{found}'" if found else f"it has no {MANIFEST}"
        raise ModelError(
            f"{folder} is not a saved '{kind}': {cause if folder.is_dir() else 'no such folder'}."
        )
    while True:
        with reading(folder):
            manifest = _manifest(folder)
            if (heading := parse(manifest, Heading)).format > newest_format:
                raise ModelError(
                    f"{folder} has format {heading.format}, from samesay {heading.samesay}. "
                    f"This version reads up to format {newest_format}: upgrade samesay."
                )
            saved = Saved.of(folder, manifest)
        try:
            with reading(folder):
                return read(saved)
        except ModelError:
            # Readers take no lock, so a save may have cleared the content away under this one.
            if _current_content(folder) in (None, saved.content):
                raise


@contextmanager
def reading(place: object) -> Iterator[None]:
    """Report any failure to read something stored as a `ModelError` that names `place`."""
    try:
        yield
    except (ModelError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PermissionError as error:
        raise ModelError(f"Cannot read {error.filename or place}: permission denied.") from error
    except BaseException as error:  # Each library raises a type of its own, and Rust's panic is no Exception.
        plain = isinstance(error, Damage | SamesayError)
        cause = str(error) if plain else f"{type(error).__name__}: {error}"
        raise ModelError(f"{place} is damaged: {cause.rstrip('.'):.300}.") from error


@contextmanager
def _saving(folder: Path) -> Iterator[None]:
    try:
        yield
    except (SamesayError, MemoryError):
        raise
    except Exception as error:  # On a full disk, each file format's library raises a type of its own.
        raise InputError(f"Cannot save to {folder}: {getattr(error, 'strerror', None) or error}.") from error


def _manifest(folder: Path) -> Any:
    try:
        return json.loads((folder / MANIFEST).read_bytes())
    except ValueError as error:
        raise Damage(f"{MANIFEST} is not JSON ({error})") from None


def _current_content(folder: Path) -> Path | None:
    with suppress(FileNotFoundError, Damage):
        return folder / parse(_manifest(folder), Location).content
    return None


def _clear(folder: Path, kept: Path) -> None:
    """Remove what earlier saves left, killed ones too."""
    clear_drafts(folder / MANIFEST)
    for other in folder.glob(_CONTENT + "[0-9a-f]" * 8):
        if other != kept:
            shutil.rmtree(other, ignore_errors=True)
