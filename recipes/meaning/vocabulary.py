"""A Korean and English vocabulary of our own, grown from XLM-R's."""

import json
import re
from collections import Counter
from math import log

from corpora import column, edited_korean, english_texts, everyday_korean
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from written import training_texts

from samesay.meaning.folding import fold
from samesay.text import normalise

MARK = "▁"
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
_HANGUL, _SYMBOL = re.compile("[가-힣ㄱ-ㅣ]+"), re.compile(r"▁?(?:[!-`{-~]+|[a-zà-ÿ]|\W)")
_LONG_NUMBER = re.compile(r"\d.+\d")
_RARE = -17.0


def word_counts():
    """Everyday text counts for more than the larger, edited corpora."""
    counts = Counter()
    definitions = column("krdict/definitions.tsv.gz", "word")
    for weight, texts in (
        (1, edited_korean() + definitions * 3),
        (1, everyday_korean() + english_texts()),
        (12, column("enquiries/train.tsv", "text") + training_texts()),
    ):
        words = Counter(" ".join(fold([normalise(text) for text in texts])).split())
        counts.update({word: weight * count for word, count in words.items()})
    return counts


def tokenizer_of(scores):
    """Korean words carry no mark of their start, since spacing is uncertain, unless they are one syllable."""
    tokenizer = Tokenizer(models.Unigram([*((token, 0.0) for token in SPECIAL), *scores.items()], unk_id=3))
    tokenizer.add_special_tokens(SPECIAL)
    starts = normalizers.Replace(Regex(" (?=[^가-힣ㄱ-ㅣ ]|[가-힣](?![가-힣]))"), " " + MARK)
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend(" "), starts])
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    return tokenizer


def korean_pieces(counts, size):
    """A unigram model on damped counts, which favour stems over their commonest inflections."""
    runs = Counter()
    for word, count in counts.items():
        for run in _HANGUL.findall(word):
            runs[run] += count
    learner = Tokenizer(models.Unigram())
    learner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.UnigramTrainer(vocab_size=size, max_piece_length=5, show_progress=False)
    learner.train_from_iterator((f"{run} " * int(n**0.6) for run, n in runs.items() if n > 1), trainer)
    return dict(json.loads(learner.to_str())["model"]["vocab"])


def piece_counts(tokenizer, counts):
    """How often each piece is used, and how often it starts a word."""
    used, first = Counter(), Counter()
    for encoding, count in zip(
        tokenizer.encode_batch(list(counts), add_special_tokens=False), counts.values(), strict=True
    ):
        first[tokenizer.id_to_token(encoding.ids[0])] += count
        for token in encoding.tokens:
            used[token] += count
    return used, first


def build_tokenizer(source, counts, korean, english_pieces, english_words):
    """`source`'s most used English pieces and its symbols, with new English words and Korean pieces."""
    known = dict(json.loads(source.to_str())["model"]["vocab"][len(SPECIAL) :])
    latin = Counter({word: count for word, count in counts.items() if word.isascii()})
    used, _ = piece_counts(source, latin)
    characters = Counter()
    for word, count in counts.items():
        for character in word:
            characters[character] += count

    kept = [piece for piece, _ in used.most_common() if piece in known and not _LONG_NUMBER.search(piece)]
    kept = [*kept[:english_pieces], "000"]
    kept += [
        piece
        for piece in known
        if _SYMBOL.fullmatch(piece)
        and (len(piece.removeprefix(MARK)) == 1 or re.fullmatch(r"▁?\d\d", piece))
        and (piece == piece.casefold())
        and (len(piece) == 1 or piece[1:].isascii() or characters[piece[1:]] > 20)
    ]
    scores = {piece: known[piece] for piece in [MARK, *kept]}

    words = Counter()
    for word, count in latin.items():
        words[MARK + word.rstrip(",.?!:;")] += count
    new = [word for word, _ in words.most_common() if word not in scores and word[1:].isalpha()]
    scores |= dict.fromkeys(new[:english_words], -13.0)

    scores |= {piece: _RARE for piece in known if len(piece) == 1 and _HANGUL.fullmatch(piece)}
    scores |= korean_pieces(counts, korean)
    alone = Counter({word: count for word, count in counts.items() if re.fullmatch("[가-힣]", word)})
    scores |= {MARK + word: log(count / alone.total()) - 2 for word, count in alone.most_common(400)}
    return tokenizer_of(scores)
