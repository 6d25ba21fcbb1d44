from dataclasses import replace

import pytest
from django.urls import reverse

import solver
from solver.game.cards import ONE_SUIT, SUIT_BITS, SUITS, deck
from solver.game.notation import parse_cards
from solver.game.rules import parse_rules
from solver.game.strength import high_strength
from trainer.drills import daily
from trainer.learn import course
from trainer.learn.lessons import LESSONS, Hand, Question
from trainer.learn.models import FinishedLesson
from trainer.learn.reference import reference_of
from trainer.ui.numbers import score

STEPS = {f"{slug}-{number}": step for slug, lesson in LESSONS.items() for number, step in enumerate(lesson.steps, 1)}
CLEAR = 0.75


def of_kind(kind):
    return [name for name, step in STEPS.items() if isinstance(step, kind)]


@pytest.mark.parametrize("name", of_kind(Hand))
def test_the_solver_finds_each_hands_answer_clear(name):
    step = STEPS[name]
    position, answer = step.position, step.position.parse_placement(step.answer)
    ranked = solver.estimate(position).distinct
    misses = [each.board for each in ranked if not course.takes_the_point(step, each.board)]
    passed = [each.board for each in ranked[:8] if course.mark(step, str(each.board)).right]
    assert course.takes_the_point(step, answer)
    assert course.mark(step, step.answer).right
    assert not set(passed) & set(misses)
    boards = tuple(dict.fromkeys([answer, *passed, *misses[:2]]))
    result = solver.analyse(solver.SolveRequest(position, only=boards, rollouts=300))
    assert result.candidate_for(answer).loss < 0.25
    assert all(result.candidate_for(board).loss < CLEAR for board in passed)
    assert all(result.candidate_for(board).loss > CLEAR for board in misses[:2])


def players(step):
    return solver.score({"boards": [board for _, board in step.boards]})["players"]


def points(step):
    return score(players(step)[0]["total"])


def the_fouled_board(step):
    [caption] = [caption for (caption, _), player in zip(step.boards, players(step), strict=True) if player["fouled"]]
    return caption


def live_hearts(step):
    return str((deck(False) & ~step.position.seen & ONE_SUIT << SUIT_BITS * SUITS.index("h")).bit_count())


def the_better_set(step):
    first, second = course.figures_of(step)
    assert first.foul_rate > 0.5 > second.foul_rate
    return "A" if first.ev > second.ev + CLEAR else "B"


def the_largest_gain(step):
    first, second = course.figures_of(step)
    parts = dict(zip(step.options, ("row_points", "royalty_net", "fantasy_net"), strict=True))
    *_, runner_up, leader = sorted((getattr(first, key) - getattr(second, key), name) for name, key in parts.items())
    assert leader[0] > runner_up[0] + CLEAR
    return leader[1]


def the_livelier_card(step):
    thrown = dict(solver.estimate(step.position).read)
    (low, livelier), (high, _) = sorted((thrown[parse_cards(card).bit_length() - 1], card) for card in step.options)
    assert high > 2 * low
    return livelier


def test_the_lesson_on_discards_has_another_answer_without_the_read():
    step = STEPS["discards-2"]
    blind = solver.analyse(solver.SolveRequest(replace(step.position, reads=False), "quick"))
    assert not course.takes_the_point(step, blind.best.board)


WORKED_OUT = {
    "rows-3": the_fouled_board,
    "scoring-1": points,
    "scoring-3": points,
    "royalties-2": points,
    "outs-1": live_hearts,
    "reading-ev-1": the_better_set,
    "reading-ev-2": the_largest_gain,
    "discards-1": the_livelier_card,
}


@pytest.mark.parametrize("name", of_kind(Question))
def test_the_solver_gives_each_questions_answer(name):
    step = STEPS[name]
    assert WORKED_OUT[name](step) == step.answer
    assert [option for option in step.options if course.mark(step, option).right] == [step.answer]


def answer(client, slug, step, text):
    return client.post(f"/api/v1/lessons/{slug}/answers/", {"step": step, "answer": text}, "application/json")


def test_a_miss_gets_a_hint_and_a_foul_is_named(pages):
    marked = answer(pages(), "rows", 2, "Kd Kh 4c / 9s 9h 7s 6d 3c / Js Jh 8d 8c 2s").json()
    assert marked["right"] is False
    assert marked["text"].startswith("That set fouls.")
    assert answer(pages(), "rows", 2, "As / /").status_code == 400
    assert answer(pages(), "rows", 3, "C").json()["error"]["message"] == "The answer is one of A or B."
    assert answer(pages(), "rows", 4, "A").status_code == 404


