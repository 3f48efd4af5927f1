"""Getting a file's bytes, and its lines, in a form that can be read more than once."""

import codecs
import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from charset_normalizer import from_bytes

from samesay.errors import InputError, SamesayError

Source = str | os.PathLike[str] | IO[bytes]

MAX_LINE_CHARACTERS = 10_000_000

_BLOCK = 1 << 18
_CONTROL_CODES = bytes(range(32)).translate(None, b"\t\n")
_FENCE = re.compile(r"```\w*\s*")
# Left to choose among every encoding there is, detection takes short Korean files for Chinese or Thai.
_ENCODINGS = ["utf_8", "cp949", "cp1252", "utf_16", "utf_32"]
_WIDE_ENCODINGS = ["utf_16_le", "utf_16_be"]


def source_name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if os.fspath(source) == "-" else os.fspath(source)
    return "the file"


@contextmanager
def open_bytes(source: Source, name: str) -> Iterator[IO[bytes]]:
    """A seekable, unpacked stream. What comes through a pipe is kept in a temporary file."""
    with ExitStack() as stack:
        if not isinstance(source, str | os.PathLike):
            stream = source
        elif os.fspath(source) == "-":
            stream = sys.stdin.buffer
        else:
            try:
                stream = stack.enter_context(Path(source).expanduser().open("rb"))
            except OSError as error:
                raise InputError(f"Cannot read {name}: {error.strerror}.") from None
        if not stream.seekable() or stream.tell():
            stream = stack.enter_context(spooled(stream))
        if first_bytes(stream).startswith(b"\x1f\x8b"):
            stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb")))
        yield stream


@contextmanager
def spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The rest of a stream, in a temporary file."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


def first_bytes(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(8)
    stream.seek(0)
    return start


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}.") from None


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Report a library's failure on a binary file as damage to that file."""
    try:
        yield
    except (SamesayError, KeyboardInterrupt, GeneratorExit, MemoryError):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        raise InputError(f"{name} is damaged, or is not {kind}: {error!s:.200}") from None


class TextFile:
    """The lines of a stream, from the start each time it is iterated."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str | None) -> None:
        self.name = name
        self._stream = stream
        self.encoding = encoding or self._detect_encoding()

    def _detect_encoding(self) -> str:
        self._stream.seek(0)
        while block := self._stream.read(_BLOCK) + self._stream.readline(MAX_LINE_CHARACTERS):
            wide = b"\0" in block or block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if wide or not block.isascii():
                if wide:
                    block += self._stream.read(len(block) % 2)
                else:  # Detection samples a few places, and lines of ASCII tell it nothing.
                    block = b"\n".join(line for line in block.splitlines() if not line.isascii())
                    block = block.translate(None, _CONTROL_CODES)
                    # Other encodings are almost never valid UTF-8, however likely their text looks.
                    if block.decode(errors="ignore").encode() == block:
                        return "utf_8"
                choices = _ENCODINGS + _WIDE_ENCODINGS * wide
                found = from_bytes(
                    block, cp_isolation=choices, threshold=0.4, preemptive_behaviour=False
                ).best()
                if found is None:
                    raise InputError(
                        f"{self.name} is not text in UTF-8, UTF-16, CP949 or Windows-1252. "
                        "It may be damaged; if it has another encoding, give --encoding."
                    )
                return found.encoding
        return "utf_8"

    def __iter__(self) -> Iterator[str]:
        return self.lines(MAX_LINE_CHARACTERS)

    def lines(self, limit: int) -> Iterator[str]:
        self._stream.seek(0)
        try:
            # Bad bytes become lone surrogates, so that the error can name their row.
            text = io.TextIOWrapper(_Borrowed(self._stream), self.encoding, "surrogateescape", newline="")
        except LookupError:
            raise InputError(f"There is no encoding called '{self.encoding}'.") from None
        number, fenced = 1, False
        try:
            while line := text.readline(limit + 1):
                if len(line) > limit:
                    raise InputError(
                        f"{self.name}, row {number}: longer than the limit of {limit:,} characters."
                    )
                line.encode()
                line = line.removeprefix("\ufeff")
                # A table copied from a chat or a README comes inside a code fence.
                fenced = fenced or (number == 1 and line.startswith("```"))
                yield "\n" if fenced and _FENCE.fullmatch(line) else line
                number += 1
        except UnicodeError:
            raise InputError(
                f"{self.name}, row {number}: not valid {self.encoding.replace('_', '-')}. "
                "The file may be damaged; if it has another encoding, give --encoding."
            ) from None


class _Borrowed(io.BytesIO):
    """A view of a stream that a text wrapper may close without closing the stream."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read1(self, size: int | None = -1) -> bytes:
        return self._stream.read(size or -1)
