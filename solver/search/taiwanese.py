"""Taiwanese: all 105 settings of a hand, scored on the same deals against opponents who set by the policy.

The policy is linear. A setting's value is the sum of weights for its top card, its middle pair, and its bottom's ranks,
suit pattern and six pairs.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import Board
from solver.game.cards import NATURALS, ONE_SUIT, RANKS, SUIT_BITS
from solver.game.position import Position, splits
from solver.game.taiwanese import COMMUNITY_BOARDS, COMMUNITY_CARDS, ROW_VALUES, SWEEP_BONUS
from solver.policy import records as r
from solver.policy.dealing import reseed, shuffle, take
from solver.policy.engine import thread_record
from solver.policy.jit import inline, kernel, step
from solver.policy.machine import count_bits
from solver.policy.records import Array, Work, new_record
from solver.policy.room import squeezed
from solver.policy.rows import grown_shape, rank_of_lowest, state_of, suit_cards
from solver.policy.shapes import HIGH, OPEN_SHAPES, SHAPE_TABLES, shape_tables
from solver.policy.weights import shipped_weights

Game = Any
TaiwaneseDeal = Any
SevenCards = Any

HELD: Final = 7
SETTINGS: Final = 105
COLUMNS: Final = 6
TOP_POINTS, MIDDLE_POINTS, BOTTOM_POINTS, SWEEP_POINTS, STACK_ADJUSTMENT, SWEEP_RATE = range(COLUMNS)
_BREAKDOWN_DEALS: Final = 400
_SPREAD: Final = 8  # points, of the net from one opponent
_PAIRS: Final = 21
_FOURS: Final = 35
FOUR_FEATURES: Final = 8
_RANKS: Final = len(RANKS)
_PAIR_CLASSES: Final = _RANKS**2
_MIDDLE_AT: Final = _RANKS
_BOTTOM_PAIR_AT: Final = _MIDDLE_AT + _PAIR_CLASSES
_SUITS_AT: Final = _BOTTOM_PAIR_AT + _PAIR_CLASSES
_SHAPE_AT: Final = _SUITS_AT + 17  # by the sum of the squares of the suits' sizes
FEATURES: Final = _SHAPE_AT + OPEN_SHAPES
_ALL_SIX: Final = COMMUNITY_BOARDS * sum(ROW_VALUES)

GAME: Final = np.dtype(
    [
        ("shapes", SHAPE_TABLES),
        ("weights", "f8", (FEATURES,)),
        ("pairs", "u1", (_PAIRS, 2)),  # the places in the hand of each pair's cards
        ("fours", "u1", (_FOURS, 6)),  # the pairs within each four cards
        ("settings", "u1", (SETTINGS, r.ROWS)),  # a card, a pair and a four
    ],
    align=True,
)
_HAND: Final = np.dtype(
    [
        ("cards", "i8", (HELD,)),
        ("pairs", "i8", (_PAIRS,)),
        ("fours", "i8", (_FOURS,)),
        ("top_features", "i8", (HELD,)),
        ("middle_features", "i8", (_PAIRS,)),
        ("bottom_features", "i8", (_FOURS, FOUR_FEATURES)),
        ("four_values", "f8", (_FOURS,)),
        ("values", "f8", (SETTINGS,)),
    ],
    align=True,
)
DEAL: Final = np.dtype(
    [
        ("own", _HAND),
        ("theirs", _HAND),
        ("deck", "i8", (r.MOST_CARDS,)),
        ("threes", "i8", (COMMUNITY_BOARDS, 10, 2)),  # each three community cards, and their shape
        ("fours", "i8", (COMMUNITY_BOARDS, 5, 2)),
        ("board_plays", "i8", (COMMUNITY_BOARDS,)),
        ("with_two", "i8", (_PAIRS,)),
        ("strengths", "i8", (COMMUNITY_BOARDS, r.ROWS, _FOURS)),  # of each card, pair and four of the player's hand
        ("points", "i8", (r.ROWS, _FOURS)),
        ("won", "f8", (SETTINGS,)),  # from the opponents so far
    ],
    align=True,
)


@inline
def _pair_class(pair: int) -> int:
    """One of the 169 hold'em starting hands."""
    one, other = rank_of_lowest(pair), rank_of_lowest(pair & pair - 1)
    high, low = max(one, other), min(one, other)
    return high * _RANKS + low if pair & ~suit_cards(pair) else low * _RANKS + high


