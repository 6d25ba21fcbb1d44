"""What a board with two cards to come is worth by itself, counted over every last draw.

The network is poor at this sum, so it learns only what to add to it. Cards fall into sixteen classes, one to a lane:
the ranks, the jokers, and the suit that the bottom, or the middle, is drawing to. A card of such a suit is a blank in
any other row, so the count is near rather than exact.
"""

from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import BOTTOM, MIDDLE, TOP
from solver.game.cards import JOKER_RANK
from solver.policy import records as r
from solver.policy.jit import inline, step
from solver.policy.machine import by_order, in_every_lane, lanes_above, loader, lowest_bit, store, to_floats, total
from solver.policy.records import Engine, Row, Vector, Work
from solver.policy.rows import load_ranks, suit_cards
from solver.policy.shapes import HIGH, LOW, OPEN_SHAPES, RANK_LANES, shape_tables

FOUL_COST: Final = 5  # a foul's row points, against those of a poor legal board
STRONGEST, WEAKEST, BONUS = range(3)
_SUIT_LANE: Final = (0, JOKER_RANK + 2, JOKER_RANK + 1)  # by row; the top has none
_NO_LOW: Final = np.iinfo(np.int16).max  # stands for a 2-7 middle that fouls; one that does not is 0

_MOST_BONUS: Final = 250  # for which the sums still fit sixteen bits

_load_row = loader(3 * RANK_LANES)


def ending_tables(kinds: tuple[int, ...], bonuses: NDArray[Any]) -> NDArray[Any]:
    """One ENDINGS record. `bonuses` (ROWS, STRENGTHS) is what each row's hands earn."""
    tables, shapes = np.zeros((), r.ENDINGS), shape_tables()
    tables["bonus"] = np.rint(bonuses).clip(0, _MOST_BONUS)
    for which, kind in enumerate(kinds):
        grown = tables["grown"][which] = _grown_states(_SUIT_LANE[which])
        strongest, weakest = shapes["strength"][kind][grown], shapes["weakest"][kind][grown]
        bonus = tables["bonus"][which][strongest]
        if kind == LOW:
            strongest = weakest = np.where(strongest > 0, 0, _NO_LOW)
        tables["closed"][which] = np.stack([strongest, weakest, bonus], axis=1)
    return tables


@cache
def _grown_states(suit_lane: int) -> NDArray[Any]:
    shapes = shape_tables()
    grown, suited = 2 * shapes["next_shape"].repeat(2, axis=0).astype(int), np.arange(2 * OPEN_SHAPES) & 1
    naturals = grown[:, :JOKER_RANK]
    blank = np.where(naturals > 0, shapes["strength"][HIGH][naturals], _NO_LOW).argmin(axis=1)
    grown[:, JOKER_RANK + 1 :] = np.take_along_axis(naturals, blank[:, None], axis=1)
    if suit_lane:
        grown[:, [JOKER_RANK, suit_lane]] += suited[:, None]
    return grown


@inline
def _take_suit(work: Work, which: int, row: Row, live: int) -> int:
    """Moves the cards of a row's flush draw to its own class, and returns those that are left."""
    cards = live & suit_cards(row.cards) * ((row.state & 1) & (row.slots > 0) & (row.kind == HIGH))
    left = live & ~cards
    while cards:
        work.classes[lowest_bit(cards) % RANK_LANES] -= 1
        work.classes[_SUIT_LANE[which]] += 1
        cards &= cards - 1
    return left


@inline
def _set_end(work: Work, which: int, strongest: int, weakest: int, bonus: int) -> None:
    store(work.ends[which, STRONGEST], in_every_lane(strongest))
    store(work.ends[which, WEAKEST], in_every_lane(weakest))
    store(work.ends[which, BONUS], in_every_lane(bonus))


@inline
def _stand(engine: Engine, work: Work, which: int, row: Row) -> None:
    bonus, low = engine.endings.bonus[which, row.strength], _NO_LOW * (row.strength == 0)
    _set_end(work, which, low if row.kind == LOW else row.strength, low if row.kind == LOW else row.weakest, bonus)


@inline
def _greater(one: Vector, other: Vector) -> Vector:
    return by_order(one, other, one, other)


