"""`samesay.json`: what a saved folder holds, and the means to tell that it is whole."""

import json
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self, TypeVar

from samesay import __version__

MANIFEST = "samesay.json"

_BYTES_AT_ONCE = 1 << 20
_CONTENT = re.compile(r"content-[\w-]+")

Value = TypeVar("Value")


class Damage(ValueError):
    """Something stored is not as it was written. Whoever opened it says where."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Damage(otherwise)


def field(fields: Any, name: str, kind: type[Value], least: float = 0, most: float = 2**62) -> Value:
    """A field of a JSON object. A number must lie between `least` and `most`, which NaN does not."""
    require(isinstance(fields, Mapping) and name in fields, f"`{name}` is missing")
    value = fields[name]
    fits = type(value) is kind or (kind is float and type(value) is int)
    require(fits and (kind not in (int, float) or least <= value <= most), f"`{name}` is {value!r:.40}")
    return value


def file_checksum(path: Path) -> int:
    """CRC-32, which is several times as quick as a hash. It finds accidents, not forgery."""
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BYTES_AT_ONCE):
            checksum = zlib.crc32(block, checksum)
    return checksum


def manifest_text(content: Path, kind: str, format: int, details: Mapping[str, Any]) -> str:
    files = {
        path.relative_to(content).as_posix(): path for path in sorted(content.rglob("*")) if path.is_file()
    }
    fields = {
        "kind": kind,
        "format": format,
        "samesay": __version__,
        "content": content.name,
        "sizes": {name: path.stat().st_size for name, path in files.items()},
        "checksums": {name: file_checksum(path) for name, path in files.items()},
        "details": details,
    }
    return json.dumps({"checksum": _own_checksum(fields), **fields}, indent=1, allow_nan=False) + "\n"


def _own_checksum(fields: Mapping[str, Any]) -> int:
    """Of the values, so that other line endings or indentation are no damage."""
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())


def content_name(fields: Any) -> str:
    name = field(fields, "content", str)
    require(_CONTENT.fullmatch(name), f"`content` is {name!r:.40}")
    return name


@dataclass(frozen=True)
class Saved:
    """An opened folder: where its files are, and what was recorded with them."""

    content: Path
    format: int
    details: Mapping[str, Any]
    sizes: Mapping[str, int]
    checksums: Mapping[str, int] | None
    """Release 0.1.0 recorded none."""

    @classmethod
    def of(cls, folder: Path, fields: Mapping[str, Any]) -> Self:
        checksums = None
        if "checksum" in fields or "checksums" in fields:
            others = {name: value for name, value in fields.items() if name != "checksum"}
            require(fields.get("checksum") == _own_checksum(others), f"{MANIFEST} fails its checksum")
            checksums = field(fields, "checksums", dict)
        sizes, details = field(fields, "sizes", dict), field(fields, "details", dict)
        return cls(folder / content_name(fields), fields["format"], details, sizes, checksums)

    def verify(self, skipping: Collection[str] = ()) -> None:
        for name in sorted(self.sizes.keys() - set(skipping)):
            path, size, place = self.content / name, field(self.sizes, name, int), PurePosixPath(name)
            require(not place.is_absolute() and ".." not in place.parts, f"{name} lies outside it")
            require(path.is_file(), f"{name} is missing")
            require((found := path.stat().st_size) == size, f"{name} has {found:,} bytes instead of {size:,}")
            if self.checksums is not None:
                require(file_checksum(path) == self.checksums.get(name), f"{name} fails its checksum")
