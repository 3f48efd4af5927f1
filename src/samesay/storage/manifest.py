"""`samesay.json`: what a saved folder holds, and the means to tell that it is whole."""

import json
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Self, TypeVar

import msgspec

from samesay import __version__

MANIFEST = "samesay.json"

_BYTES_AT_ONCE = 1 << 20

Value = TypeVar("Value")


class Damage(ValueError):
    """Something stored is not as it was written. Whoever opened it says where."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Damage(otherwise)


def parse(value: Any, kind: type[Value]) -> Value:
    """A JSON value as `kind`: a dataclass, a `msgspec.Struct` or any annotation, with its constraints."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise Damage(str(error)) from None


def field(fields: Any, name: str, kind: type[Value], least: float = 0, most: float = 2**62) -> Value:
    """One field of a JSON object. A number must lie between `least` and `most`, which NaN does not."""
    require(isinstance(fields, Mapping) and name in fields, f"`{name}` is missing")
    with suppress(Damage):
        value: Any = parse(fields[name], kind)
        if kind not in (int, float) or least <= value <= most:
            return value
    raise Damage(f"`{name}` is {fields[name]!r:.40}")


class Heading(msgspec.Struct):
    """What the manifests of all formats have, even those of a later release."""

    kind: str
    format: Annotated[int, msgspec.Meta(ge=1)]
    samesay: Any = None


class Location(msgspec.Struct):
    content: Annotated[str, msgspec.Meta(pattern=r"^content-[\w-]+\Z")]


class _Contents(Location):
    format: int
    sizes: dict[str, Annotated[int, msgspec.Meta(ge=0)]]
    details: dict[str, Any]
    checksums: dict[str, int] | None = None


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
        if "checksum" in fields or "checksums" in fields:
            others = {name: value for name, value in fields.items() if name != "checksum"}
            require(fields.get("checksum") == _own_checksum(others), f"{MANIFEST} fails its checksum")
        found = parse(fields, _Contents)
        return cls(folder / found.content, found.format, found.details, found.sizes, found.checksums)

    def verify(self, skipping: Collection[str] = ()) -> None:
        for name in sorted(self.sizes.keys() - set(skipping)):
            path, size, place = self.content / name, self.sizes[name], PurePosixPath(name)
            require(not place.is_absolute() and ".." not in place.parts, f"{name} lies outside it")
            require(path.is_file(), f"{name} is missing")
            require((found := path.stat().st_size) == size, f"{name} has {found:,} bytes instead of {size:,}")
            if self.checksums is not None:
                require(file_checksum(path) == self.checksums.get(name), f"{name} fails its checksum")
