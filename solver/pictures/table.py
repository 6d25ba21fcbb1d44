"""From where the cards lie to boards, the cards in hand and the discards.

Nothing here knows an app. Rows are runs of cards of one size, a board is a stack of rows, and what the rules allow
decides the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from statistics import fmean, median
from typing import Final, NamedTuple

import cv2
import numpy as np

from solver.game.board import FULL_BOARD
from solver.game.formats import FANTASY_CARDS, FORMATS
from solver.pictures.cards import Seen
from solver.pictures.files import Pixels

Row = list[Seen]

_GAME: Final = FORMATS["pineapple"]
_OPENING: Final = _GAME.opening_cards
_SET_BOARDS: Final = _GAME.street_counts[1:]
_MOST_IN_HAND: Final = max(FANTASY_CARDS)
_MOST_DISCARDS: Final = len(_SET_BOARDS) - 1
_MOST_BOARDS: Final = 6
_EMPTY_ROW_COSTS: Final = (0, 0.7, 1)  # the top is the row that is most often empty
_SAME_SIZE: Final = 1.2


class Table(NamedTuple):
    boards: list[list[Row]]  # the player's own is last
    hand: Row
    dead: Row


class _Seat(NamedTuple):
    cost: float
    rows: list[Row]
    hand: Row


def tilt_of(cards: Sequence[Seen]) -> float:
    """Of the rows, in degrees."""
    slopes = []
    for card in cards:
        steps = [(other.x - card.x, other.y - card.y) for other in cards if _is_same_size(card.height, other.height)]
        beside = [(across, down) for across, down in steps if abs(down) < 0.7 * across < card.height]
        slopes += [np.degrees(np.arctan2(down, across)) for across, down in sorted(beside)[:1]]
    return float(median(slopes)) if len(slopes) >= 3 else 0


def lay_out(pixels: Pixels, cards: Sequence[Seen]) -> Table:
    cards = [_evened(card, cards) for card in cards]
    stacks = [part for stack in _stacks(_rows(cards)) for part in _parted(stack)]
    seats = [seat for stack in stacks if (seat := _seat(pixels, stack))]
    seats = sorted(seats, key=lambda seat: _ownership(_cards(seat.rows)))[-_MOST_BOARDS:]
    seated = {card.name for seat in seats for card in _cards([*seat.rows, seat.hand])}
    loose = _rows([card for card in cards if card.name not in seated])
    boards, hand = [seat.rows for seat in seats], seats[-1].hand if seats else []
    own = _cards(boards[-1]) if boards else []
    dealt = [row for row in loose if FULL_BOARD <= len(row) <= _MOST_IN_HAND]
    if dealt or (not own and len(cards) == _OPENING == len(loose[0])):
        return Table([*_in_order(boards), [[], [], []]], max(dealt or loose, key=_y), [])
    if not own:
        return Table([], [], [])
    if len(own) == _OPENING and not hand and max(map(len, boards[-1])) == _OPENING and not loose:
        # The player's five in a line are far more often waiting to be set than all in one row.
        return Table([*_in_order(boards[:-1]), [[], [], []]], own, [])
    is_one_line = len(boards) == 1 and len(own) == max(map(len, boards[0])) and not hand
    if is_one_line and any(len(row) != 3 for row in loose):
        return Table([], [], [])  # another game's board and hole cards
    # Opponents' loose cards are seldom face up, so those in between are the player's.
    near = [row for row in loose if all(_distance(own, row) < 2 * _distance(_cards(rows), row) for rows in boards)]
    if not hand and len(own) < FULL_BOARD:
        live = [row for row in near if len(row) <= 3 and not _is_set_aside(row, own)]
        hand = min(live, key=lambda row: (_count_cost(len(own), len(row)), -_y(row)), default=[])
        hand = hand if _count_cost(len(own), len(hand)) <= _count_cost(len(own), 0) else []
    dead = _cards([row for row in near if row is not hand])
    return Table([*_in_order(boards[:-1]), boards[-1]], hand, dead if len(dead) <= _MOST_DISCARDS else [])


def _evened(card: Seen, cards: Sequence[Seen]) -> Seen:
    """A height is roughly measured, so each card takes that of its like nearby."""
    near = [other for other in cards if _distance([card], [other]) < 2 * card.height]
    return card._replace(height=_height([other for other in near if 0.74 < other.height / card.height < 1.35]))


def _cards(rows: Sequence[Row]) -> Row:
    return [card for row in rows for card in row]


def _y(row: Row) -> float:
    return fmean(card.y for card in row)


def _x(row: Row) -> float:
    return fmean(card.x for card in row)


def _height(row: Row) -> float:
    return median(card.height for card in row)


def _distance(one: Row, other: Row) -> float:
    return min(np.hypot(a.x - b.x, a.y - b.y) for a in one for b in other)


def _is_same_size(one: float, other: float) -> bool:
    return max(one, other) < _SAME_SIZE * min(one, other)


def _is_set_aside(row: Row, board: Row) -> bool:
    """Apps draw discards smaller or dimmed."""
    is_dimmed = max(card.brightness for card in row) < 0.82 * median(card.brightness for card in board)
    return is_dimmed or _height(row) * _SAME_SIZE < _height(board)


def _ownership(board: Row) -> float:
    """The player's own board is the lowest, or the largest."""
    return (_y(board) + 0.05 * _x(board)) * _height(board) ** 0.5 + 3 * _height(board) ** 1.5


