"""The diagnosis, on positions with a known cause and on the policy's own hands."""

import json
import math
import re
from itertools import combinations, islice
from pathlib import Path

import pytest
from typer.testing import CliRunner

import solver
from benchmarks.why import misses
from solver.batch import answer
from solver.game.notation import parse_cards
from solver.game.rules import parse_rules
from solver.game.strength import high_strength
from solver.game.suits import SUIT_MAPS
from solver.request import parse_request
from solver.result import Candidate
from solver.study.explain import explain, explanation
from solver.study.grading import Verdict
from solver.study.why import Diagnosis, Fault, diagnose, rows, settled, words
from solver.study.why.case import Case
from solver.study.why.trials import Trial
from trainer.cli.main import build_app


def why(hand, set, format="progressive", **position):
    return explain({"format": format, "hand": hand, "set": set, "effort": "instant", **position})


@pytest.fixture(scope="module")
def diagnosed():
    return [(position, verdict, diagnose(position, verdict)) for position, verdict in islice(misses(3), 84)]


def test_split_diamonds_are_named_with_their_live_cards():
    found = why("Ks Kh Qd 8s 3d", "Ks Kh / 3d / Qd 8s", only=["Ks Kh / 8s / Qd 3d"])
    assert (found["fault"], found["cards"]) == ("flush_draw", ["Qd", "3d"])
    assert found["text"].startswith(
        "Keep the diamonds together: Q♦ 3♦ on the bottom are two to a flush, with 11 live diamonds."
    )


def test_a_few_more_fouls_are_not_blamed_for_split_hearts():
    found = why("Ks Kh As Th 4h", "Ks Kh / As 4h / Th", only=["Ks Kh / As / Th 4h"])
    assert (found["fault"], found["cards"]) == ("flush_draw", ["Th", "4h"])


def test_a_killed_flush_is_not_put_down_to_fantasyland():
    found = why("8h Ks 7s", "/ Qh 9h / As Ks 8s 8h 4s", board="/ Qh 9h / As 8s 4s", opponents=["Kd / 5c 5d / Jc Tc"])
    assert found["fault"] == "flush_draw"
    assert found["text"].startswith("Pass up a pair of eights on the bottom for four to a flush, with 8 outs")


@pytest.mark.parametrize("split", ["/ Ks Qd 3s / Kh 8c", "Qd / Ks 3s / Kh 8c"])
def test_split_kings_are_the_lesson_whatever_the_top(split):
    found = why("Ks Kh Qd 8c 3s", split, "pineapple")
    assert (found["fault"], "Keep the kings together" in found["text"]) == ("split_pair", True)


def test_half_of_a_pair_on_top_is_not_called_playable_when_the_pair_is_the_loss():
    found = why("Ks Kd 6d 5h 2d", "Ks Kd / 6d 5h 2d /", opponents=["//", "Qc / / Js 5s 3s 2s"])
    assert found["text"].startswith("Kings on top are not worth the gamble")


