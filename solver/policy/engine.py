"""Turns rules and weights into the ENGINE record, and positions into TABLE records."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import BOTTOM, FULL_BOARD, MIDDLE, TOP, Board
from solver.game.cards import KING, NINE, QUEEN, SIX, cards_of, deck, rank_of
from solver.game.formats import FORMATS
from solver.game.position import splits
from solver.game.pricing import usual_earnings
from solver.game.royalties import entry_cards, hand_kind, keeps_fantasy, royalty, stay_cards
from solver.game.rules import Rules
from solver.game.strength import FIVE_HIGH_STRAIGHT, KICKER_BITS, NO_LOW, low_strength_of_ranks, strength_of_ranks
from solver.policy import records as r
from solver.policy.endings import ending_tables
from solver.policy.records import Engine, Seat, Seating, Work, new_record
from solver.policy.room import DEEP_STACK, STACKS, point_unit, room_inputs
from solver.policy.rows import settle_seat
from solver.policy.shapes import HIGH, LOW, renumbered, shape_tables
from solver.policy.weights import FIRST_SCALE, SECOND_SCALE, Arrays, first_layer, shipped_weights

# Counts of outs, and of helpers, at which `out_code` moves up a step.
_OUT_STEPS: Final = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 16, 21)
_HELPER_STEPS: Final = (1, 4, 7, 11, 16)

_threads = threading.local()


def thread_record(dtype: np.dtype[Any] = r.WORK) -> Work:
    """This thread's scratch record of the given type."""
    records: dict[Any, Any] = _threads.__dict__
    if id(dtype) not in records:
        records[id(dtype)] = new_record(dtype)
    return records[id(dtype)]


@lru_cache(maxsize=8)
def engine_for(rules: Rules) -> Engine:
    """With the shipped weights. It is shared, so never change it."""
    return build_engine(rules, shipped_weights(rules.format.key).arrays)


def build_engine(rules: Rules, weights: Arrays) -> Engine:
    engine, game = new_record(r.ENGINE), rules.format
    engine["shapes"] = shape_tables()
    engine["kinds"] = _kinds(rules)
    engine["deck"] = deck(game.jokers)
    engine["draw_cards"], engine["place_cards"] = game.draw_cards, game.place_cards
    engine["at_least"] = [_hypergeometric_tails(game.draw_cards), _hypergeometric_tails(game.opening_cards)]
    counts = np.arange(engine["out_code"].shape[1])
    engine["out_code"][1] = np.digitize(counts, _HELPER_STEPS)
    engine["out_code"][0] = np.digitize(counts, _OUT_STEPS) + len(_HELPER_STEPS) * (counts > 0)
    _set_moves(engine, rules)
    _set_goals(engine, rules)
    _set_rewards(engine, rules)
    engine["endings"] = ending_tables(_kinds(rules), engine["royalty"] + engine["fantasy_value"][engine["entry"]])
    _set_weights(engine, rules, weights)
    return engine


def _kinds(rules: Rules) -> tuple[int, ...]:
    return HIGH, LOW if rules.format.low_middle else HIGH, HIGH


def _set_rewards(engine: Engine, rules: Rules) -> None:
    earnings: dict[str, Callable[[Rules, int, int], int]] = {
        "royalty": royalty,
        "entry": entry_cards,
        "keeps": keeps_fantasy,
        "hand_kind": hand_kind,
    }
    for which, kind in enumerate(engine["kinds"]):
        plain = shape_tables()["plain_strength"][kind]
        known = plain[1 : plain.argmax()]
        # A high hand earns by its category and leading rank alone, so one of each stands for the rest.
        _, examples, example_of = np.unique(
            known >> KICKER_BITS if kind == HIGH else known, return_index=True, return_inverse=True
        )
        for name, earned in earnings.items():
            by_example = np.array([earned(rules, which, int(known[example])) for example in examples])
            engine[name][which, 1 : len(known) + 1] = by_example[example_of]
    engine["scoop"] = rules.scoop
    for cards in rules.format.fantasy_counts:
        engine["fantasy_value"][cards] = rules.fantasy_value(cards)
        engine["stay_cards"][cards] = stay_cards(rules, cards)
        engine["hidden_earnings"][cards] = usual_earnings(rules, cards)


def head_units(rules: Rules, stack: float) -> NDArray[np.float64]:
    """What an output of 1 means for each head."""
    units = np.full(r.HEADS, point_unit(rules))
    units[[r.EV_HEAD, r.FOUL_HEAD, r.FANTASY_RATE_HEAD]] = point_unit(rules, stack), 1, 1
    return units


