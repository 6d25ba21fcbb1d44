"""The shipped libraries, hands and playbooks hold these figures. If one moves, raise METHOD and solve them again."""

import shutil
from pathlib import Path

import pytest

import solver
from solver.game.formats import FORMATS
from solver.policy import layout, weights
from solver.policy.weights import engine_tables, first_layer, shipped_weights

OPENING = "Ad Qh 9d 5h 2h"
STREET = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js"]}
THREE_HANDED = {
    "format": "ultimate",
    "hand": "Kh 9c 4d",
    "board": "Qs / Kc 7c 7d / Ah 8h 2h",
    "dead": "5c",
    "opponents": ["Ad Kd / 3s 3c / Jd Js 9s", "Qc / 6s 6h 2d / Tc Td 8c"],
}
REQUESTS = {key: {"format": key, "hand": OPENING} for key in FORMATS} | {
    "taiwanese": {"format": "taiwanese", "hand": f"{OPENING} Tc 5d"},
    "instant": {"hand": OPENING, "effort": "instant"},
    "instant street": STREET | {"effort": "instant"},
    "standard street": STREET | {"effort": "standard"},
    "deep": {
        "hand": "Kh 9c 4d",
        "board": "Qs / Kc 7c 7d 3h / Ah 8h 2h 6h",
        "dead": "5c 2c",
        "opponents": ["Ad Kd / 3s 3c 5d 6c / Jd Js 9s 9d 8c"],
        "effort": "deep",
    },
    "three-handed": THREE_HANDED,
    "a room with a stack": STREET | {"house": {"fantasy_entry": [14, 15, 16, 16]}, "stack": 20},
    "facing Fantasyland": {"format": "jokers", "hand": OPENING, "opponents": ["fantasy:15"]},
}
SIGNATURES = {
    "pineapple": ("pineapple-b96eefa3685a/race3", 829, -0.35755, 0.48648, 0.40549),
    "progressive": ("progressive-b96eefa3685a/race3", 964, 0.77538, 2.27033, 0.57042),
    "ultimate": ("ultimate-b96eefa3685a/race3", 1151, 1.26662, 2.03518, 0.65674),
    "jokers": ("jokers-de96e938da35/race3", 1473, 1.9396, 2.81677, 0.89196),
    "deuce": ("deuce-3814463d7b26/race3", 627, -0.19508, 0.83854, 0.52024),
    "classic": ("classic-710319721c11/race3", 1026, -0.08074, 0.08403, 0.09125),
    "taiwanese": ("taiwanese-3acabcfe773f/race3", 2373840, 0.11085, 0.35417, 0.06921),
    "instant": ("pineapple-b96eefa3685a/race3", 0, 0.114, 0.437, 0.34),
    "instant street": ("pineapple-b96eefa3685a/race3", 0, -1.444, 2.462, 0.6),
    "standard street": ("pineapple-b96eefa3685a/race3", 7019, -1.89807, 2.1459, 0.15497),
    "deep": ("pineapple-b96eefa3685a/race3", 26128, 5.91223, 0.80742, 0.02226),
    "three-handed": ("ultimate-b96eefa3685a/race3", 1448, -9.02733, 0.73593, 0.6671),
    "a room with a stack": ("progressive-b96eefa3685a/race3", 594, -3.01433, 1.25223, 0.34669),
    "facing Fantasyland": ("jokers-de96e938da35/race3", 6989, -12.71955, 2.74463, 0.54625),
}  # fmt: skip


def figures(request):
    result = solver.analyse({"effort": "quick"} | request)
    second = result.distinct[1]
    return result.engine, result.rollouts, result.best.ev, second.loss, second.loss_ci95 or second.estimate_error


@pytest.mark.parametrize("name", REQUESTS)
def test_each_engine_gives_the_figures_that_its_name_stands_for(name):
    assert figures(REQUESTS[name]) == pytest.approx(SIGNATURES[name], abs=2e-5)


def test_an_engines_name_changes_with_each_measured_table(tmp_path, monkeypatch):
    copies = [Path(shutil.copy(table, tmp_path)) for table in engine_tables()]
    assert {"estimate_errors.json", "habits.json"} <= {copy.name for copy in copies}
    monkeypatch.setattr(weights, "engine_tables", lambda: copies)
    names = {weights.engine_name.__wrapped__("pineapple")}
    for copy in copies:
        copy.write_bytes(copy.read_bytes() + b" ")
        names.add(weights.engine_name.__wrapped__("pineapple"))
    assert len(names) == len(copies) + 1


def test_weights_for_other_inputs_are_refused_but_a_family_that_they_lack_starts_at_zero():
    arrays = dict(shipped_weights("pineapple").arrays)
    whole, live = first_layer(arrays), arrays.pop("first/live")
    whole[layout.places()["live"]] = 0
    assert live.any() and (first_layer(arrays) == whole).all()
    with pytest.raises(solver.InputError, match="trained on other inputs"):
        first_layer(arrays | {"first/live": live[:2]})
