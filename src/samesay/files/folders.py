"""Saved folders: models and indexes.

A folder holds `samesay.json` and one subfolder of content, which that manifest names. A save writes a
new subfolder and then replaces the manifest, so a kill at any moment leaves the old save or the new.
"""

import json
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samesay import __version__
from samesay.errors import InputError, ModelError, SamesayError
from samesay.files.atomic import atomic_file, flush_to_disk

MANIFEST = "samesay.json"
_CONTENT = "content-" + "[0-9a-f]" * 8


@dataclass(frozen=True)
class Saved:
    """An opened folder: where its files are, and what was recorded with them."""

    content: Path
    format: int
    details: Mapping[str, Any]


def saved_kind(folder: Path) -> str | None:
    """What samesay saved in `folder`, if anything."""
    if not (folder / MANIFEST).is_file():
        return None
    with _reading(folder):
        return str(json.loads((folder / MANIFEST).read_bytes())["kind"])


def check_destination(folder: Path, kind: str) -> None:
    """Refuse a place where saving would fail or replace something else. Call it before long work."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot save to {folder}: it is a file, and a folder is needed.")
    if (found := saved_kind(folder)) not in (None, kind):
        raise InputError(f"Cannot save to {folder}: it holds a saved '{found}'. Choose another folder.")


@contextmanager
def save_folder(folder: Path, kind: str, format: int, details: Mapping[str, Any]) -> Iterator[Path]:
    """Yield an empty folder to fill, which becomes the content of `folder` when the block ends."""
    from filelock import FileLock

    check_destination(folder, kind)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            content = folder / f"content-{secrets.token_hex(4)}"
            content.mkdir()
            try:
                yield content
                files = [path for path in sorted(content.rglob("*")) if path.is_file()]
                for path in files:
                    # safetensors writes files that only their owner can read, whatever the umask.
                    path.chmod(content.stat().st_mode & 0o666)
                    flush_to_disk(path)
            except BaseException:
                shutil.rmtree(content, ignore_errors=True)
                raise
            manifest = {
                "kind": kind,
                "format": format,
                "samesay": __version__,
                "content": content.name,
                "sizes": {path.relative_to(content).as_posix(): path.stat().st_size for path in files},
                "details": details,
            }
            with atomic_file(folder / MANIFEST) as draft:
                draft.write_text(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
            for old in folder.glob(_CONTENT):
                if old != content:
                    shutil.rmtree(old, ignore_errors=True)
    except OSError as error:
        raise InputError(f"Cannot save to {folder}: {error.strerror or error}.") from error


@contextmanager
def open_folder(folder: Path, kind: str, newest_format: int) -> Iterator[Saved]:
    """Check a saved folder and yield it. Any failure to read it inside the block becomes a `ModelError`."""
    found = saved_kind(folder)
    if found != kind:
        cause = f"it holds a saved '{found}'" if found else f"it has no {MANIFEST}"
        raise ModelError(
            f"{folder} is not a saved '{kind}': {cause if folder.is_dir() else 'no such folder'}."
        )
    with _reading(folder):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > newest_format:
            raise ModelError(
                f"{folder} has format {manifest['format']}, from samesay {manifest['samesay']}. "
                f"This version reads up to format {newest_format}: upgrade samesay."
            )
        content = folder / Path(manifest["content"]).name
        for name, size in manifest["sizes"].items():
            if (actual := (content / name).stat().st_size) != size:
                raise ModelError(f"{folder} is damaged: {name} has {actual:,} bytes instead of {size:,}.")
        yield Saved(content, manifest["format"], manifest["details"])


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (SamesayError, MemoryError):
        raise
    except Exception as error:  # Each file format's library raises a type of its own.
        raise ModelError(f"{folder} is damaged: {type(error).__name__}: {error}") from error