# fmt: off
KNOWN = [
    ("uncovered_top", "which covers aces on top", "ultimate", "Jh Tc 2d", "Ad Ac / Ts 9s 2s / Ks Kd",
     "Ad Ac Tc / Ts 9s 2s 2d / Ks Kd", ["Qh / 5d 3d 2h / 8c 7c 6c"]),
    ("pair_row", "The kings belong in the middle", "taiwanese", "As Kh Kd 7h 7d 5c 3s", "",
     "As / 5c 3s / Kh Kd 7h 7d", ["//"]),
    ("pair_row", "Q♠ Q♥ belong on top", "pineapple", "Ah Ad Qs Qh Jd Td 7h 5s 4h 4c 3d 2s 2h 2c", "",
     "Jd Td 7h / Ah Ad Qs Qh 5s / 4h 4c 2s 2h 2c", ["//"]),
    ("straight_draw", "four to a straight", "progressive", "9c 8d 7h 6s 2c", "",
     "/ 6s 2c / 9c 8d 7h", ["//", "//"]),
    ("low_draw", "four to a seven-high low", "deuce", "Kc 7h 5c 4h 3h", "", "Kc / 7h 4h 3h / 5c", ["//"]),
    ("foul", "the top, with a pair of aces, beats the middle, with a pair of fives", "jokers", "8c 6d 4h",
     "As Ad Ks / 5d 5c 4s 2d / Kh Th Tc 8h", "As Ad Ks / 8c 5d 5c 4s 2d / Kh Th Tc 8h 6d", ["fantasy:14"]),
    ("foul", "no live cards lift the bottom past a queen-high straight", "pineapple", "5h 4s 3h",
     "Kh / Qd Js Th 9h 8d / Ac 7c 4c", "Kh 5h / Qd Js Th 9h 8d / Ac 7c 4c 3h", ["fantasy:14"]),
    ("pass_fantasy", "Aces on top are worth", "progressive", "Ah Jc 6c", "Ac / 7h 7d 7c 5c / Qh Td 9d 8d",
     "Ac / 7h 7d 7c 6c 5c / Qh Jc Td 9d 8d", ["fantasy:14"]),
    ("pass_fantasy", "Take the stay", "pineapple", "Kh Qs Qh Qd Qc Jd Jc Td 7s 7d 3c 6d 4s 2c", "",
     "Kh Td 6d / Jd Jc 3c 4s 2c / Qs Qh Qd 7s 7d", ["//"]),
    ("chase_fantasy", "Kings on top are not worth the gamble", "pineapple", "Ks Kh 2d", "/ 9c 6d 3h / Jc 8d",
     "Ks Kh / 9c 6d 3h / Jc 8d", ["As Ah / Ad 6c 6s / 9s 9h"]),
    ("dead_outs", "hearts are dead", "pineapple", "9h 6h 4h Td 9d", "", "/ Td 9d / 9h 6h 4h",
     ["/ 3c / Ah Qh 8h 7h", "/ 3h 2h / Jh Th 5c"]),
    ("dead_outs", "7♠ 7♥ 7♦ are dead, so only 7♣ is live", "ultimate", "Td 6h 5c", "Ah / 5s / Th 9d 8c",
     "Ah / 5s 5c / Th 9d 8c 6h", ["As / 7d 3h 2s / Qh", "Ks Kc / 7s 7h 3d 3c / 9s"]),
    ("lost_outs", "4 outs (threes and deuces)", "classic", "4h", "/ 8h 5s / 3d 3c 2h 2d",
     "/ 8h 5s / 4h 3d 3c 2h 2d", ["/ 6d 5c 4d / Qh Jh Ts Td"]),
    ("row_race", "Your opponent has a pair of fives in the middle", "ultimate", "6s 5h 4h",
     "Ks Qs 7c / As Qd 6d 3s / Jh Jc 2s 2c", "Ks Qs 7c / As Qd 6d 5h 3s / Jh Jc 4h 2s 2c",
     ["Ac Qh 2d / 7h 5s 5c 4c 3d / Ts 9s 8h 7s 6c"]),
    ("joker", "The joker belongs on the bottom", "jokers", "X1 X2 Ts", "/ 8s 6s 6c / Jd Td",
     "X1 X2 / 8s 6s 6c / Jd Td", ["6d / 4s 2d / Qs 9c"]),
    ("high_card", "A♠ belongs on top", "taiwanese", "As Qs Qd Js Jh 5c 2c", "", "5c / Qs Qd / As Js Jh 2c", ["//"]),
]
# fmt: on


@pytest.mark.parametrize(("fault", "said", "format", "hand", "board", "played", "opponents"), KNOWN)
def test_a_known_cause_is_named(fault, said, format, hand, board, played, opponents):
    found = why(hand, played, format, board=board, opponents=opponents)
    assert (found["fault"], said in found["text"]) == (fault, True), found["text"]
    assert bool(found["dead"]) == (fault == "dead_outs")
    assert (found["opponent"] == 0) == (fault == "row_race")


def test_the_same_draw_is_not_called_dead_when_it_is_live():
    position = {"board": "Ah / 5s / Th 9d 8c", "opponents": ["As / 4d 3h 2s / Qh", "Ks Kc / 4s 4h 3d 3c / 9s"]}
    assert why("Td 6h 5c", "Ah / 5s 5c / Th 9d 8c 6h", "ultimate", **position)["fault"] != "dead_outs"


def test_side_cards_are_told_from_a_wrong_idea():
    """Kings on top are nearly as good as the best set here, once the hearts are together."""
    found = why("Ks Kh As Th 4h", "Ks Kh / As 4h / Th", only=["Ks Kh / As / Th 4h", "As / Ks Kh / Th 4h"])
    assert found["fault"] == "flush_draw"
    assert (found["fix"], found["moved"]) == ("Ks Kh / As / Th 4h", ["4h"])