def _set_weights(engine: Engine, rules: Rules, weights: Arrays) -> None:
    inputs = np.array([room_inputs(rules, stack) for stack in STACKS])
    units = np.array([head_units(rules, stack) for stack in STACKS])
    # What a room does not pay is exactly zero, and neither estimate nor luck may stir it.
    units[:, r.FANTASY_NET_HEAD] *= engine["fantasy_value"].any()
    units[:, r.FANTASY_RATE_HEAD] *= engine["entry"].any()
    units[:, r.ROYALTY_HEAD] *= engine["royalty"].any()

    def layer(name: str) -> NDArray[np.float64]:
        """For each of STACKS or, in the luck network, for none."""
        copies, given = weights[name].astype(float), inputs[-1] if name.startswith("luck") else inputs
        # `@` would wake BLAS's threads, which spin on a busy machine.
        summed = np.einsum("...i,ij->...j", given[..., : len(copies)], copies.reshape(len(copies), -1))
        return np.asarray(summed.reshape(*given.shape[:-1], *copies.shape[1:]))

    step = 1 / (FIRST_SCALE * SECOND_SCALE)  # of the second layer's integer sums
    engine["first"], engine["room"] = first_layer(weights), np.rint(layer("room_bias") * FIRST_SCALE)
    for name in ("value", "luck"):
        second = layer(f"{name}_second").reshape(-1, r.HIDDEN // 2, 2, r.SECOND).swapaxes(2, 3)
        engine[name]["second"] = (
            np.rint(second * SECOND_SCALE).clip(-32767, 32767).reshape(engine[name]["second"].shape)
        )
        engine[name]["second_bias"] = np.rint(layer(f"{name}_second_bias") / step)
    engine["value"]["heads"] = (layer("value_out") * units[:, None, None] * step).swapaxes(2, 3)
    engine["value"]["head_bias"][..., : r.HEADS] = layer("value_out_bias") * units[:, None]
    worth = np.concatenate([layer("luck_out") * step, layer("luck_out_bias")[:, None]], axis=1)
    engine["luck"]["worth"] = worth.reshape(engine["luck"]["worth"].shape) * units[-1, : r.LUCK_HEADS, None]
    engine["beats"], engine["legal_share"] = weights["beats"], weights["legal_share"]
    between = [math.sqrt(one * other) for one, other in pairwise(STACKS[:-1])]
    engine["depths"] = np.digitize(np.arange(DEEP_STACK + 1), [*between, DEEP_STACK])


def new_table(players: int, stack: float | None = None, stacks: Sequence[float] | None = None) -> Seating:
    table = np.zeros(1, r.TABLE)[0]
    table["players"], table["stack"] = players, math.inf if stack is None else stack
    table["stakes"], table["settling"] = math.inf, range(r.MOST_SEATS)
    if stacks:
        table["stakes"][:players] = stacks
    return table


def seat_board(engine: Engine, seat: Seat, board: Board) -> None:
    """Puts a board in a seat. A Fantasyland board is settled and then taken out of sight."""
    grow = shape_tables()["next_shape"]
    shapes = [0, 0, 0]
    for which, row in enumerate(board):
        for card in cards_of(row):
            shapes[which] = grow.item(shapes[which], rank_of(card))
    seat["rows"], seat["shapes"], seat["placed"] = board, shapes, board.count
    if board.count == FULL_BOARD:
        settle_seat(engine, seat)
    if seat["fantasy"]:
        seat["rows"] = seat["shapes"] = seat["placed"] = 0


def _set_moves(engine: Engine, rules: Rules) -> None:
    game = rules.format
    move_sets = [splits(game.draw_cards, game.place_cards, room) for room in product(range(3), repeat=r.ROWS)]
    for number, moves in enumerate([*move_sets, splits(game.opening_cards, game.opening_cards, game.row_sizes)]):
        engine["move_counts"][number] = len(moves)
        if moves:
            engine["moves"][number, : len(moves)] = moves


def _set_goals(engine: Engine, rules: Rules) -> None:
    def just_under(*ranks: int) -> int:
        return renumbered(HIGH, strength_of_ranks(ranks, False) - 1)

    entry_pair = QUEEN if FORMATS[rules.format.key].fantasy_entry[0] else KING  # as the weights learnt it
    straight, full_house = renumbered(HIGH, FIVE_HIGH_STRAIGHT - 1), just_under(0, 0, 0, 1, 1)
    engine["goals"][TOP] = just_under(entry_pair, entry_pair), just_under(SIX, SIX)
    engine["goals"][MIDDLE] = just_under(1, 1, 0, 0), straight
    engine["goals"][BOTTOM] = straight, full_house
    if rules.format.low_middle:
        engine["goals"][MIDDLE] = (NO_LOW, renumbered(LOW, low_strength_of_ranks((NINE, 3, 2, 1, 0), False)))
    engine["flush_beats"], engine["top_trips"] = full_house, just_under(0, 0, 0)


@cache
def _hypergeometric_tails(drawn: int) -> NDArray[np.float64]:
    """[deck, marked, hits]: the chance of at least `hits` marked cards among those drawn."""
    sizes = np.arange(r.MOST_CARDS + 1)
    choose = np.array([[math.comb(size, count) for count in range(6)] for size in sizes], float)
    unmarked = (sizes[:, None] - sizes).clip(0)
    ways = np.zeros((len(sizes), len(sizes), 6))
    for hits in range(drawn + 1):
        ways[:, :, hits] = choose[sizes, hits] * choose[unmarked, drawn - hits]
    return ways[:, :, ::-1].cumsum(axis=2)[:, :, ::-1] / choose[:, drawn, None, None].clip(1)
