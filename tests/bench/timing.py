"""Interleaved timing, so that a slow spell of the machine falls on every contender alike."""

import inspect
import random
import statistics
import time
from typing import NamedTuple

WARM_UP = 10


class Timing(NamedTuple):
    median: float
    p95: float

    @classmethod
    def of(cls, ms):
        return cls(statistics.median(ms), statistics.quantiles(ms, n=20)[-1])

    def __str__(self):
        return f"median {self.median:7.2f} ms, p95 {self.p95:7.2f} ms"


async def interleave(contenders, rounds, warm_up=WARM_UP):
    """Time each `name: (call, check)` once a round, in shuffled order. Every answer is checked."""
    samples, rng = {name: [] for name in contenders}, random.Random(0)
    for _ in range(warm_up + rounds):
        for name in rng.sample(list(contenders), len(contenders)):
            call, check = contenders[name]
            began = time.perf_counter()
            answer = call()
            if inspect.isawaitable(answer):
                answer = await answer
            samples[name].append((time.perf_counter() - began) * 1000)
            check(answer)
    return {name: Timing.of(ms[warm_up:]) for name, ms in samples.items()}


def verdict(value, target, *, at_least=False):
    met = value >= target if at_least else value <= target
    bound = "at least" if at_least else "at most"
    return f"{value:.2f} (target: {bound} {target}, {'met' if met else 'MISSED'})"
