"""Timing Tirada against a peer in the same run."""

import gc
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    work: str
    ours: Callable[[], object]
    peer: Callable[[], object]
    target: float = 0  # how many times faster than the peer, if it must be
    rounds: int = 15


def compare(
    comparisons: Iterable[Comparison],
    peer_name: str,
    before_each: Callable[[], None] = lambda: None,
) -> None:
    """Prints each ratio beside its target, and exits with 1 if any falls short."""
    print(f"{'Work':<48}{'Tirada':>11}{peer_name:>12}{'Ratio':>9}{'Target':>8}")
    missed = False
    for each in comparisons:
        # Best CPU time of alternating rounds, so that other load on the machine matters little.
        rounds = [
            (_seconds(each.ours, before_each), _seconds(each.peer, before_each))
            for _ in range(each.rounds)
        ]
        ours, peer = map(min, zip(*rounds, strict=True))
        met = peer / ours >= each.target
        missed |= not met
        verdict = f"{each.target:>7}×  {'met' if met else 'MISSED'}"
        print(
            f"{each.work:<48}{ours * 1000:>8.2f} ms{peer * 1000:>9.2f} ms"
            f"{peer / ours:>8.1f}×{verdict if each.target else ''}",
            flush=True,
        )
    sys.exit(int(missed))


def _seconds(work: Callable[[], object], before: Callable[[], None]) -> float:
    before()
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start
