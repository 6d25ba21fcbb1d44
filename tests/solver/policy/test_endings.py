"""The count over every last draw, against trying each one by the plain rules."""

from functools import cache
from statistics import mean

import pytest

from solver.game.cards import deck
from solver.game.notation import parse_board
from solver.game.position import Position
from solver.game.rules import default_rules
from solver.game.showdown import finish_board
from solver.policy.decide import assess
from solver.policy.endings import FOUL_COST
from solver.policy.engine import build_engine, new_table, seat_board, thread_record
from solver.policy.weights import shipped_weights
from tests.solver.enumeration import subsets


def tried(rules, board, live):
    @cache
    def worth(ended):
        finish = finish_board(rules, ended)
        return -FOUL_COST if finish.fouled else finish.royalties + round(rules.fantasy_value(finish.next_fantasy))

    return mean(max(map(worth, Position(rules, draw, board).placements())) for draw in subsets(live, 3))


@pytest.mark.parametrize(
    ("key", "own", "within"),
    [
        ("ultimate", "As Ad / 9c 7s 7d 2d / Qh Th 7h 5h 4h", 1e-4),
        ("ultimate", "As Ad Jc / 7s 7d 2d / Qh Th 7h 5h 4h", 1e-4),
        ("pineapple", "Qs / Ks Kd 3d 4c 5c / 9s 9d 9c 2s 2d", 1e-4),
        ("deuce", "Ks 9d / 2s 3d 5c 7s / Ts Td 4s 4d Qh", 0.05),  # two ways into Fantasyland add up only roughly
        ("pineapple", "Qs Qd 3c / Ks Kd 3d 4c 5c / Ah 9h 2h", 0.15),  # a heart cannot also pair
    ],
)
def test_the_count_is_the_mean_of_the_best_ending_of_each_draw(key, own, within):
    rules, table, work = default_rules(key), new_table(2), thread_record()
    engine = build_engine(rules, shipped_weights(key).arrays | {"trust": 1})
    boards = [parse_board(text, rules.format) for text in (own, "8s 8d / 6s 6d 6h 8c / Js Jd Jh Kc Kh")]
    for seat, board in zip(table["seats"], boards, strict=False):
        seat_board(engine, seat, board)
    assess(engine, work, table, 0, 1)
    live = deck(False) & ~boards[0].cards & ~boards[1].cards
    assert work["counted"] == pytest.approx(tried(rules, boards[0], live), abs=within)
