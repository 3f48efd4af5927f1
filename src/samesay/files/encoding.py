"""Which encoding a text file has."""

import codecs
import re
from typing import IO

from samesay.errors import InputError

_BLOCK = 1 << 18
# Left to choose among every encoding there is, detection takes short Korean files for Chinese or Thai.
_NARROW = ["cp949", "cp1252"]
_WIDE = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_CONTROL_CODES = bytes(range(32)).translate(None, b"\t\n\r")

# Hanja, the letters of old Hangul, and what Windows-1252 makes of the first byte of a Japanese character.
_TELLTALE = re.compile("[\u4e00-\u9fff\uf900-\ufaff\u3165-\u318e‚ƒ†‡ˆ‰‹ŠŒŽ]")
# Korean or UTF-8 read as Windows-1252: signs and accents in a row, or as a word of their own.
_LATIN_RUN = re.compile("[\x80-\u02ff]{3,}|(?<![A-Za-z])[\x80-\u02ff]{2}(?![A-Za-z])|â€.")


def find_encoding(stream: IO[bytes], name: str) -> str:
    """UTF-8, UTF-16, UTF-32, or what Excel writes in Korea and in the West."""
    stream.seek(0)
    blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
    sample = next((block for block in blocks if not block.isascii() or _is_wide(block)), b"")
    if not sample:
        return "utf_8"
    if wide := _is_wide(sample):
        sample = sample[:_BLOCK]
    elif _foreign_bytes(sample.decode(errors="ignore").encode()) > 0.75 * _foreign_bytes(sample):
        return "utf_8"  # Even with a few bad bytes, which are then reported with their row.
    else:
        # Detection looks at a few places only, and lines of ASCII tell it nothing.
        lines = sample.translate(None, _CONTROL_CODES).splitlines()
        sample = b"\n".join(line for line in lines if not line.isascii())
    from charset_normalizer import from_bytes

    # Reviews are so full of signs that the usual threshold of noise would refuse some.
    for match in from_bytes(sample, cp_isolation=_WIDE if wide else _NARROW, threshold=10):
        if wide or not _is_garbled(str(match)[:10_000]):
            return match.encoding
    raise InputError(
        f"{name} is not text in UTF-8, UTF-16, CP949 or Windows-1252. If it has another encoding, "
        "give --encoding, such as cp932 for Japanese or gb18030 for Chinese."
    )


def _is_wide(block: bytes) -> bool:
    return block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or block.count(0) * 20 > len(block)


def _foreign_bytes(content: bytes) -> int:
    return len(content) - len(content.decode("ascii", "ignore"))


def _is_garbled(text: str) -> bool:
    """Read as Korean, Chinese is full of Hanja and Japanese of syllables that no word has."""
    foreign = [character for character in text if not character.isascii()]
    rare = sum(len(character.encode("euc_kr", "ignore")) > 2 for character in foreign)
    odd = rare + 3 * len(_TELLTALE.findall(text)) + sum(map(len, _LATIN_RUN.findall(text)))
    return 2 * odd > len(foreign)