CASES = [json.loads(line) for line in (Path(__file__).parent / "reasons.jsonl").read_text().splitlines()]
TAUGHT = [
    ("pass_fantasy", "Kings on top are worth the gamble. Keep K♦ and throw 6♥.", "straight"),
    ("pass_fantasy", "even if it means passing up a king-high flush", "hearts"),
    ("pass_fantasy", "Q♣ belongs on top, with 3 live queens to pair it, and a king in the middle", "flush"),
    ("uncovered_top", "a five-high straight, which covers kings on top", "pays 4"),
    ("chase_fantasy", "Kings on top are not worth the gamble", "heart"),
    ("pass_fantasy", "closing it gives up 3 outs (queens) to Fantasyland", "split"),
    ("pass_fantasy", "aces earn 16 cards, not 15", "draw"),
    ("foul", "the board must foul: any middle that covers a pair of queens", "outs"),
    ("lost_outs", "Keep J♠ out of the bottom: it could then never stay above the middle", "leave room"),
]


def stated(request, yours, best):
    """A diagnosis from figures that are given, so that no change of engine moves it."""
    position = parse_request({key: value for key, value in request.items() if key not in ("op", "set")}).position
    return diagnose(position, Verdict(Candidate.from_json(yours), Candidate.from_json(best)))


@pytest.mark.parametrize(("case", "taught"), list(zip(CASES, TAUGHT, strict=True)))
def test_the_reason_is_the_decision_that_the_player_faced(case, taught):
    found, (fault, said, unsaid) = stated(case["request"], **case["figures"]), taught
    assert (found.fault, said in found.text, unsaid in found.text) == (fault, True, False), found.text
    assert found.lines[0] != found.lines[1]


def test_a_gamble_names_its_prize_its_risk_and_the_point_at_which_it_turns():
    taken, refused = (stated(CASES[at]["request"], **CASES[at]["figures"]) for at in (0, 4))
    assert taken.text.endswith(
        "You foul 74% of the time instead of 18%, but reach Fantasyland 26% instead of 7%, and 15 cards are worth "
        f"{words.about(parse_rules('ultimate').fantasy_value(15))} points. It pays until you foul 8 times in 10."
    )
    assert taken.lines == ("a king on top for Fantasyland", "kings on top for Fantasyland")
    assert 0.75 < taken.break_even < 0.85 and 0.6 < refused.break_even < 0.77
    assert "It would pay only if you fouled less than 7 times in 10." in refused.text
    assert stated(CASES[3]["request"], **CASES[3]["figures"]).break_even is None


SIXES = {
    "format": "ultimate",
    "hand": "Jd Th 6c",
    "board": "As0 Ad0 / Jh0 6h1 3h1 3d2 / Qs0 Qh0 2d2",
    "dead": "7s 4s",
    "opponents": [
        "Kd1 Js2 Qc3 / 7d0 6d0 4c1 4d3 / Ts0 9h0 9c0 3c2",
        "Kh0 9d2 / 7h0 2s0 7c1 5s1 5d3 / Tc0 8c0 Ac2 Td3",
    ],
    "set": "As Ad / Jh Jd 6h 3h 3d / Qs Qh 6c 2d",
    "effort": "quick",
}


def test_a_miss_that_the_read_decides_says_so():
    found = explain(SIXES)
    assert (found["fault"], "likely to be live" in found["text"]) == ("misread", True), found["text"]
    assert explain(SIXES | {"reads": False})["fault"] != "misread"


def test_a_chance_to_draw_counts_each_out_by_how_likely_it_is_to_be_live():
    def odds(reads):
        position = parse_request({key: SIXES[key] for key in SIXES if key != "set"} | {"reads": reads}).position
        board = position.parse_placement(SIXES["set"])
        figures = Candidate(board=board, method="estimate", ev=0)
        case = Case(Trial(position, board, board), Verdict(figures, figures))
        kings = parse_cards("Ks Kc")
        return int(re.search(r"\d+", case.odds(kings))[0]), round(100 * case.chance(kings))

    (read, even), (unread, _) = odds(True), odds(False)
    assert unread == even and read > even + 3


def test_a_diagnosis_that_an_earlier_release_stored_is_read():
    written = {"fault": "foul", "cards": ["Kd"], "dead": [], "moved": [], "text": "Old.", "opponent": None}
    assert Diagnosis.from_json(written | {"fix": None, "remedy": ""}).lines is None


