"""Unpacking and decoding: a file's bytes, and its lines, in a form that can be read more than once."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, Any

from samesay.errors import InputError

Source = str | os.PathLike[str] | IO[bytes]

MAX_LINE_CHARACTERS = 10_000_000
MAX_DOCUMENT_CHARACTERS = 200_000_000
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
ZIP_START = b"PK\x03\x04"

_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh91AY&": bz2.open, b"\xfd7zXZ\0": lzma.open}
# Left to choose among every encoding there is, detection takes short Korean files for Chinese or Thai.
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp949 cp1252 cp932 euc-jp gb18030 cp1251".split()
)
_SAMPLE_BYTES = 1 << 17
_ASCII_RUN = re.compile(rb"[\x01-\x7f]{4,}")
_CONTROLS_AS_SPACES = bytes.maketrans(bytes(range(1, 32)), b" " * 31)
_FENCE = re.compile(r"```\w*\s*")


def source_name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if os.fspath(source) == "-" else os.fspath(source)
    return "the file"


def format_suffix(name: str) -> str:
    """The extension that tells a file's format: `.csv` for `A.CSV.gz`."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in PACKED_SUFFIXES else path.suffix


def read_text(source: Source, *, name: str | None = None, encoding: str | None = None) -> str:
    """All of a text file, unpacked and decoded. `name` is what messages call it."""
    name = name or source_name(source)
    with open_bytes(source, name) as stream, unpacking(name):
        return TextFile(stream, name, encoding).read()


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
        start = first_bytes(stream)
        for signature, unpack in _UNPACKERS.items():
            if start.startswith(signature):
                stream = stack.enter_context(unpack(stream, "rb"))
        if start.startswith(ZIP_START) and name.lower().endswith(".zip"):
            stream = stack.enter_context(_only_member(stream, name))
        yield stream


def _only_member(stream: IO[bytes], name: str) -> IO[bytes]:
    with unpacking(name):
        archive = zipfile.ZipFile(stream)
        # macOS adds hidden files of its own to every archive.
        members = [member for member in archive.namelist() if not re.search(r"/$|(^|/)\.", member)]
        if len(members) != 1:
            raise InputError(f"{name} holds {len(members):,} files. Unpack it, and give one of them.")
        try:
            return archive.open(members[0])
        except RuntimeError:
            raise InputError(f"{name} has a password, or an unusual compression. Unpack it first.") from None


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
    """Report the many ways in which the standard library refuses a compressed file."""
    try:
        yield
    except InputError:
        raise
    except (
        EOFError,
        NotImplementedError,
        OSError,
        ValueError,
        lzma.LZMAError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from error
        raise InputError(f"{name} is damaged, and cannot be unpacked: {error!s:.200}") from error


def _find_encoding(stream: IO[bytes], name: str) -> str:
    import chardet

    found = chardet.detect(
        _sample(stream),
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if found["encoding"] is None:
        raise InputError(
            f"{name} is not a text file or a table that samesay reads: it looks like {found['mime_type']}. "
            "Save it as CSV, Excel or Parquet."
        )
    return found["encoding"]


def _sample(stream: IO[bytes]) -> bytes:
    """The file's start with its runs of ASCII cut short, or they would drown a lone Korean word."""
    stream.seek(0)
    sample = bytearray()
    while len(sample) <= _SAMPLE_BYTES and (
        block := stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)
    ):
        if not block.isascii() or 0 in block:
            sample += _ASCII_RUN.sub(_ends, block)
    # Past a format's signature, a stray control code would make a short text look binary.
    return bytes(sample[:8] + sample[8:].translate(_CONTROLS_AS_SPACES))


def _ends(run: re.Match[bytes]) -> bytes:
    """A lone high byte, such as an accent, is told by the words around it. Two in a row need no context."""
    start, end = run.span()
    neighbours = run.string[max(start - 2, 0) : start], run.string[end : end + 2]
    head, tail = (1 if min(pair, default=128) > 127 else 16 for pair in neighbours)
    cut = max(end - start - head - tail, 0) // 2 * 2  # An even number, as they may be UTF-16.
    return run[0][:head] + run[0][head + cut :]


class TextFile:
    """The lines of a stream, from the start each time it is iterated."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str | None) -> None:
        self.name = name
        self._stream = stream
        self.encoding = encoding or _find_encoding(stream, name)
        self.marked = first_bytes(stream).startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
        """Whether it starts with a byte-order mark."""

    def __iter__(self) -> Iterator[str]:
        return self.lines(MAX_LINE_CHARACTERS)

    def start(self) -> str:
        """The beginning of its first three lines that are not blank, joined."""
        lines = filter(None, map(str.strip, self.lines(MAX_DOCUMENT_CHARACTERS)))
        return "".join(line[:100] for line in islice(lines, 3))

    def read(self) -> str:
        whole, size = io.StringIO(newline=""), 0
        for line in self.lines(MAX_DOCUMENT_CHARACTERS):
            if (size := size + whole.write(line)) > MAX_DOCUMENT_CHARACTERS:
                raise InputError(
                    f"{self.name} has over {MAX_DOCUMENT_CHARACTERS:,} characters, the most that is read at "
                    "once. CSV and JSON Lines have no such limit."
                )
        return whole.getvalue()

    def lines(self, limit: int) -> Iterator[str]:
        self._stream.seek(0)
        try:
            text = io.TextIOWrapper(_Borrowed(self._stream), self.encoding, newline="")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding called '{self.encoding}'.") from None
        number, fenced = 1, False
        try:
            while line := text.readline(limit + 2):
                if len(line) > limit and len(line.rstrip("\r\n")) > limit:
                    raise InputError(
                        f"{self.name}, row {number}: longer than the limit of {limit:,} characters."
                    )
                if line[0] in "\ufeff\x1a`":
                    # Files joined by Windows' `copy` keep their byte-order marks, and end with Ctrl-Z.
                    line = line.lstrip("\ufeff\x1a")
                    # A table copied from a chat or a README comes inside a code fence.
                    fenced = fenced or (number == 1 and line.startswith("```"))
                    line = "\n" if fenced and _FENCE.fullmatch(line) else line
                yield line
                number += 1
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # It came in a block of lines not yet handed out.
                number += error.object[: error.start].decode(error.encoding, "ignore").count("\n")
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