def test_a_visitors_lessons_come_with_them_into_an_account(pages, free_user):
    visitor = pages()
    answer(visitor, "scoring", 3, "+6")
    answer(visitor, "rows", 3, "B")
    assert "/course/lessons/scoring/" in visitor.get("/course/").text.partition("Continue")[0]
    visitor.force_login(free_user)
    finished = [lesson["slug"] for lesson in pages(free_user).get("/api/v1/lessons/").json() if lesson["finished"]]
    assert finished == ["rows"]


def test_signing_up_keeps_the_course_and_does_not_ask_whether_one_is_new(pages, db):
    visitor = pages()
    answer(visitor, "rows", 3, "B")
    today = visitor.post(reverse("account_signup"), {"username": "ann", "password1": "queens up top 42"}, follow=True)
    assert "1 of 9 lessons finished" in today.text and "New to Open-Face?" not in today.text
    visitor.logout()
    assert list(FinishedLesson.objects.values_list("user__username", "slug")) == [("ann", "rows")]


def test_every_step_has_a_page_for_a_visitor(pages):
    for name, step in STEPS.items():
        slug, _, number = name.rpartition("-")
        assert step.prompt in pages().get(f"/course/lessons/{slug}/", {"step": number}).text
    assert pages().get("/course/lessons/rows/?step=0").status_code == 404


def test_a_new_player_starts_the_course_and_then_gets_clear_hands(pages, make_user, monkeypatch):
    new, old = make_user("free"), make_user("free")
    assert "New to Open-Face?" in pages(new).get("/").text
    assert pages(new).post("/course/new/", {"new": "yes"})["Location"] == "/course/lessons/rows/"
    pages(old).post("/course/new/", {"new": "no"})
    assert "Continue the course" in pages(new).get("/").text
    assert "/course/new/" not in pages(old).get("/").text
    assert [least(user) for user in (new, old) for least in daily.least_gaps] == [CLEAR, 0]
    monkeypatch.setattr(course, "CLEAR_FIRST", ((0, CLEAR), (1, 0.25)))
    assert course.least_gap(new) == 0.25


def test_the_chart_is_the_rooms_own(pages, api, pro_user):
    house = {"middle_trips": 0, "top_trips": 11, "scoop": 5, "fantasy_entry": [14, 15, 16, 16]}
    room = api(pro_user).post("/api/v1/rooms/", {"name": "Club", "format": "progressive", "house": house}).json()
    pages(pro_user).post("/rooms/choose/", {"room": room["id"]})
    shown = pages(pro_user).get("/rules/", {"part": 1, "format": "progressive"}).context
    assert shown["chart"][0] == ("trips", 0, 0)
    assert (shown["tops"][0][0], shown["tops"][1][0]) == (("66", 1), ("222", 11))
    assert [cards for _, cards, _ in shown["ladder"]] == [14, 15, 16, 16]
    assert "A foul loses 8" in pages(pro_user).get("/rules/").text
    assert "A foul loses 6" in pages(pro_user).get("/rules/", {"format": "progressive", "house": "{}"}).text
    assert "Omaha" in pages().get("/rules/", {"format": "taiwanese"}).text


def test_the_low_chart_and_the_rankings_agree_with_the_scorer():
    shown = reference_of(parse_rules("deuce", {"wheel": 8}))
    assert [pays for _, pays in shown["lows"]] == [1, 2, 4, 8]
    strengths = [high_strength(parse_cards(example)) for _, example in shown["rankings"]]
    assert strengths == sorted(set(strengths), reverse=True)


@pytest.mark.parametrize(
    ("position", "board", "says"),
    [
        (STEPS["rows-2"].position, "Kd Kh 4c / 9s 9h 7s 6d 3c / Js Jh 8d 8c 2s", "beats the middle"),
        (STEPS["rows-2"].position, STEPS["rows-2"].answer, ""),
        (STEPS["gambling-1"].position, STEPS["gambling-1"].answer, ""),
        (STEPS["gambling-2"].position, STEPS["gambling-1"].answer, "no live cards lift the middle"),
        ({"format": "deuce", "hand": "Ks 7d 5c 3h 2s"}, "/ Ks 2s / 7d 5c 3h", "ten-high or lower"),
        # Nothing can save this board, so there is nothing to ask.
        (
            {"hand": "2c 3d 4h", "board": "As Ah Kd / 9s 8h 7d 5c Jh / Ts Td 6c", "opponents": ["fantasy:14"]},
            "As Ah Kd / 9s 8h 7d 5c Jh / Ts Td 6c 2c 3d",
            "",
        ),
    ],
)
def test_only_a_certain_and_needless_foul_is_warned_of(api, position, board, says):
    fields = position if isinstance(position, dict) else position.to_json()
    warning = api().post("/api/v1/foul-check/", {"position": fields, "set": board}).json()["warning"]
    assert says in warning
    assert bool(warning) == bool(says)
