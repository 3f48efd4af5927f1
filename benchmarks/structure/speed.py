"""`matrix` beside gensim's Word Mover's Distance, and the time of the other work. Needs POT.

python benchmarks/structure/speed.py [TWEETS_TO_TRAIN_ON]
"""

import subprocess
import sys
from time import perf_counter

from corpora import column
from gensim.models import Word2Vec
from report import print_header, print_row

import samesay
from samesay.parallel import thread_count
from samesay.structure.tokens import TOKEN
from samesay.training.senses import train_vectors

SIDE = 700


def timed(work):
    start = perf_counter()
    result = work()
    return result, perf_counter() - start


def main(size):
    tweets, threads = column("sentiment140/train.tsv.gz", "text")[:size], thread_count()
    tokens = [TOKEN.findall(tweet.lower()) for tweet in tweets]
    print_header("Work", "Rate", "Ratio to gensim")
    words = sum(map(len, tokens))
    print_row("`train_vectors`", f"{words / timed(lambda: train_vectors(tweets))[1]:,.0f} words/s", "")

    rival = Word2Vec(tokens, vector_size=64, min_count=4, epochs=1, workers=threads)
    rival.wv.wmdistance(tokens[0], tokens[1])
    # A sample of the pairs in our largest matrix, with each of its tweets as often as any other.
    pairs = [(tokens[at], tokens[SIDE + (at + turn) % SIDE]) for turn in range(5) for at in range(SIDE)]
    moved = len(pairs) / timed(lambda: [rival.wv.wmdistance(*pair) for pair in pairs])[1]
    print_row("gensim `wmdistance`", f"{moved:,.0f} pairs/s", "1")
    for method, side, cores in (
        ("exact", SIDE, threads),
        ("exact", SIDE, 1),
        ("greedy", 80, threads),
        ("paper", 80, threads),
    ):
        model = samesay.load("structure", method=method, threads=cores)
        model.matrix(tweets[:20])
        rate = (
            side**2
            / timed(lambda model=model, side=side: model.matrix(tweets[:side], tweets[side : 2 * side]))[1]
        )
        print_row(f"`matrix`, {method}, threads: {cores}", f"{rate:,.0f} pairs/s", f"{rate / moved:.3g}")

    model = samesay.load("structure")
    for name, texts in (
        ("tweets", tweets[:20_000]),
        ("reviews", column("nsmc/reviews.tsv.gz", "text")[:20_000]),
    ):
        print_row(
            f"`prepare`, {name}",
            f"{len(texts) / timed(lambda texts=texts: model.prepare(texts))[1]:,.0f} texts/s",
            "",
        )
    model.explain("warm", "up")
    seconds = timed(lambda: list(map(model.explain, tweets[:200], tweets[200:400])))[1]
    print_row("`explain`, one pair", f"{seconds / 200 * 1000:.2f} ms", "")
    longest = [" ".join(tweets[start : start + 1000])[:50_000] for start in (0, 1000)]
    print_row(
        "`score`, two texts of 50,000 characters", f"{timed(lambda: model.score(*longest))[1]:.2f} s", ""
    )
    command = [sys.executable, "-m", "samesay", "explain", "--model", "structure", "so it goes", "so it went"]
    print_row(
        "`samesay explain`, start to end",
        f"{timed(lambda: subprocess.run(command, capture_output=True, check=True))[1]:.2f} s",
        "",
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40_000)