@inline
def _worth_of_ends(engine: Engine, work: Work) -> Vector:
    """Zero for a foul. A row whose joker must give way is taken to earn nothing."""
    top, middle, bottom, none = work.ends[TOP], work.ends[MIDDLE], work.ends[BOTTOM], in_every_lane(0)
    floor, strongest = load_ranks(bottom[STRONGEST]), load_ranks(middle[STRONGEST])
    settled = by_order(strongest, floor, load_ranks(middle[WEAKEST]), strongest)
    under_top = floor if engine.kinds[MIDDLE] == LOW else settled
    worth = in_every_lane(FOUL_COST) + load_ranks(bottom[BONUS])
    worth += by_order(strongest, floor, none, load_ranks(middle[BONUS]))
    worth += by_order(load_ranks(top[STRONGEST]), under_top, none, load_ranks(top[BONUS]))
    most = in_every_lane(FOUL_COST + min(work.stack, _MOST_BONUS))
    worth = by_order(worth, most, most, worth)
    return by_order(settled, floor, none, by_order(load_ranks(top[WEAKEST]), under_top, none, worth))


@inline
def _fill_two_rows(engine: Engine, work: Work, classes: int, one: int, state: int, other: int, its_state: int) -> None:
    """Raises `work.pairs` to what the first card is worth in one row, with the second in the other."""
    closed = engine.endings.closed[one, state]
    store(work.ends[other], _load_row(engine.endings.closed[other, its_state]))
    while classes:
        first = lowest_bit(classes)
        classes &= classes - 1
        _set_end(work, one, closed[STRONGEST, first], closed[WEAKEST, first], closed[BONUS, first])
        store(work.pairs[first], _greater(load_ranks(work.pairs[first]), _worth_of_ends(engine, work)))


@inline
def _fill_one_row(engine: Engine, work: Work, classes: int, which: int, state: int) -> None:
    while classes:
        first = lowest_bit(classes)
        classes &= classes - 1
        store(work.ends[which], _load_row(engine.endings.closed[which, engine.endings.grown[which, state, first]]))
        store(work.pairs[first], _worth_of_ends(engine, work))


@inline
def _over_draws(work: Work, classes: int) -> tuple[float, float]:
    """The best two cards of every three: as if each were put back, less the draws that use one twice or thrice."""
    counts, none, one = load_ranks(work.classes), in_every_lane(0), in_every_lane(1)
    worth = legal = to_floats(none)
    thrice_worth = thrice_legal = 0
    while classes:
        first = lowest_bit(classes)
        classes &= classes - 1
        with_first, count, alike = load_ranks(work.pairs[first]), work.classes[first], work.pairs[first, first]
        best = _greater(with_first, in_every_lane(alike))
        sums, legals, seconds = best * (count - 3), by_order(best, none, one, none) * (count - 3), classes
        while seconds:
            second = lowest_bit(seconds)
            seconds &= seconds - 1
            with_either = _greater(with_first, load_ranks(work.pairs[second]))
            best = _greater(with_either, in_every_lane(work.pairs[first, second]))
            both_ways = in_every_lane(2 * work.classes[second])
            sums += best * both_ways
            legals += by_order(best, none, both_ways, none)
        worth += to_floats(sums) * count
        legal += to_floats(legals) * count
        thrice_worth += 2 * count * alike
        thrice_legal += 2 * count * (alike > 0)
    cards, weights = total(counts), to_floats(counts)
    draws = cards * (cards - 1) * (cards - 2)
    return (total(worth * weights) + thrice_worth) / draws, (total(legal * weights) + thrice_legal) / draws


@step
def count_endings(engine: Engine, work: Work, top: Row, middle: Row, bottom: Row) -> tuple[float, float]:
    """The mean of the board's bonus up to `work.stack`, plus FOUL_COST if it is legal; and the chance that it is."""
    store(work.classes, load_ranks(work.live_ranks))
    _take_suit(work, MIDDLE, middle, _take_suit(work, BOTTOM, bottom, work.live))
    classes = lanes_above(load_ranks(work.classes), 0)
    _stand(engine, work, TOP, top)
    _stand(engine, work, MIDDLE, middle)
    _stand(engine, work, BOTTOM, bottom)
    upper, lower = TOP if top.slots else MIDDLE if middle.slots else BOTTOM, BOTTOM if bottom.slots else MIDDLE
    upper_state = top.state if top.slots else middle.state if middle.slots else bottom.state
    if max(top.slots, middle.slots, bottom.slots) == 2:
        _fill_one_row(engine, work, classes, upper, upper_state)
    else:
        lower_state = bottom.state if bottom.slots else middle.state
        for lane in range(RANK_LANES):
            store(work.pairs[lane], in_every_lane(0))
        _fill_two_rows(engine, work, classes, upper, upper_state, lower, lower_state)
        _fill_two_rows(engine, work, classes, lower, lower_state, upper, upper_state)
    return _over_draws(work, classes)
