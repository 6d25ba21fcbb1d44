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
    "pineapple": ("pineapple-5512deb52c8e/race2", 816, 0.01297, 0.93769, 0.51294),
    "progressive": ("progressive-a8346350c3fa/race2", 915, 0.99202, 2.44402, 0.88),
    "ultimate": ("ultimate-bd73bd5d96bb/race2", 1069, 1.62493, 2.5915, 0.66149),
    "jokers": ("jokers-0516200b0228/race2", 1473, 1.98867, 2.83483, 0.97707),
    "deuce": ("deuce-4c2935d38b4b/race2", 615, -0.12635, 0.76877, 0.39238),
    "classic": ("classic-77c9577e4183/race2", 1374, -0.07964, 0.00327, 0.07605),
    "taiwanese": ("taiwanese-c53f0e1a0fc2/race2", 2373840, 0.11085, 0.35417, 0.06921),
    "instant": ("pineapple-5512deb52c8e/race2", 0, -0.038, 0.491, 0.35),
    "instant street": ("pineapple-5512deb52c8e/race2", 0, -1.117, 1.904, 0.56),
    "standard street": ("pineapple-5512deb52c8e/race2", 7366, -1.98611, 2.07384, 0.15868),
    "deep": ("pineapple-5512deb52c8e/race2", 17775, 5.87619, 0.80103, 0.01613),
    "three-handed": ("ultimate-bd73bd5d96bb/race2", 1365, -8.64885, 1.16131, 0.56782),
    "a room with a stack": ("progressive-a8346350c3fa/race2", 688, -2.94789, 1.1797, 0.39156),
    "facing Fantasyland": ("jokers-0516200b0228/race2", 6756, -12.69027, 2.58885, 0.5135),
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