@kernel
def value_settings(game: Game, hand: SevenCards, cards: int) -> int:
    """Describes seven cards in `hand`, with the policy's value of each setting, and returns the best setting."""
    for at in range(HELD):
        hand.cards[at], hand.top_features[at] = cards & -cards, rank_of_lowest(cards)
        cards &= cards - 1
    for at in range(_PAIRS):
        hand.pairs[at] = hand.cards[game.pairs[at, 0]] | hand.cards[game.pairs[at, 1]]
        hand.middle_features[at] = _MIDDLE_AT + _pair_class(hand.pairs[at])
    for at in range(_FOURS):
        four, features, pattern, value = 0, hand.bottom_features[at], 0, 0.0
        for within in range(6):
            four |= hand.pairs[game.fours[at, within]]
            features[within] = hand.middle_features[game.fours[at, within]] + _PAIR_CLASSES
        for suit in range(4):
            pattern += count_bits(four >> SUIT_BITS * suit & ONE_SUIT) ** 2
        features[6], features[7] = _SUITS_AT + pattern, _SHAPE_AT + grown_shape(game, 0, four)
        for within in range(FOUR_FEATURES):
            value += game.weights[features[within]]
        hand.fours[at], hand.four_values[at] = four, value
    best = 0
    for at in range(SETTINGS):
        top, middle, bottom = game.settings[at]
        hand.values[at] = game.weights[hand.top_features[top]] + game.weights[hand.middle_features[middle]]
        hand.values[at] += hand.four_values[bottom]
        if hand.values[at] > hand.values[best]:
            best = at
    return best


@step
def _lay_community(game: Game, deal: TaiwaneseDeal, board: int, cards: int) -> None:
    threes, first, fours = 0, cards, 0
    while first:
        four = cards ^ first & -first
        deal.fours[board, fours, 0], deal.fours[board, fours, 1] = four, grown_shape(game, 0, four)
        fours += 1
        second = first = first & first - 1
        while second:
            three = four ^ second & -second
            deal.threes[board, threes, 0], deal.threes[board, threes, 1] = three, grown_shape(game, 0, three)
            threes += 1
            second &= second - 1
    deal.board_plays[board] = game.shapes.strength[HIGH, state_of(cards, grown_shape(game, 0, cards))]


@inline
def _best_with(game: Game, parts: Array, hole: int) -> int:
    """The best hand that all of `hole` makes with any of `parts` (count, 2) of the community."""
    best = 0
    for at in range(len(parts)):
        state = state_of(parts[at, 0] | hole, grown_shape(game, parts[at, 1], hole))
        best = max(best, game.shapes.strength[HIGH, state])
    return best


@step
def _with_one(game: Game, deal: TaiwaneseDeal, board: int, card: int) -> int:
    return max(deal.board_plays[board], _best_with(game, deal.fours[board], card))


@step
def _with_two(game: Game, deal: TaiwaneseDeal, board: int, pair: int) -> int:
    return _best_with(game, deal.threes[board], pair)


@step
def _rate_own_rows(game: Game, deal: TaiwaneseDeal, board: int) -> None:
    hand, strengths = deal.own, deal.strengths[board]
    for at in range(HELD):
        strengths[0, at] = _with_one(game, deal, board, hand.cards[at])
    for at in range(_PAIRS):
        deal.with_two[at] = _with_two(game, deal, board, hand.pairs[at])
        strengths[1, at] = max(deal.with_two[at], strengths[0, game.pairs[at, 0]], strengths[0, game.pairs[at, 1]])
    for at in range(_FOURS):
        best = 0
        for within in range(6):
            best = max(best, deal.with_two[game.fours[at, within]])
        strengths[2, at] = best


@step
def _score_against(
    game: Game, deal: TaiwaneseDeal, cards: int, stack: float, own_stack: float, share: float, sample: Array
) -> None:
    """Adds every setting's points against an opponent who holds `cards` to `sample` (SETTINGS, COLUMNS)."""
    hand = deal.theirs
    top, middle, bottom = game.settings[value_settings(game, hand, cards)]
    deal.points[:] = 0
    for board in range(COMMUNITY_BOARDS):
        holdem, omaha = _with_two(game, deal, board, hand.pairs[middle]), 0
        for place in game.pairs[middle]:
            holdem = max(holdem, _with_one(game, deal, board, hand.cards[place]))
        for pair in game.fours[bottom]:
            omaha = max(omaha, _with_two(game, deal, board, hand.pairs[pair]))
        for row, theirs in enumerate((_with_one(game, deal, board, hand.cards[top]), holdem, omaha)):
            ours = deal.strengths[board, row]
            for at in range(_FOURS):
                deal.points[row, at] += ROW_VALUES[row] * ((ours[at] > theirs) - (ours[at] < theirs))
    for at in range(SETTINGS):
        rows = 0
        for row in range(r.ROWS):
            sample[at, row] += deal.points[row, game.settings[at, row]]
            rows += deal.points[row, game.settings[at, row]]
        sweep = SWEEP_BONUS * ((rows == _ALL_SIX) - (rows == -_ALL_SIX))
        sample[at, SWEEP_POINTS] += sweep
        won = max(-own_stack, min(own_stack, deal.won[at] + max(-stack, min(stack, rows + sweep))))
        sample[at, STACK_ADJUSTMENT] += won - deal.won[at] - (rows + sweep)
        deal.won[at] = won
        sample[at, SWEEP_RATE] += share * (sweep > 0)


