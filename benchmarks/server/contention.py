"""The soak's second half: small requests beside four large jobs, and what is left of those once abandoned."""

import asyncio
import time
from itertools import cycle, islice

import numpy as np
from harness import connect, request

SLOWDOWN, SECONDS_TO_STOP = 3, 1
_ROUNDS, _GAP_SECONDS, _POLL_SECONDS = 25, 0.025, 0.1


def small_requests(pairs):
    lefts = [left for left, _ in pairs[:20]]
    examples = {"examples": lefts, "labels": [at % 4 for at in range(len(lefts))]}
    return {
        "score": [request("/v1/score", {"left": left, "right": right}) for left, right in pairs],
        "page": [request("/page/compare", {"left": left, "right": right}) for left, right in pairs],
        "search": [request("/v1/search", {"query": left, "k": 3}) for left, _ in pairs],
        "classify": [request("/v1/classify", {"texts": [right], **examples}) for _, right in pairs],
    }


def large_jobs(pairs):
    # Numbered, so that no text is a copy that the model would skip.
    numbered = [
        (f"{at} {left}", f"{at} {right}") for at, (left, right) in enumerate(islice(cycle(pairs), 10_000))
    ]
    lefts, rights = map(list, zip(*numbered, strict=True))
    long = {"left": " ".join(lefts)[:49_000], "right": " ".join(rights)[:49_000]}
    return {
        "10,000 pairs, four times": [request("/v1/score", {"left": lefts, "right": rights})] * 4,
        "49,000 characters explained, four times": [request("/v1/explain", long)] * 4,
        "dedupe, cluster, match and compare": [
            request("/v1/dedupe", {"texts": lefts + rights[:9_000]}),
            request("/v1/cluster", {"texts": lefts}),
            request("/v1/match", {"left": lefts, "right": rights}),
            request(
                "/v1/compare", {"left": "\n\n".join(lefts[:5_000]), "right": "\n\n".join(rights[:5_000])}
            ),
        ],
    }


async def latencies(port, small):
    """With gaps between them, so that each request meets jobs that are running."""
    seconds = {kind: [] for kind in small}
    async with connect(port) as connection:
        for turn in range(_ROUNDS):
            for kind, messages in small.items():
                await asyncio.sleep(_GAP_SECONDS)
                started = time.perf_counter()
                status, _ = await connection.ask(messages[turn])
                seconds[kind].append(time.perf_counter() - started)
                assert status == 200
    return {kind: np.percentile(taken, [50, 90]) for kind, taken in seconds.items()}


async def keep_asking(port, message):
    async with connect(port) as connection:
        while True:
            status, _ = await connection.ask(message, parse=False)
            assert status == 200


async def winding_down(process):
    """The seconds until the server is idle, and the CPU seconds that it spends meanwhile."""
    started, spent = time.perf_counter(), [sum(process.cpu_times()[:2])]
    while len(spent) < 2 or spent[-1] - spent[-2] > _POLL_SECONDS / 10:
        await asyncio.sleep(_POLL_SECONDS)
        spent.append(sum(process.cpu_times()[:2]))
    return time.perf_counter() - started - _POLL_SECONDS, spent[-1] - spent[0]


async def contend(port, process, pairs):
    small, passed = small_requests(pairs[:_ROUNDS]), True
    idle = await latencies(port, small)
    print("Idle, median ms:", ", ".join(f"{kind} {taken[0] * 1000:.1f}" for kind, taken in idle.items()))
    for name, messages in large_jobs(pairs).items():
        clients = [asyncio.create_task(keep_asking(port, message)) for message in messages]
        await asyncio.sleep(1)
        ratios = {kind: taken / idle[kind] for kind, taken in (await latencies(port, small)).items()}
        for client in clients:
            assert client.cancel(), "A large job failed."
        seconds, spent = await winding_down(process)
        print(f"Beside {name}, against idle at the median (and the 90th percentile):")
        print(" ", ", ".join(f"{kind} {ratio[0]:.1f}x ({ratio[1]:.1f}x)" for kind, ratio in ratios.items()))
        print(f"  Abandoned: idle after {seconds:.1f} s and {spent:.2f} CPU seconds")
        passed &= max(ratio[0] for ratio in ratios.values()) <= SLOWDOWN and seconds <= SECONDS_TO_STOP
    return passed