def _in_order(boards: list[list[Row]]) -> list[list[Row]]:
    """From the left, which is clockwise from the player; one above another comes first."""
    return sorted(boards, key=lambda rows: _x(_cards(rows)) + _y(_cards(rows)))


def _groups(rows: list[Row], belong: Callable[[Row, Row], bool]) -> list[list[Row]]:
    groups: list[list[Row]] = []
    for row in rows:
        joined = [group for group in groups if any(belong(other, row) for other in group)]
        groups = [group for group in groups if not any(group is each for each in joined)]
        groups.append([*(other for group in joined for other in group), row])
    return groups


def _rows(cards: Sequence[Seen]) -> list[Row]:
    def are_beside(one: Row, other: Row) -> bool:
        [a], [b] = one, other
        return (
            _is_same_size(a.height, b.height) and abs(a.y - b.y) < 0.33 * a.height and abs(a.x - b.x) < 1.15 * a.height
        )

    runs = [sorted(_cards(run), key=lambda card: card.x) for run in _groups([[card] for card in cards], are_beside)]
    rows = sorted((row for run in runs for row in _split(run)), key=_x)
    # An empty place, a joker or a card that was missed leaves a gap in a row.
    joined: list[Row] = []
    for row in rows:
        for other in joined:
            is_level = _is_same_size(other[-1].height, row[0].height) and abs(_y(other) - _y(row)) < 0.2 * _height(row)
            steps = _steps(other, row) or [0.85 * _height(row)]
            if is_level and len(other) + len(row) < 5 and row[-1].x - other[0].x < 4.3 * min(steps):
                other += row
                break
        else:
            joined.append(row)
    return sorted(joined, key=_y)


def _split(run: Row) -> list[Row]:
    """Boards side by side make one run, with a wider step between them."""
    steps = _steps(run)
    if (
        len(run) <= 5
        or max(steps) < 1.2 * median(steps)
        or (len(run) >= FULL_BOARD and median(steps) < 0.55 * _height(run))
    ):
        return [run]
    at = steps.index(max(steps)) + 1
    return _split(run[:at]) + _split(run[at:])


def _stacks(rows: list[Row]) -> list[list[Row]]:
    def are_stacked(upper: Row, lower: Row, reach: float = 1.7) -> bool:
        height = _height(lower)
        across = [card.x for card in upper + lower]
        is_alike = _is_same_size(height, _height(upper))
        is_over = max(upper[0].x, lower[0].x) - min(upper[-1].x, lower[-1].x) < 1.9 * height
        is_narrow = max(across) - min(across) < 4.5 * median(_steps(upper, lower) or [height])
        return is_alike and is_over and is_narrow and 0.4 * height < _y(lower) - _y(upper) < reach * height

    short = [row for row in rows if len(row) <= 5]
    stacks = [sorted(stack, key=_y) for stack in _groups(short, are_stacked)]
    # A top and a bottom with an empty middle between them.
    for upper, lower in combinations(sorted(stacks, key=lambda stack: _y(stack[0])), 2):
        is_top = len(upper) == 1 and len(upper[0]) <= 3 and 0 < len(lower) <= 2
        if is_top and are_stacked(upper[0], lower[0], 2.9):
            lower.insert(0, upper.pop())
    return [stack for stack in stacks if stack]


