from datetime import UTC, date, datetime, timedelta

import pytest

from tests.drills.helpers import answer_current, board_for
from tests.libraries.helpers import HANDS, make_library
from trainer.drills import daily, days, payloads, questions, reviews, sessions, spots
from trainer.drills.custom import Filters
from trainer.drills.models import Answer, PracticeDay, Review


def play(session, *hows):
    return [answer_current(session, how) for how in hows]


def shape(session):
    return list(session.questions.values_list("reason", flat=True))


@pytest.fixture
def player(pro_user, library, clock):
    daily.set_routine(user=pro_user, hands=5, library=None)
    return pro_user


def test_there_is_one_session_a_day_and_it_survives_a_reload(player, api, clock):
    client = api(player)
    assert client.get("/api/v1/today/").json()["drill"] is None
    started = client.post("/api/v1/today/").json()
    assert (started["total"], started["kind"]) == (5, "today")
    assert client.post("/api/v1/today/").json() == started
    clock.go(days=1)
    assert client.post("/api/v1/today/").json()["id"] != started["id"]


def test_the_default_is_twenty_hands(trial_user):
    assert daily.outlook(trial_user).hands == 20


def test_a_miss_returns_once_before_the_end(player):
    session = sessions.start_today(user=player)
    missed, *_ = play(session, "worst", "best", "best", "best", "best")
    back = questions.current(session)
    assert (back.spot_id, back.reason) == (missed.spot_id, "again")
    assert "missed this one earlier" in back.why
    assert answer_current(session, "worst").is_retry
    session.refresh_from_db()
    assert session.finished_at
    summary = payloads.summary_of(session)
    assert (summary["hands"], summary["misses"]) == (5, 1)
    assert summary["loss"] == pytest.approx(missed.loss / 5)


def test_a_finished_session_takes_no_more_answers_and_offers_its_misses(player, api):
    session, client = sessions.start_today(user=player), api(player)
    assert client.post(f"/api/v1/drills/{session.pk}/retry/").json()["error"]["code"] == "no_hands"
    missed = answer_current(session, "worst")
    board = board_for(session)
    assert client.post(f"/api/v1/drills/{session.pk}/finish/").json()["question"] is None
    assert client.post(f"/api/v1/drills/{session.pk}/answers/", {"board": board}).status_code == 409
    retry = player.drill_sessions.get(pk=client.post(f"/api/v1/drills/{session.pk}/retry/").json()["id"])
    assert [question.spot_id for question in retry.questions.all()] == [missed.spot_id]


def test_a_miss_is_back_tomorrow_and_a_retry_does_not_put_it_off(player, clock):
    session = sessions.start_today(user=player)
    missed, *_ = play(session, "worst", *["best"] * 5)
    today = days.today(player)
    waits = sorted((review.due - today).days for review in Review.objects.all())
    assert waits[0] == 1
    assert waits[1] > 7
    clock.go(days=1)
    first, second, *_ = sessions.start_today(user=player).questions.filter(reason="review")
    assert first.spot_id == missed.spot_id
    assert first.why == f"Back because you lost {missed.loss:.2f} points on it yesterday."
    assert second.why.startswith("You set it well yesterday")


@pytest.mark.parametrize(
    ("grade", "late", "rating"),
    [
        ("best", False, "Easy"),
        ("good", False, "Good"),
        ("best", True, "Hard"),
        ("inaccuracy", False, "Again"),
        ("mistake", True, "Again"),
        ("blunder", False, "Again"),
    ],
)
def test_the_rating_comes_from_the_grade(grade, late, rating):
    assert reviews.rating_of(Answer(grade=grade, late=late)).name == rating


def test_each_success_lengthens_the_wait_and_a_miss_cuts_it(player, clock):
    answer_current(sessions.start_today(user=player))
    waits = []
    for how in ("best", "best", "worst"):
        review = Review.objects.get()
        waits.append((review.due - days.today(player)).days)
        clock.go(days=waits[-1])
        answer_current(sessions.start_custom(user=player, filters=Filters(review=review.pk)), how)
    assert waits[0] < waits[1] < waits[2]
    assert (Review.objects.get().due - days.today(player)).days < waits[1]


def test_a_backlog_of_reviews_leaves_room_for_new_hands(player, library):
    own = make_library(owner=player, hands=HANDS["pineapple"][:4])
    for spot in spots.from_openings(own.openings.all()):
        reviews.add_to_reviews(user=player, spot=spot, origin=Review.Origin.TRAINER, loss=1.5)
    session = sessions.start_today(user=player)
    assert shape(session) == ["review"] * 3 + ["new"] * 2
    assert questions.current(session).why == "From a Trainer hand, where it cost you 1.50 points."


def test_days_and_streaks_follow_the_players_time_zone(make_user, library, clock):
    user = make_user("free", time_zone="Pacific/Auckland")
    for hour in (10, 12):  # 23:00 on the first, and 01:00 on the second
        clock.set(datetime(2030, 1, 1, hour, tzinfo=UTC))
        answer_current(sessions.start_today(user=user))
    assert sorted(user.practice_days.values_list("day", flat=True)) == [date(2030, 1, 1), date(2030, 1, 2)]
    assert days.streak(user) == 2


@pytest.mark.parametrize(
    ("days_back", "streak"), [([], 0), ([0], 1), ([1, 2], 2), ([0, 1, 3], 2), ([2, 3], 0), ([0, 2], 1)]
)
def test_a_streak_lasts_until_a_whole_day_is_missed(trial_user, days_back, streak):
    for back in days_back:
        PracticeDay.objects.create(user=trial_user, day=days.today(trial_user) - timedelta(days=back), answers=1)
    assert days.streak(trial_user) == streak


def test_new_hands_come_from_the_chosen_library_while_the_plan_allows_it(trial_user, library, api, clock):
    make_library("progressive", hands=HANDS["pineapple"][:1])
    client = api(trial_user)
    chosen = {"hands": 5, "library": "progressive"}
    assert client.put("/api/v1/today/settings/", chosen).json() == chosen
    assert client.post("/api/v1/today/").json()["question"]["format"] == "progressive"
    clock.go(days=20)
    assert client.post("/api/v1/today/").json()["question"]["format"] == "pineapple"
    assert client.put("/api/v1/today/settings/", chosen).status_code == 402
    assert client.put("/api/v1/today/settings/", {"hands": 101}).status_code == 400


def test_with_no_library_today_says_so(trial_user, api):
    assert "no library is loaded" in api(trial_user).post("/api/v1/today/").json()["error"]["message"]
