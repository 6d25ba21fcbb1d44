import math
import re
from dataclasses import replace

import pytest

import solver
from solver.game.formats import FORMATS
from solver.game.openings import all_openings
from solver.game.position import Position
from solver.game.rules import parse_rules
from solver.game.suits import SUIT_MAPS

STREET = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"]}
OPENING = {"hand": "As Ah Kd 7c 2s"}
ACTED = "2c / 2d 2h / 5s 6s 7s 8s"


def position(request):
    return solver.parse_request(request).position


def test_the_numbers_of_placements():
    assert len(set(position(OPENING).placements())) == 232
    assert len(set(position({"format": "taiwanese", "hand": "As Ah Kd 7c 2s 9h 8h"}).placements())) == 105
    assert len(set(position(STREET).placements())) == 27


@pytest.mark.parametrize(
    ("key", "cards", "distinct"), [("pineapple", 52, 134_459), ("jokers", 54, 134_459 + 16_432 + 1_755)]
)
def test_all_openings_are_canonical_and_cover_every_deal(key, cards, distinct):
    openings = dict(all_openings(FORMATS[key]))
    assert (len(openings), sum(openings.values())) == (distinct, math.comb(cards, 5))
    assert all(Position(parse_rules(key), hand).canonical()[0].hand == hand for hand in list(openings)[::50])


def test_suit_equivalent_positions_share_a_key_and_other_rules_do_not():
    assert len({position(STREET).relabel(suits).key() for suits in SUIT_MAPS}) == 1
    changes = [{}, {"stack": 20}, {"house": {"middle_trips": 0}}, {"format": "ultimate"}, {"dead": "2c"}]
    assert len({position(STREET | change).key() for change in changes}) == len(changes)
    assert position(STREET | {"house": {"middle_trips": 2, "wheel": 8}}).key() == position(STREET).key()


def test_twin_placements_share_a_representative():
    aces = position({"hand": "As Ah Kd 7d 2c"})
    one, twin, other = map(aces.parse_placement, ["As / Ah / Kd 7d 2c", "Ah / As / Kd 7d 2c", "As / Kd / Ah 7d 2c"])
    assert aces.representative(one) == aces.representative(twin) != aces.representative(other)


@pytest.mark.parametrize(
    ("request_", "code", "named"),
    [
        (STREET | {"dead": "Kh"}, "duplicate_card", "Kh"),
        (STREET | {"opponents": ["//"]}, "unreachable_position", "0 cards while yours has 5"),
        (STREET | {"opponents": [ACTED, *STREET["opponents"]]}, "unreachable_position", "order"),
        (STREET | {"board": "Qs / Kc 7c / Ah"}, "unreachable_position", "4 cards"),
        (STREET | {"format": "classic"}, "wrong_card_count", "Classic deals 1"),
        (STREET | {"only": ["Kh / Qs Kc 7c / Ah 8h 9c"]}, "illegal_placement", "Qs must stay"),
        (STREET | {"only": ["Qs Kh / Kc 7c 2c / Ah 8h"]}, "illegal_placement", "2c"),
        (STREET | {"only": ["Qs Kh / Kc 7c / Ah 8h"]}, "illegal_placement", "Place 2 cards"),
        (OPENING | {"opponents": ["//"] * 3}, "too_many_players", "seats 3"),
        (OPENING | {"opponents": []}, "too_few_players", "opponents"),
        (OPENING | {"opponents": "//"}, "invalid_field", "opponents must be a list"),
        (OPENING | {"opponents": ["//", "//"], "dead": "3c 4c"}, "too_many_dead", "45 left"),
        (OPENING | {"opponents": ["fantasy:17"]}, "wrong_card_count", "deals 14"),
        (OPENING | {"opponents": ["fantasy"]}, "invalid_board", "fantasy:14"),
        (OPENING | {"format": "holdem"}, "unknown_format", "holdem"),
        (OPENING | {"effort": "max"}, "unknown_effort", "max"),
        (OPENING | {"oponents": []}, "unknown_field", "oponents"),
        (OPENING | {"rollouts": 10**9}, "invalid_field", "1,000,000"),
        (OPENING | {"rollouts": True}, "invalid_field", "rollouts"),
        (OPENING | {"seed": 1.5}, "invalid_field", "seed"),
        (OPENING | {"stack": 0}, "invalid_field", "stack"),
        (OPENING | {"house": {"fantasy_values": {"14": "nine"}}}, "invalid_field", "fantasy_values[14]"),
        ({"hand": ["As"]}, "invalid_field", "hand must be text"),
    ],
)
def test_an_impossible_request_is_refused_by_name(request_, code, named):
    with pytest.raises(solver.InputError, match=re.escape(named)) as refused:
        solver.parse_request(request_)
    assert refused.value.code == code


def test_a_clean_request_reads_back():
    request = solver.parse_request(
        STREET | {"house": {"top_trips": 11}, "stack": 30, "only": ["Qs / Kc 7c Kh / Ah 8h 9c"]}
    )
    assert solver.parse_request(request.to_json()) == request


def key_of(**request):
    return solver.parse_request({"hand": "As Ah Kd 7c 2s"} | request).position.key()


def test_keys_are_pinned():
    """They are stored. A change here needs a new KEY_VERSION and a migration."""
    assert key_of() == "022894729131d6cc23293863981925e8cffc7e3c65d3cbf0a52d33dc83bbf6da"
    assert position(STREET).key() == "9de771cb21af93ef34d9c0ee5da2dc7cdccc1f7365ed6298d5139f58c2dff757"
    assert key_of(format="jokers", hand="X1 Ah Kd 7c 2s", stack=20, house={"middle_trips": 0}) == (
        "29204b845b1637132d3dfc9199fc8eb7bfbf6484317b6ec6bc0035b250b2afe5"
    )


def test_either_joker_gives_the_same_key():
    def facing(mine, theirs):
        return key_of(format="jokers", hand=f"{mine} Ah Kd 7c 2s", opponents=[f"{theirs} / 7d 7h / Jc Tc"])

    assert facing("X1", "Qs") == facing("X2", "Qs") != facing("X1", "X2") == facing("X2", "X1")


def test_a_key_holds_what_was_declared_and_no_price():
    plain = solver.parse_request({"hand": "As Ah Kd 7c 2s"}).position
    todays = {"fantasy_values": plain.rules.prices()}
    assert plain.with_rules(plain.rules.at_prices({"14": 12})).key() == plain.key()
    assert parse_rules("pineapple", todays).house() == todays
    assert key_of(house=todays) != plain.key() == key_of(house={"middle_trips": 2, "fantasy_values": {"17": 40}})
    assert replace(plain, stack=20.0).key() == key_of(stack=20)
