"""Splitting text into the pieces, and the windows, that an encoder reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Encoding, Tokenizer, normalizers

from samesay.encoders.spec import EncoderSpec
from samesay.errors import InputError, ModelError
from samesay.parallel import allowed_cpus
from samesay.storage.folders import reading

# Above any text within the limit of characters, unless its characters expand into many pieces each.
MAX_PIECES = 100_000
_WORTH_THREADS = 256
_NEVER_IN_A_VOCABULARY = "\U00010c80"


@dataclass(frozen=True, slots=True)
class Pieces:
    """One text's sub-word pieces, without special tokens or the prompt."""

    ids: list[int]
    spans: list[tuple[int, int]]
    opening: list[int]
    """What comes first in each window: the start token and the prompt."""


class Splitter:
    def __init__(self, spec: EncoderSpec, threads: int = 1) -> None:
        with reading(spec.tokenizer):
            tokenizer = _read_tokenizer(spec)
            probe = tokenizer.encode(_NEVER_IN_A_VOCABULARY)
        self._tokenizer, self._spec = tokenizer, spec
        # The library's own pool takes every CPU, whatever we were allowed.
        self._may_use_pool = threads >= allowed_cpus() > 1

        inner = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        if not inner:
            raise ModelError(f"{spec.tokenizer} drops the characters that it does not know.")
        self._start, self.closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        last = probe.ids[inner[-1]]
        self.unknown = last if "unk" in str(tokenizer.id_to_token(last)).lower() else None

    def split(self, texts: Sequence[str]) -> list[Pieces]:
        prompted = [self._spec.prompt + text for text in texts]
        if self._may_use_pool and len(texts) >= _WORTH_THREADS:
            encodings = self._tokenizer.encode_batch(prompted, add_special_tokens=False)
        else:
            encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in prompted]
        return [self._pieces(encoding) for encoding in encodings]

    def _pieces(self, encoding: Encoding) -> Pieces:
        if len(encoding) > MAX_PIECES:
            raise InputError(f"A text splits into {len(encoding):,} pieces; the limit is {MAX_PIECES:,}.")
        ids, spans, shift = encoding.ids, encoding.offsets, len(self._spec.prompt)
        if not shift:
            return Pieces(ids, spans, self._start)
        own = [(max(start - shift, 0), end - shift) for start, end in spans if end > shift]
        in_prompt = len(ids) - len(own)
        return Pieces(ids[in_prompt:], own, self._start + ids[:in_prompt])

    def windows(self, pieces: Pieces) -> list[list[int]]:
        """The encoder's inputs for one text: as few windows as fit it, of even length."""
        room = self._spec.window - len(pieces.opening) - len(self.closing)
        if len(pieces.ids) <= room:
            return [pieces.opening + pieces.ids + self.closing]
        if room < 1:
            raise ModelError(
                f"The prompt of {self._spec.source} fills its window of {self._spec.window} tokens."
            )
        count = -(-len(pieces.ids) // room)
        cuts = [len(pieces.ids) * part // count for part in range(count + 1)]
        return [pieces.opening + pieces.ids[start:end] + self.closing for start, end in pairwise(cuts)]


def _read_tokenizer(spec: EncoderSpec) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(spec.tokenizer))
    too_many = tokenizer.model.id_to_token(spec.vocabulary) is not None
    if too_many or tokenizer.id_to_token(spec.vocabulary // 2) is None:
        raise ModelError(
            f"{spec.tokenizer} does not belong to these weights, which have {spec.vocabulary:,} tokens."
        )
    # The file may carry settings that would cut texts, or tie them to their batch.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    if spec.lower_case:
        steps = [normalizers.Lowercase(), *([tokenizer.normalizer] if tokenizer.normalizer else [])]
        tokenizer.normalizer = normalizers.Sequence(steps)
    return tokenizer