@step
def play_deal(game: Game, work: Work, deal: TaiwaneseDeal, unseen: int, stacks: Array, sample: Array) -> None:
    """Deals the community and the opponents, and scores every setting of `deal.own`.

    `stacks` has the player's own and then each opponent's. The player settles first, so no other pair matters.
    """
    opponents = len(stacks) - 1
    deal.won[:] = 0
    shuffle(work, unseen, deal.deck)
    for board in range(COMMUNITY_BOARDS):
        _lay_community(game, deal, board, take(deal.deck, board * COMMUNITY_CARDS, COMMUNITY_CARDS))
        _rate_own_rows(game, deal, board)
    for opponent in range(opponents):
        cards = take(deal.deck, COMMUNITY_BOARDS * COMMUNITY_CARDS + opponent * HELD, HELD)
        _score_against(game, deal, cards, stacks[1 + opponent], stacks[0], 1 / opponents, sample)


@kernel
def roll_out(
    game: Game, work: Work, deal: TaiwaneseDeal, unseen: int, stacks: Array, seed: int, first: int, samples: Array
) -> None:
    """Adds rollouts `first` onward to `samples` (rollouts, SETTINGS, COLUMNS)."""
    for number in range(len(samples)):
        reseed(work, seed, first + number)
        play_deal(game, work, deal, unseen, stacks, samples[number])


def build_game(weights: NDArray[Any]) -> Game:
    game = new_record(GAME)
    game["shapes"], game["weights"] = shape_tables(), weights
    pairs, fours = (list(combinations(range(HELD), size)) for size in (2, 4))
    game["pairs"] = pairs
    game["fours"] = [[pairs.index(pair) for pair in combinations(four, 2)] for four in fours]
    for number, rows in enumerate(splits(HELD, HELD, (1, 2, 4))):
        top, middle, bottom = (tuple(place for place in range(HELD) if row >> place & 1) for row in rows)
        game["settings"][number] = top[0], pairs.index(middle), fours.index(bottom)
    return game


@cache
def _shipped_game() -> Game:
    return build_game(shipped_weights("taiwanese").arrays["weights"])


class TaiwaneseJudge:
    def __init__(self, position: Position, game: Game = None) -> None:
        self.position, self.game = position, _shipped_game() if game is None else game
        hand = self._dealt()["own"]
        rows = zip(("cards", "pairs", "fours"), self.game["settings"].T, strict=True)
        boards = map(Board, *(hand[name][places].tolist() for name, places in rows))
        rivals = len(position.opponents)
        values = squeezed(hand["values"] * rivals, position.most_at_stake, _SPREAD * rivals)
        self._values = dict(zip(boards, values.tolist(), strict=True))

    def estimates(self, only: Sequence[Board] | None = None) -> dict[Board, float]:
        return {board: self._values[board] for board in only or self._values}

    def breakdowns(self, boards: Sequence[Board]) -> NDArray[np.float64]:
        """(boards, COLUMNS). The linear policy has no heads, so a few fixed deals share its value among the rows."""
        columns = self.samples(boards, 0, 0, _BREAKDOWN_DEALS).mean(axis=0)
        missing = [self._values[board] for board in boards] - columns[:, :SWEEP_RATE].sum(axis=1)
        columns[:, : r.ROWS] += np.outer(missing, ROW_VALUES) / sum(ROW_VALUES)
        return columns

    def samples(self, boards: Sequence[Board], seed: int, first: int, count: int) -> NDArray[np.float64]:
        """(rollouts, boards, COLUMNS)."""
        position, samples = self.position, np.zeros((count, SETTINGS, COLUMNS))
        stacks = np.array(position.stacks or (np.inf, *[position.stack or np.inf] * len(position.opponents)), float)
        roll_out(self.game, thread_record(), self._dealt(), NATURALS & ~position.seen, stacks, seed, first, samples)
        places = {board: place for place, board in enumerate(self._values)}
        return samples.take([places[board] for board in boards], axis=1)

    def _dealt(self) -> TaiwaneseDeal:
        deal = thread_record(DEAL)
        value_settings(self.game, deal["own"], self.position.hand)
        return deal
