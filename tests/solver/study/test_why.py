import json

import pytest
from typer.testing import CliRunner

import solver
from solver.batch import answer
from solver.game.notation import parse_cards
from solver.study.explain import explain, explanation
from solver.study.why import Diagnosis
from trainer.cli.main import build_app


def why(hand, set, format="progressive", **position):
    return explain({"format": format, "hand": hand, "set": set, "effort": "instant", **position})


def test_split_diamonds_are_named_with_their_live_cards():
    found = why("Ks Kh Qd 8s 3d", "Ks Kh / 3d / Qd 8s", only=["Ks Kh / 8s / Qd 3d"])
    assert (found["fault"], found["cards"]) == ("flush_draw", ["Qd", "3d"])
    assert (
        found["text"] == "You split your diamonds. Q♦ 3♦ together on the bottom keep a flush draw with 11 live cards."
    )


def test_a_few_more_fouls_are_not_blamed_for_split_hearts():
    found = why("Ks Kh As Th 4h", "Ks Kh / As 4h / Th", only=["Ks Kh / As / Th 4h"])
    assert (found["fault"], found["cards"]) == ("flush_draw", ["Th", "4h"])


def test_a_killed_flush_is_not_put_down_to_fantasyland():
    found = why("8h Ks 7s", "/ Qh 9h / As Ks 8s 8h 4s", board="/ Qh 9h / As 8s 4s", opponents=["Kd / 5c 5d / Jc Tc"])
    assert found["fault"] == "flush_draw"
    assert found["text"].startswith("8♥ on the bottom kills your spade draw.")


def test_the_best_set_has_no_fault():
    found = why("As Ks Qs Js Ts", "/ / As Ks Qs Js Ts")
    assert (found["fault"], found["cards"], found["loss"]) == (None, [], 0)


def test_a_diagnosis_is_read_back_as_it_was_written():
    request = {"hand": "As Ah Kd 7c 2s", "set": "As / Ah Kd / 7c 2s", "effort": "instant"}
    diagnosis = explanation(request).diagnosis
    assert diagnosis.cards & parse_cards("As Ah")
    assert Diagnosis.from_json(diagnosis.to_json()) == diagnosis


@pytest.mark.parametrize(
    ("given", "code"),
    [({}, "missing_set"), ({"set": 3}, "invalid_field"), ({"set": "As Ah / Kd / 7c 3s"}, "illegal_placement")],
)
def test_a_bad_set_is_refused_by_name(given, code):
    with pytest.raises(solver.InputError) as refusal:
        explain({"hand": "As Ah Kd 7c 2s", **given})
    assert (refusal.value.code, refusal.value.field) == (code, "set")


def test_the_command_line_batch_and_python_agree():
    request = {"format": "progressive", "hand": "Ks Kh Qd 8s 3d", "set": "Ks / Kh 3d / Qd 8s", "effort": "instant"}
    expected = solver.explain(request)
    assert answer(json.dumps({"op": "explain", **request})) == expected
    flags = ["explain", request["hand"], *(f"--{name}={request[name]}" for name in ("format", "set", "effort"))]
    assert json.loads(CliRunner().invoke(build_app(), [*flags, "--json"]).stdout) == expected
    assert expected["text"] in " ".join(CliRunner().invoke(build_app(), flags).stdout.split())


def test_a_set_that_the_race_left_out_is_rolled_out():
    found = why("As Ah Kd 7c 2s", "As Kd 2s / Ah / 7c", effort="quick")
    assert found["figures"]["set"]["method"] == "rollouts"
    assert found["fault"] == "split_pair"
