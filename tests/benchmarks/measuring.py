"""Timing, and the rows of the results table."""

import gc
import time
from dataclasses import dataclass

import numpy as np


@dataclass
class Result:
    """`ours` and `peer` are in `unit`. The goal is a speed-up over the peer, or else a ceiling."""

    work: str
    ours: float
    peer_name: str = ""
    peer: float | None = None
    faster: float | None = None
    at_most: float | None = None
    unit: str = "ms"

    def row(self):
        ratio = goal = verdict = ""
        if self.peer is not None:
            gain = self.peer / self.ours
            ratio = f"{_short(gain)}× faster" if gain >= 1 else f"{_short(1 / gain)}× slower"
        if self.faster:
            goal = (
                f"{self.faster:g}× faster" if self.faster >= 1 else f"within {1 / self.faster:g}×"
            )
            verdict = "met" if gain >= self.faster else "**missed**"
        elif self.at_most:
            goal = f"{self.at_most:g} {self.unit}"
            verdict = "met" if self.ours <= self.at_most else "**missed**"
        peer = "" if self.peer is None else f"{self.peer_name}, {_short(self.peer)} {self.unit}"
        cells = [self.work, f"{_short(self.ours)} {self.unit}", peer, ratio]
        return "| " + " | ".join([*cells, f"{goal}: {verdict}" if goal else ""]) + " |"


HEADING = "| Work | Ours | Beside | Ratio | Goal |\n|---|--:|---|---|---|"


def _short(value):
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def timed(work, seconds=1.5):
    """The median time in milliseconds over about that long, and the last result.

    The first call warms up, and counts only if it alone takes the whole time.
    """
    gc.collect()
    times = []
    while sum(times) < seconds or (len(times) < 4 and times[0] < seconds):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times[1:] or times)), result


def race(work, ours, peers, faster=None, rtol=1e-6):
    """Time `ours` beside the fastest of `peers`. Each returns an answer, and all must agree."""
    our_time, answer = timed(ours)
    times = {}
    for name, peer in peers.items():
        times[name], theirs = timed(peer)
        tolerance = rtol * np.abs(theirs).max()
        np.testing.assert_allclose(
            answer, theirs, rtol=0, atol=tolerance, err_msg=f"{work}: {name}"
        )
    fastest = min(times, key=times.get)
    return Result(work, our_time, fastest, times[fastest], faster)
