"""Count the inverse document frequencies behind the lexical term."""

import numpy as np
from corpora import edited_korean, english_texts, everyday_korean, some

from samesay.meaning import lexical
from samesay.meaning.folding import fold
from samesay.text import normalise

TEXTS = 60_000


def shares(texts):
    """The share of texts that have an n-gram of each bucket."""
    counts = np.zeros(1 << lexical.BUCKET_BITS)
    for hashes, owners, _ in lexical.grams(fold([normalise(text) for text in texts])):
        once = np.unique(owners << lexical.BUCKET_BITS | lexical.bucket(hashes))
        counts += np.bincount(once & len(counts) - 1, minlength=len(counts))
    return (counts + 1) / len(texts)


def main():
    korean = some(everyday_korean(), TEXTS * 3 // 4) + some(edited_korean(), TEXTS // 4)
    commonest = np.maximum(shares(korean), shares(some(english_texts(), TEXTS)))
    # Below this share, a bucket's count says more about what else fell into it.
    np.save(lexical.RARITY, np.rint(-16 * np.log(commonest.clip(5e-4, 1))).astype(np.uint8))


if __name__ == "__main__":
    main()