def test_a_right_answer_is_told_why_in_one_sentence():
    found = why("As Qs 9s 4s 2d", "/ 2d / As Qs 9s 4s", only=["/ 2d / As Qs 9s 4s"])
    assert found["text"] == ("Your set is the best: it makes four to a flush on the bottom, with 9 outs.")
    assert found["lines"]["set"] == found["lines"]["best"] and found["break_even"] is None


def test_the_best_set_has_no_fault():
    found = why("As Ks Qs Js Ts", "/ / As Ks Qs Js Ts")
    assert (found["fault"], found["cards"], found["loss"]) == (None, [], 0)


def test_taking_a_named_cause_away_closes_the_gap(diagnosed):
    tried = [each for each in diagnosed if each[2].trial]
    closed = [
        1 - diagnosis.trial.gap() / Trial(position, verdict.yours.board, verdict.best.board).gap()
        for position, verdict, diagnosis in tried
    ]
    assert len(tried) > 30 and sum(share >= 0.5 for share in closed) > 0.75 * len(tried)


def test_a_text_is_short_and_names_only_cards_that_it_may(diagnosed):
    for position, _, diagnosis in diagnosed:
        assert len(diagnosis.text.split()) <= 85 and all(diagnosis.lines), diagnosis.text
        assert diagnosis.cards and not diagnosis.cards & ~(position.hand | position.board.cards), diagnosis.text
        assert not diagnosis.dead & ~position.seen
        assert Diagnosis.from_json(diagnosis.to_json()) == diagnosis


def test_a_rate_in_a_text_is_the_one_in_the_figures(diagnosed):
    quoted = 0
    for position, verdict, diagnosis in diagnosed:
        shown = settled(position, verdict)
        for verb, *rates in re.findall(
            r"(foul|Fantasyland)\w* (?:only )?(\S+%)[a-z ]* instead of (\S+%)", diagnosis.text
        ):
            name = "foul_rate" if verb == "foul" else "fantasy_rate"
            figures = [words.percent(getattr(each, name)) for each in (shown.best, shown.yours)]
            assert rates == figures[:: -1 if "The gamble" in diagnosis.text else 1]
            quoted += 1
    assert quoted


def test_other_suits_get_the_same_diagnosis(diagnosed):
    for number, (position, verdict, diagnosis) in enumerate(diagnosed):
        suits = SUIT_MAPS[1 + number % 23]
        moved = diagnose(position.relabel(suits), verdict.relabel(suits))
        assert (moved.fault, len(moved.text.split())) == (diagnosis.fault, len(diagnosis.text.split()))


def test_most_misses_get_a_cause(diagnosed):
    assert sum(diagnosis.fault == Fault.OTHER for *_, diagnosis in diagnosed) < 0.2 * len(diagnosed)


def test_outs_and_chances_agree_with_enumeration():
    row, target = parse_cards("9h 8h 7h 6h"), high_strength(parse_cards("Kc Kd Ks"))
    live = parse_cards("X1 Ah 5h 5c Td 2c 9d Js Qs 3c", jokers=True)
    outs = rows.outs(row, live, target)
    assert outs == parse_cards("X1 Ah 5h 5c Td", jokers=True)
    for hits in (1, 2):
        draws = [sum(draw) & outs for draw in combinations(rows.each(live), 3)]
        assert math.isclose(rows.chance(outs, live, 3, hits), sum(d.bit_count() >= hits for d in draws) / len(draws))


def test_an_estimate_of_a_certain_foul_is_shown_as_certain():
    position = {"board": "Kh Kc / Ac Jh 3c / Ts Th Tc 4s 2h", "opponents": ["fantasy:13"]}
    found = why("Kd", "Kh Kd Kc / Ac Jh 3c / Ts Th Tc 4s 2h", "classic", **position)
    assert "must foul" in found["text"]
    assert (found["figures"]["set"]["foul_rate"], found["figures"]["set"]["fantasy_rate"]) == (1, 0)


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
    found = explanation({"hand": "As Ah Kd 7c 2s", "set": "As Kd 2s / Ah / 7c", "effort": "quick"})
    assert found.verdict.yours.method == "rollouts"
    assert found.diagnosis.fault in (Fault.SPLIT_PAIR, Fault.PASS_FANTASY)
