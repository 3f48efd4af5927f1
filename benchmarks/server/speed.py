"""The server against sentence-transformers behind FastAPI, plain and batched, and against our own library.

python benchmarks/server/speed.py
"""

import argparse
import asyncio
import random
import time
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
import uvloop
from harness import connect, read_pairs, request, samesay_server, server

import samesay

FILES = {"Korean": "korsts/sts-test.tsv", "English": "stsb-en/stsb-en-test.csv"}
CLIENTS = 32
LARGE = 1000


def score_request(left, right, path="/v1/score"):
    return request(path, {"left": left, "right": right})


async def pairs_a_second(port, messages, seconds):
    """Each client sends its next pair as soon as it has the last one's score."""

    async def client():
        count = 0
        async with connect(port) as connection:
            while time.perf_counter() < started + seconds:
                status, _ = await connection.ask(next(messages))
                assert status == 200
                count += 1
        return count

    started = time.perf_counter()
    counts = await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return sum(counts) / (time.perf_counter() - started)


async def times_by_turns(port, calls):
    """Median seconds in process and through the server, for the same calls."""
    inside, outside = [], []
    async with connect(port) as connection:
        for call, message in calls:
            started = time.perf_counter()
            expected = call()
            between = time.perf_counter()
            _, answer = await connection.ask(message)
            outside.append(time.perf_counter() - between)
            inside.append(between - started)
            assert np.array_equal(answer["score"] if isinstance(answer, dict) else answer, expected)
    return median(inside), median(outside)


async def measure(pairs, model, our_port, peer_port, seconds, rounds):
    # Neighbouring rows of these files share sentences, which a batch would encode only once.
    random.Random(0).shuffle(pairs)
    routes = [(our_port, "/v1/score"), (peer_port, "/plain"), (peer_port, "/batched")]
    loads = [(port, cycle([score_request(*pair, path) for pair in pairs])) for port, path in routes]
    for load in loads:
        await pairs_a_second(*load, 0.2)
    rates = [[await pairs_a_second(*load, seconds) for load in loads] for _ in range(rounds)]
    ours, *peers = map(median, zip(*rates, strict=True))
    for kind, peer in zip(("plain", "batched"), peers, strict=True):
        print(f"  {CLIENTS} clients: {ours:.0f} pairs/s against {peer:.1f}, {kind}: {ours / peer:.1f}x")

    lefts, rights = map(list, zip(*pairs[:LARGE], strict=True))
    large = {
        "pairs to score": (partial(model.score, lefts, rights), score_request(lefts, rights)),
        "texts to embed": (partial(model.encode, lefts), request("/embed", {"inputs": lefts})),
    }
    for what, call in large.items():
        library, ours = (LARGE / taken for taken in await times_by_turns(our_port, [call] * rounds))
        print(f"  {LARGE:,} {what}: {ours:.0f}/s against {library:.0f}: {ours / library:.0%}")

    singles = [(partial(model.score, *pair), score_request(*pair)) for pair in pairs[:200]]
    inside, outside = await times_by_turns(our_port, singles)
    print(f"  One client: {outside * 1000:.2f} ms against {inside * 1000:.2f}: {outside / inside:.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="the length of each round under load")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    model = samesay.load("fast")
    with samesay_server() as (our_port, _), server([Path(__file__).with_name("peer.py")]) as (peer_port, _):
        for language, name in FILES.items():
            print(language)
            uvloop.run(measure(read_pairs(name), model, our_port, peer_port, options.seconds, options.rounds))


if __name__ == "__main__":
    main()
