"""Any encoder's tokenizer, run by the `tokenizers` library."""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from tokenizers import Tokenizer, normalizers

from samesay.encoders.spec import Vocabulary
from samesay.errors import ModelError
from samesay.parallel import allowed_cpus
from samesay.prepared import Ragged

_WORDS_PER_TASK = 512
_NEVER_IN_A_VOCABULARY = "\U00010c80"


class LibraryTokenizer:
    def __init__(self, spec: Vocabulary, threads: int) -> None:
        self._tokenizer = tokenizer = Tokenizer.from_file(str(spec.tokenizer))
        # The file may carry settings that would cut texts, or tie them to their batch.
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        if spec.bert_lower_case is not None and isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
            tokenizer.normalizer.lowercase = spec.bert_lower_case
        if spec.lower_case:
            steps = [normalizers.Lowercase(), *([tokenizer.normalizer] if tokenizer.normalizer else [])]
            tokenizer.normalizer = normalizers.Sequence(steps)
        # The library's own pool takes every CPU, whatever we were allowed.
        self._may_use_pool = threads > 1 and threads >= allowed_cpus()

        probe = tokenizer.encode(_NEVER_IN_A_VOCABULARY)
        inner = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        if not inner:
            raise ModelError(f"{spec.tokenizer} drops the characters that it does not know.")
        self.start, self.closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        last = probe.ids[inner[-1]]
        self.unknown = last if "unk" in str(tokenizer.id_to_token(last)).lower() else None

    def fits(self, size: int) -> bool:
        """Whether it can belong to weights with this many tokens."""
        too_many = self._tokenizer.model.id_to_token(size) is not None
        return not too_many and self._tokenizer.id_to_token(size // 2) is not None

    def ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def cut(self, words: Sequence[str]) -> tuple[Ragged, Callable[[], np.ndarray]]:
        """Each word's ids, and a function that gives the start and end of each piece in its word."""
        tasks = [words[start : start + _WORDS_PER_TASK] for start in range(0, len(words), _WORDS_PER_TASK)]
        settings = {"is_pretokenized": True, "add_special_tokens": False}
        if self._may_use_pool and len(tasks) > 1:
            encodings = self._tokenizer.encode_batch(tasks, **settings)
        else:
            encodings = [self._tokenizer.encode(task, **settings) for task in tasks]
        sizes = [
            np.bincount(np.array(encoding.word_ids, np.int64), minlength=len(task))
            for encoding, task in zip(encodings, tasks, strict=True)
        ]
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)

        def spans() -> np.ndarray:
            places = chain.from_iterable(chain.from_iterable(encoding.offsets) for encoding in encodings)
            return np.fromiter(places, np.int64).reshape(-1, 2)

        return Ragged.from_lengths(ids, np.concatenate(sizes) if sizes else []), spans
