"""Sums of rollouts, and the means and intervals that follow from them.

Sums are whole numbers of ten-thousandths, so chunks merge in any order to exactly the same figures.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

_STEPS: Final = 10_000
_Z: Final = 1.959964
_FEW_DEGREES: Final = {1: 12.706, 2: 4.303, 3: 3.182}


@dataclass(frozen=True)
class Tally:
    round: int
    candidates: tuple[int, ...]
    count: int
    sums: NDArray[Any]  # (candidates, columns) of Python integers, which cannot overflow
    products: NDArray[Any]  # (candidates, candidates), of their EVs
    seconds: float = 0.0

    @classmethod
    def of(cls, round: int, candidates: Sequence[int], samples: NDArray[np.float64], parts: int) -> "Tally":
        """From at most a thousand or so `samples`, whose first `parts` columns add up to EV."""
        steps = np.rint(samples * _STEPS)
        evs = reduce(np.add, (steps[..., part] for part in range(parts)))
        pairs = np.einsum("ri,rj->ij", evs, evs)  # `@` would wake BLAS's threads, which spin on a busy machine
        sums, products = (whole.astype(np.int64).astype(object) for whole in (steps.sum(axis=0), pairs))
        return cls(round, tuple(candidates), len(samples), sums, products)

    @classmethod
    def from_json(cls, output: dict[str, Any]) -> "Tally":
        sums, products = (np.array(output[name], object) for name in ("sums", "products"))
        return cls(output["round"], tuple(output["candidates"]), output["count"], sums, products, output["seconds"])

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "candidates": list(self.candidates),
            "sums": self.sums.tolist(),
            "products": self.products.tolist(),
        }

    def __add__(self, other: "Tally") -> "Tally":
        """Both must be of one round."""
        sums, products = self.sums + other.sums, self.products + other.products
        return Tally(
            self.round, self.candidates, self.count + other.count, sums, products, self.seconds + other.seconds
        )


def by_round(tallies: Iterable[Tally]) -> list[Tally]:
    ordered = sorted(tallies, key=lambda tally: tally.round)
    return [reduce(Tally.__add__, group) for _, group in groupby(ordered, key=lambda tally: tally.round)]


@dataclass(frozen=True)
class Standing:
    """One candidate's figures. The errors are standard errors, and `gap` is its EV behind the leader."""

    candidate: int
    count: int
    means: NDArray[np.float64]
    error: float
    gap: float
    gap_error: float

    def half_width(self, error: float) -> float | None:
        """Of a 95% interval, by Student's t. One rollout gives none."""
        degrees = self.count - 1
        if not degrees:
            return None
        series = _Z + (_Z**3 + _Z) / (4 * degrees) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * degrees**2)
        return error * _FEW_DEGREES.get(degrees, series + 2.6 / degrees**3)


def _shared_moments(rounds: Sequence[Tally], one: int, other: int, parts: int) -> tuple[Any, ...]:
    """Over the rollouts that both had: their count, each one's column means, variances and covariance of EV."""
    shared = [
        (tally, [tally.candidates.index(one), tally.candidates.index(other)])
        for tally in rounds
        if one in tally.candidates
    ]
    count = sum(tally.count for tally, _ in shared)
    sums: Any = sum(tally.sums[both] for tally, both in shared)
    products: Any = sum(tally.products[np.ix_(both, both)] for tally, both in shared)
    evs = sums[:, :parts].sum(axis=1)
    spread = ((count * products - np.outer(evs, evs)) / (count * max(count - 1, 1) * _STEPS**2)).astype(float)
    means = (sums / (count * _STEPS)).astype(float)
    return count, means[0], means[1], spread[0, 0], spread[1, 1], spread[0, 1]


def standings(rounds: Sequence[Tally], parts: int) -> list[Standing]:
    """Best first. Each round's candidates must be among the last's, and the leader is the best of the final round.

    One dropped early shared its cards with the leader's first rollouts. How lucky those proved for the leader says how
    lucky they were for it, so its EV is corrected by regression on the leader's.
    """
    totals = [(tally, tally.sums[:, :parts].sum(axis=1)) for tally in rounds]
    leader = max(rounds[-1].candidates, key=lambda one: sum(evs[tally.candidates.index(one)] for tally, evs in totals))
    lead_count, lead_means, _, lead_variance, _, _ = _shared_moments(rounds, leader, leader, parts)
    found = []
    for candidate in rounds[0].candidates:
        count, means, lead_then, variance, variance_then, covariance = _shared_moments(rounds, candidate, leader, parts)
        slope = covariance / variance_then if variance_then else 0.0
        means[:parts] += slope * (lead_means - lead_then)[:parts]
        own, borrowed = max(variance - slope * covariance, 0) / count, lead_variance / lead_count
        gap = float((lead_means - means)[:parts].sum())
        errors = (math.sqrt(own + share**2 * borrowed) for share in (slope, 1 - slope))
        found.append(Standing(candidate, count, means, next(errors), gap, next(errors)))
    return sorted(found, key=lambda standing: (standing.gap, standing.candidate != leader))
