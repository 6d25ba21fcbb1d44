"""Practice and Today, in any room and at any table."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from solver.dealing import Scene
from solver.game.rules import parse_rules
from solver.study.level import USUAL_LOSSES
from tests.drills.helpers import answer_current, board_for
from trainer.core import ratelimit
from trainer.drills import daily, mix, progress, sessions, whole_hand
from trainer.drills.filters import Filters
from trainer.drills.spots import solve_spots
from trainer.jobs.worker import work_until_idle
from trainer.rooms.services import create_room, edit_room

DRILLS = "/api/v1/drills/"
CLUB = {"name": "Friday", "format": "ultimate", "house": {"scoop": 2}, "players": 3, "stacks": [30, 50, 70]}


def spots_of(session):
    return [question.spot for question in session.questions.all()]


def test_a_drill_takes_players_and_house_rules_with_no_library(pro_user, api):
    asked = {"format": "classic", "players": 4, "house": {"middle_trips": 0}, "seat": "third", "street": 2, "size": 1}
    question = api(pro_user).post(DRILLS, asked).json()["question"]
    assert question["house"] == {"middle_trips": 0}
    assert [len(board.replace("/", "").split()) for board in question["opponents"]] == [6, 7, 7]


def test_a_drill_is_in_the_default_room_and_keeps_its_rules_when_the_room_is_edited(pro_user, api):
    room, client = create_room(user=pro_user, **CLUB), api(pro_user)
    drill = client.post(DRILLS, {"kind": "street", "facing_fantasy": True, "size": 1}).json()
    assert drill["title"] == "Later streets · Friday · 3 players · Facing Fantasyland"
    assert (drill["question"]["format"], drill["question"]["stacks"]) == ("ultimate", [30, 50, 70])
    edit_room(room=room, house={}, players=2)
    [again] = spots_of(sessions.start_again(user=pro_user, session=pro_user.drill_sessions.get()))
    assert (again.request["house"], again.players) == ({"scoop": 2}, 3)
    assert client.post(DRILLS, {"room": room.pk, "size": 1}).json()["question"]["stack"] == 30


def test_a_rooms_plan_is_that_of_its_format(free_user, api):
    client = api(free_user)
    locked, open_to_all = (
        create_room(user=free_user, **CLUB | {"name": key, "format": key}) for key in ("ultimate", "pineapple")
    )
    assert [client.post(DRILLS, {"room": room.pk, "size": 1}).status_code for room in (locked, open_to_all)] == [
        402,
        201,
    ]
    refusal = client.post(DRILLS, {"room": open_to_all.pk, "kind": "street"}).json()["error"]["message"]
    assert refusal.startswith("Drilling later streets is not part of the Free plan.")


def test_free_sees_the_locks_before_it_asks(free_user, pro_user, pages):
    assert [pages(user).get("/").text.count("Not in the Free plan") for user in (free_user, pro_user)] == [4, 0]


def test_any_set_of_a_solved_street_has_a_final_grade_at_once(pro_user):
    session = sessions.start_custom(user=pro_user, filters=Filters(street=3, seat="button"), size=1)
    work_until_idle()
    answer = answer_current(session, "worst")
    assert (answer.best["method"], answer.provisional) == ("rollouts", False)


def test_the_last_street_fills_a_session_though_most_of_its_deals_are_obvious(pro_user):
    session = sessions.start_custom(user=pro_user, filters=Filters(street=4, seat="button"), size=5)
    assert [spot.street for spot in spots_of(session)] == [4] * 5


def test_fantasyland_against_open_boards_is_exact_and_queues_nothing(pro_user):
    session = sessions.start_custom(user=pro_user, filters=Filters(kind="fantasyland", sees_boards=True), size=1)
    assert (answer_current(session).yours["method"], solve_spots.jobs().count()) == ("exact", 0)


def test_a_players_free_deals_are_bounded(pro_user, api, monkeypatch):
    monkeypatch.setattr(ratelimit, "STOCK_DEALS", replace(ratelimit.STOCK_DEALS, count=2))
    client = api(pro_user)
    assert client.post(DRILLS, {"street": 1, "size": 5}).json()["total"] == 2 == solve_spots.jobs().count()
    assert client.post(DRILLS, {"street": 2, "size": 5}).status_code == 429


@pytest.mark.parametrize(
    ("game", "streets"),
    [({"players": 3, "facing_fantasy": True}, 5), ({"format": "classic"}, 8), ({"format": "taiwanese"}, 1)],
)
def test_a_whole_hand_follows_the_players_own_sets_to_a_showdown(high_roller, api, pages, game, streets):
    client = api(high_roller)
    drill = client.post(DRILLS, {"kind": "hand"} | game).json()
    session, question, placed = high_roller.drill_sessions.get(), drill["question"], "//"
    while question:
        assert question["board"].split() == placed.split() or placed == "//"
        sent = {"board": board_for(session, "worst"), "number": question["number"]}
        graded, twice = (client.post(f"{DRILLS}{session.pk}/answers/", sent).json() for _ in range(2))
        assert twice["question"] == graded["question"]
        question, placed = graded["question"], graded["yours"]["board"]
    over = client.get(f"{DRILLS}{session.pk}/").json()
    assert (over["finished"], over["answered"]) == (True, over["total"])
    assert over["total"] == streets or game == {"format": "classic"}  # a card with one place to go is not asked
    assert sum(seat["points"] for seat in over["showdown"]) == 0
    assert "The showdown" in pages(high_roller).get(session.get_absolute_url()).text


def test_a_whole_hand_shows_no_showdown_until_it_is_over(pro_user):
    session = sessions.start_custom(user=pro_user, filters=Filters(kind="hand"))
    sessions.finish(session=session)
    assert whole_hand.showdown(session) is None


def test_frees_today_deals_pineapple_on_every_street_whatever_its_room(free_user, pages):
    create_room(user=free_user, **CLUB)
    dealt = spots_of(sessions.start_today(user=free_user))
    assert {(spot.format, spot.players, spot.kind == "fantasyland") for spot in dealt} == {("pineapple", 3, False)}
    streets = Counter(spot.street for spot in dealt)
    assert (len(dealt), streets[0] <= 10, {0, 1, 2, 3} <= set(streets)) == (20, True, True)
    assert {spot.facing_fantasy for spot in dealt} == {True, False}
    assert "Friday is not in the Free plan" in pages(free_user).get("/").text


def test_a_pinned_topic_holds_for_a_week_and_a_new_room_deals_the_rest_again(pro_user, api, clock):
    client = api(pro_user)
    daily.set_routine(user=pro_user, hands=5, library=None)
    assert client.put("/api/v1/today/topic/", {"topic": "street-8"}).status_code == 400
    assert client.put("/api/v1/today/topic/", {"topic": "street-2"}).json()["topic"] == "street-2"
    session = sessions.start_today(user=pro_user)
    answer_current(session, "favourite")
    create_room(user=pro_user, format="progressive")
    assert client.get("/api/v1/today/").json()["drill"]["total"] == 5
    assert [(spot.format, spot.street) for spot in spots_of(session)] == [("pineapple", 1), *[("progressive", 1)] * 4]
    for days_later, topic in ((6, "street-2"), (1, "")):
        clock.go(days=days_later)
        assert client.get("/api/v1/today/topic/").json()["topic"] == topic


def tries(count, **fields):
    blank = dict.fromkeys(progress.FirstTry._fields) | {"seat": "first", "players": 2, "facing_fantasy": False}
    return [progress.FirstTry(**blank | fields)] * count


def test_the_mix_moves_from_where_players_lose_to_where_this_one_does():
    def shares(scenes, trait):
        return Counter(getattr(scene, trait) for scene in mix.allot(scenes, 100, random.Random(1)).elements())

    usual = mix.every_table({Scene(parse_rules()): 1}, sets_fantasyland=False)
    assert shares(usual, "street")[0] in (32, 33)
    own = shares(mix.personalised(usual, [0.1, 0.1, 2.0, 0.1, 0.01], []), "street")
    assert own[2] > 55
    assert all(own[street] for street in range(4))
    history = tries(60, street=1, loss=0.1) + tries(60, street=1, loss=2.0, seat="button")
    own = shares(mix.personalised(usual, USUAL_LOSSES, history), "seat")
    assert own["button"] > 1.5 * shares(usual, "seat")["button"]


def test_progress_splits_by_street_seat_table_and_room(pro_user, monkeypatch):
    monkeypatch.setattr(progress, "FEWEST_FOR_GROUP", 2)
    room = create_room(user=pro_user, **CLUB)
    for filters in (Filters(street=1, seat="second"), Filters(format="pineapple", seat="first")):
        session = sessions.start_custom(user=pro_user, filters=filters, size=2)
        answer_current(session, "favourite")
        answer_current(session, "favourite")

    def labels(split):
        return {group["label"] for group in progress.report(pro_user)[split]}

    assert labels("streets") == {"Opening", "Street 2"}
    assert labels("seats") == {"First to act", "Second to act"}
    assert labels("tables") == {"2 players", "3 players"}
    assert labels("rooms") == {"Friday", "Pineapple"}
    edit_room(room=room, house={})
    assert labels("rooms") == {"Ultimate Progressive; A scoop adds 2", "Pineapple"}
