"""The luck of a hidden Fantasyland hand: what its *pattern* earns, less the mean over all that could have been dealt.

A pattern counts a hand's jokers, quads, trips and pairs. Its chance is exact, so the luck has mean zero however rough
the earnings are. `training/hidden.py` measures those.
"""

import json
import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.cards import EVERY_SUIT, JOKER_RANK, JOKERS
from solver.game.pricing import deck_name
from solver.game.royalties import stay_cards
from solver.game.rules import Rules

PATTERNS_FILE: Final = Path(__file__).with_name("fantasy_patterns.json")
PATTERNS: Final = (3, 5, 6, 9)  # the jokers, quads, trips and pairs that seventeen cards can hold
_RANK_CARDS: Final = EVERY_SUIT << np.arange(JOKER_RANK)


def patterns_of(hands: NDArray[np.int64]) -> NDArray[np.intp]:
    copies = np.bitwise_count(hands[:, None] & _RANK_CARDS)
    sets = [(copies == count).sum(axis=1) for count in (4, 3, 2)]
    return np.asarray(np.ravel_multi_index([np.bitwise_count(hands & JOKERS), *sets], PATTERNS))


def pattern_chances(unseen: int, cards: int) -> NDArray[np.float64]:
    ways = np.zeros((cards + 1, *PATTERNS))  # by the cards dealt so far
    for jokers in range((unseen & JOKERS).bit_count() + 1):
        ways[jokers, jokers, 0, 0, 0] = math.comb((unseen & JOKERS).bit_count(), jokers)
    for live in np.bitwise_count(unseen & _RANK_CARDS).tolist():
        before = ways.copy()
        for copies in range(1, live + 1):
            grown = np.roll(before, 1, axis=6 - copies) if copies > 1 else before  # one more pair, trips or quads
            ways[copies:] += math.comb(live, copies) * grown[:-copies]
    return np.asarray(ways[cards].ravel() / math.comb(unseen.bit_count(), cards))


@cache
def _measured() -> Any:
    return json.loads(PATTERNS_FILE.read_text(encoding="utf-8"))


@lru_cache(maxsize=16)
def pattern_luck(rules: Rules, unseen: int, cards: int, stack: float) -> NDArray[np.float64]:
    """(patterns, 3): in royalties, in the worth of a stay, and in what the stack takes off the two together."""
    earned = np.zeros((math.prod(PATTERNS), 3))
    for pattern, royalties, stays in _measured()[deck_name(rules.format)][str(cards)]:
        earned[pattern, :2] = royalties, stays * rules.fantasy_value(stay_cards(rules, cards))
    earned[:, 2] = np.minimum(stack - earned[:, :2].sum(axis=1), 0)
    return np.asarray(earned - (pattern_chances(unseen, cards)[:, None] * earned).sum(axis=0))