def _steps(*rows: Row) -> list[float]:
    return [b.x - a.x for row in rows for a, b in pairwise(row)]


def _parted(stack: list[Row]) -> list[list[Row]]:
    """Boards one above another make one stack, with a wider step between them or else a top row."""
    steps = [_y(lower) - _y(upper) for upper, lower in pairwise(stack)]
    if len(stack) <= 3 or (len(stack) == 4 and len(stack[3]) <= 3 and max(steps[:2]) < 1.15 * min(steps[:2])):
        return [stack]
    at = max(range(1, len(stack)), key=lambda at: steps[at - 1] * (1 + 0.1 * (at == 3) + 0.1 * (len(stack[at]) <= 3)))
    return _parted(stack[:at]) + _parted(stack[at:])


def _count_cost(placed: int, held: int) -> float:
    if not held:
        return 0 if placed in _SET_BOARDS else 2
    if placed >= FULL_BOARD:
        return 9
    if held == 3 and placed in _SET_BOARDS:
        return -0.3
    is_half_set = placed + held == _OPENING or (held < 3 and placed + held - 3 in _SET_BOARDS)
    return 1.5 if is_half_set or (held == 1 and placed >= _OPENING) else 4


def _seat(pixels: Pixels, stack: list[Row]) -> _Seat | None:
    if len(_cards(stack)) < _OPENING:
        return None
    return min(_readings(pixels, stack), key=lambda seat: seat.cost, default=None)


def _readings(pixels: Pixels, stack: list[Row]) -> Iterator[_Seat]:
    """Each way to call a stack's rows top, middle and bottom, with or without a hand under them."""
    height = _height(_cards(stack))
    for rows, hand in ((stack, []), (stack[:-1], stack[-1])):
        if not rows or (hand and _is_set_aside(hand, _cards(rows))):
            if len(_cards(rows)) < _OPENING:
                continue
            hand = []
        for places in combinations(range(3), len(rows)):
            if any(len(row) > _GAME.row_sizes[place] for place, row in zip(places, rows, strict=True)):
                continue
            placed = dict(zip(places, rows, strict=True))
            steps = [(_y(placed[b]) - _y(placed[a])) / (b - a) / height for a, b in pairwise(places)]
            step = fmean(steps) if steps else 1.1
            cost = _count_cost(len(_cards(rows)), len(hand)) + 4 * float(np.ptp(steps or [0]))
            cost += 5 * max(0.9 - step, step - 1.4, 0) + 3 * (len(rows) < len(stack) and not hand)
            if hand and _y(hand) - _y(rows[-1]) < (2.6 - places[-1]) * step * height:
                cost += 3  # it would lie on the board
            for empty in set(range(3)) - set(places):
                nearest = min(places, key=lambda place: abs(place - empty))
                has_places = _has_outline(pixels, placed[nearest], (empty - nearest) * step * height)
                cost += _EMPTY_ROW_COSTS[empty] - 1.2 * has_places
            yield _Seat(cost, [placed.get(place, []) for place in range(3)], hand)


def _has_outline(pixels: Pixels, row: Row, down: float) -> bool:
    """Whether empty places are drawn this far from a row: they show as upright edges, from their top to their foot."""
    left, right = int(row[0].face[0]), int(row[-1].face[0] + row[-1].face[2])
    top, height = median(float(card.face[1]) for card in row) + down, _height(row)
    band = pixels[max(0, int(top + 0.2 * height)) : max(0, int(top + 0.8 * height)), max(0, left - 5) : right + 5]
    if min(band.shape[:2]) < 8:
        return False
    across = cv2.cvtColor(band, cv2.COLOR_RGB2GRAY).astype(np.float32)
    edges = np.percentile(abs(across[:, 3:] - across[:, :-3]), 55, axis=0)
    return bool(edges.max() > 5 + 3 * np.median(edges))
