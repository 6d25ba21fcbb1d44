import pytest

from solver.game.formats import FORMATS
from solver.game.pricing import fantasy_prices
from solver.game.rules import default_rules, parse_rules
from solver.policy.engine import engine_for
from solver.training.fantasy_values import measure_fantasy_values


@pytest.mark.parametrize("key", [key for key, game in FORMATS.items() if game.fantasy_counts])
def test_the_arithmetic_gives_a_format_its_measured_prices(key):
    rules = default_rules(key)
    assert fantasy_prices(rules, rules) == dict(rules.fantasy_values)


@pytest.mark.parametrize(
    ("key", "house"),
    [
        ("pineapple", {"stay_on_middle_full_house": True}),
        ("pineapple", {"jokers": True, "scoop": 6}),
        ("progressive", {"fantasy_entry": [13, 13, 15, 15], "bottom_royalties": [0, 2, 4, 6, 8, 10, 20]}),
    ],
)
def test_a_rooms_prices_are_what_play_measures(key, house):
    rules = parse_rules(key, house)
    measured = measure_fantasy_values(engine_for(rules), rules, 2500, seed=7)
    for cards, points in rules.fantasy_values:
        assert points == pytest.approx(measured.values[cards], abs=0.3 + measured.ci95[cards])
    assert rules.prices() != default_rules(rules.format.key).prices()


def test_a_players_own_value_overrides_only_its_count():
    room = {"fantasy_entry": [14, 15, 16, 16]}
    own = parse_rules("ultimate", room | {"fantasy_values": {"14": 3, "17": 99}})
    assert own.prices() == parse_rules("ultimate", room).prices() | {"14": 3}


def test_the_most_generous_room_still_has_prices():
    house = {"fantasy_entry": [17] * 4, "stay_on_middle_full_house": True, "middle_royalties": [100] * 7, "scoop": 100}
    assert 100 < parse_rules("jokers", house).fantasy_value(17) <= 500
