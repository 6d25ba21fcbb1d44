import csv

import pytest

import solver
from solver.game.suits import SAME_SUITS
from tests.drills.helpers import answer_current, board_for, saved_spot
from tests.libraries.helpers import HANDS, make_library
from trainer.analysis import store
from trainer.drills import answers, daily, questions, sessions, spots, stock
from trainer.drills.filters import Filters
from trainer.drills.models import Review, Spot
from trainer.drills.questions import Item
from trainer.jobs.worker import work_until_idle
from trainer.plans.access import access_for
from trainer.solves import services as solves

LAST_STREET = {
    "hand": "Qh 9c 2d",
    "board": "Qs 3c / Kc Kd 7c 4s / Ah 8h 6h 5h 3h",
    "opponents": ["Ad 4c 2c / 3s 3d 9s 9d Ts / Jd Js Jc 7s 7d"],
}
ONE_SCENE = {"size": 1, "kind": "street", "street": 2, "seat": "first"}


def start(user, size=100, **filters):
    """Openings come from the small starter library alone, and not from fresh deals."""
    if not filters.keys() & {"kind", "misses"}:
        filters["library"] = filters.pop("format", "pineapple")
    return sessions.start_custom(user=user, filters=Filters(**filters), size=size)


def ranks(session):
    return sorted(question.spot.request["hand"][::3] for question in session.questions.all())


def test_filters_choose_the_openings(trial_user, library):
    assert ranks(start(trial_user, theme="trips")) == ["AJ666"]
    assert ranks(start(trial_user, seat="button")) == ["QQ953"]
    assert ranks(start(trial_user, seat="first", theme="queens-plus")) == ["AAK72"]
    library.openings.update(gap=1)
    library.openings.filter(seat="button").update(gap=0.1)
    assert ranks(start(trial_user, closeness="close")) == ["QQ953"]
    assert start(trial_user, size=2).questions.count() == 2


def test_my_misses_are_the_hands_last_missed(trial_user, library, clock):
    session = start(trial_user)
    missed = answer_current(session, "worst")
    answer_current(session)
    clock.go(days=1)
    misses = start(trial_user, misses=True)
    assert [question.spot_id for question in misses.questions.all()] == [missed.spot_id]
    answer_current(misses)
    with pytest.raises(solver.InputError, match="no misses"):
        start(trial_user, misses=True)


def test_misses_have_one_count_which_falls_as_they_are_put_right(trial_user, library, api, pages):
    def counts():
        listed = client.get("/progress/history/?misses=1").context["page_obj"].paginator.count
        form = {"game": "format-ultimate", "kind": "street", "size": "10", "misses": "on"}
        dealt = client.post("/practice/start/", form, follow=True).context["state"]["total"]
        return {
            listed,
            dealt,
            client.get("/").context["miss_count"],
            api(trial_user).get("/api/v1/progress/").json()["misses"],
        }

    client, session = pages(trial_user), start(trial_user, size=3)
    for how in ("worst", "worst", "worst", "worst", "worst", "best"):  # each comes back once in the session
        answer_current(session, how)
    assert counts() == {2}
    put_right = answer_current(start(trial_user, misses=True))
    assert counts() == {1}
    assert not Review.objects.get(spot=put_right.spot).awaited


def test_a_librarys_closeness_filter_reaches_its_drill(trial_user, library, pages):
    library.openings.update(gap=0.5)
    library.openings.filter(seat="button").update(gap=1)
    client = pages(trial_user)
    query = client.get("/libraries/pineapple/?closeness=clear").context["drill_query"]
    form = client.get(f"/practice/?{query}").context["form"]
    client.post("/practice/start/", {name: form[name].value() for name in ("game", "kind", "closeness", "size")})
    assert ranks(trial_user.drill_sessions.get()) == ["QQ953"]


def test_the_library_page_can_filter_by_misses(trial_user, library, api):
    answer_current(start(trial_user, theme="trips"), "worst")
    listed = api(trial_user).get("/api/v1/libraries/pineapple/openings/?missed=true").json()["results"]
    assert [opening["hand"][::3] for opening in listed] == ["AJ666"]


def test_an_answer_after_the_clock_is_graded_and_marked(trial_user, library):
    session = sessions.start_custom(user=trial_user, filters=Filters("pineapple"), size=2, clock=10)
    given = [answer_current(session, seconds=seconds) for seconds in (9.9, 10.1)]
    assert [(answer.grade, answer.late) for answer in given] == [("best", False), ("best", True)]


@pytest.mark.parametrize(
    ("asked", "status", "words"),
    [
        ({"library": "nowhere"}, 404, "nothing at this address"),
        ({"library": ["pineapple"]}, 400, "library"),
        ({"libary": "pineapple"}, 400, "'libary' is not a field"),
        ({"theme": "aces"}, 400, "theme"),
        ({"size": 101}, 400, "100"),
        ({"clock": 601}, 400, "clock"),
        ({"library": "pineapple", "theme": "trips", "seat": "button"}, 400, "Loosen"),
        ({"library": "pineapple", "format": "classic"}, 400, "not Classic"),
        ({"players": 4}, 400, "seats 3 in Pineapple"),
        ({"players": 3, "seat": "third", "facing_fantasy": True}, 400, "no third seat"),
        ({"street": 5}, 400, "4 streets after the opening"),
        ({"theme": "jokers"}, 400, "Pineapple has no theme"),
        ({"house": {"scoop": -1}}, 400, "scoop"),
        ({"house": {"jokers": True}}, 402, "High Roller"),
        ({"room": 99}, 400, "not one of yours"),
        ({"library": "pineapple", "house": {"scoop": 0}}, 400, "other rules"),
        ({"format": "taiwanese", "kind": "street"}, 400, "no later streets"),
        ({"kind": "street", "theme": "pair"}, 400, "A theme describes openings"),
        ({"format": "jokers", "kind": "street"}, 402, "High Roller"),
    ],
)
def test_a_drill_that_cannot_start_says_why(trial_user, library, api, asked, status, words):
    reply = api(trial_user).post("/api/v1/drills/", asked)
    assert reply.status_code == status
    assert words in reply.json()["error"]["message"]
    assert not trial_user.drill_sessions.exists()


def test_free_drills_the_starter_library_and_nothing_paid(free_user, library, api):
    make_library("progressive", hands=HANDS["pineapple"][:1])
    asked = [{}, {"library": "progressive"}, {"kind": "street"}, {"kind": "fantasyland"}]
    assert [api(free_user).post("/api/v1/drills/", each).status_code for each in asked] == [201, 402, 402, 402]


def test_an_endless_drill_ends_when_the_plan_does(trial_user, clock):
    make_library("progressive", hands=HANDS["pineapple"][:1])
    session = start(trial_user, size=None, format="progressive")
    clock.go(days=20)
    answer_current(session)
    assert session.finished_at


@pytest.mark.parametrize(
    ("format", "kind"),
    [("pineapple", "street"), ("classic", "street"), ("pineapple", "fantasyland"), ("jokers", "street")],
)
def test_a_new_player_gets_later_streets_and_fantasyland_for_no_solve(high_roller, format, kind):
    session = start(high_roller, size=1, format=format, kind=kind)
    spot = questions.current(session).spot
    assert (spot.position.kind, spot.format) == (kind, format)
    work_until_idle()
    answer = answer_current(session)
    assert (answer.grade, answer.provisional) == ("best", False)
    assert access_for(high_roller).solves_used == 0


def test_a_close_answer_given_before_the_position_is_solved_is_graded_again(trial_user, close_calls):
    session = start(trial_user, size=1, kind="street", seat="first")
    answer = answer_current(session, "worst")
    assert (answer.provisional, answer.spot.seat) == (True, "first")
    work_until_idle()
    answer.refresh_from_db()
    assert not answer.provisional
    assert answer.yours["foul_rate"] is not None


def test_the_stock_is_shared_by_equal_rules_and_a_player_gets_what_they_have_not_seen(trial_user, pro_user):
    seen = answer_current(start(trial_user, house={"scoop": 2}, **ONE_SCENE), "worst").spot
    assert questions.current(start(pro_user, house={"scoop": 2, "wheel": 8}, **ONE_SCENE)).spot == seen
    assert questions.current(start(pro_user, **ONE_SCENE)).spot != seen
    assert questions.current(start(trial_user, house={"scoop": 2}, **ONE_SCENE)).spot != seen


def test_a_full_stock_repeats_rather_than_grows(trial_user, monkeypatch):
    monkeypatch.setattr(stock, "MOST_IN_STOCK", 1)
    answer_current(start(trial_user, **ONE_SCENE), "worst")
    assert "You saw this one" in questions.current(start(trial_user, **ONE_SCENE)).why
    assert Spot.objects.count() == 1


def test_any_fantasyland_setting_gets_a_grade(trial_user):
    spot = saved_spot(trial_user, {"hand": "As Ah Ad Ks Kh 9s 8s 7d 6c 5s 4h 3d 2c 2s"})
    work_until_idle()
    item = Item(spot, suits=SAME_SUITS)
    session = sessions.start_list(user=trial_user, title="Fantasyland", items=[item], tag="fantasy")
    answer = answers.submit(
        user=session.user, drill=session.pk, board="As Ah Ad / Ks Kh 9s 8s 7d / 6c 5s 4h 3d 2c"
    ).answer
    assert answer.grade == "blunder"
    work_until_idle()
    answer.refresh_from_db()
    assert (answer.grade, answer.yours["foul_rate"], answer.yours["discard"]) == ("blunder", 1, "2s")
    assert answer.stage == "fantasyland"


def test_taiwanese_is_drilled_from_its_library(high_roller, api):
    make_library("taiwanese", hands=HANDS["taiwanese"][:1])
    session = start(high_roller, format="taiwanese")
    url = f"/api/v1/drills/{session.pk}/answers/?html=1"
    graded = api(high_roller).post(url, {"board": board_for(session, 1)}).json()
    assert graded["yours"]["top_points"] is not None
    assert "Sweep" in graded["html"]["feedback"]
    [row] = csv.DictReader(
        api(high_roller).get("/api/v1/answers/export.csv").getvalue().decode("utf-8-sig").splitlines()
    )
    assert (float(row["your_top_points"]), row["over_time"]) == (graded["yours"]["top_points"], "no")


def test_a_saved_solve_is_due_today_and_graded_on_its_own_figures(trial_user, api):
    solve = solves.submit(user=trial_user, request=LAST_STREET)
    client = api(trial_user)
    work_until_idle()
    saved = [client.post("/api/v1/reviews/", {"solve": solve.pk}).json() for _ in range(2)]
    assert (Review.objects.count(), Spot.objects.count(), saved[0]) == (1, 1, saved[1])
    daily.set_routine(user=trial_user, hands=5, library=None)
    session = sessions.start_today(user=trial_user)
    assert questions.current(session).why == "You saved this hand to drill."
    answer = answer_current(session, 1)
    solve.refresh_from_db()
    assert (answer.loss, answer.yours["method"]) == (solve.result["candidates"][1]["loss"], "exact")
    assert answer.stage == "last"
    assert client.delete(f"/api/v1/reviews/{saved[0]['id']}/").status_code == 204
    assert client.get("/api/v1/reviews/").json()["count"] == 0


def test_a_solve_of_chosen_sets_is_solved_whole_before_it_names_a_best(trial_user):
    everything = solver.solve(LAST_STREET)["candidates"]
    partial = solver.analyse(LAST_STREET | {"only": [everything[-1]["board"]]})
    spot = saved_spot(trial_user, LAST_STREET, store.keep(partial))
    work_until_idle()
    spot.refresh_from_db()
    assert spots.figures(spot).best.ev == everything[0]["ev"]


def test_an_unfinished_solve_cannot_be_saved(trial_user, api):
    solve = solves.submit(user=trial_user, request={"hand": "As Ah Kd 7c 2s"})
    assert api(trial_user).post("/api/v1/reviews/", {"solve": solve.pk}).json()["error"]["code"] == "not_solved"


def test_an_unsolved_position_is_queued_once(trial_user):
    first, second = (saved_spot(trial_user, {"hand": "As Ah Kd 7c 2s"}) for _ in range(2))
    assert (first, spots.solve_spots.jobs().count()) == (second, 1)
    work_until_idle()
    again = saved_spot(trial_user, {"hand": "As Ah Kd 7c 2s"})
    assert (again, again.analysis.is_measured, spots.solve_spots.jobs().count()) == (first, True, 0)


@pytest.mark.parametrize("filters", [{"library": "pineapple"}, {"kind": "hand"}])
def test_a_seed_repeats_a_drill(make_user, library, seed_deals, filters):
    def dealt(seed):
        seed_deals(seed)
        return [question.hand for question in start(make_user("pro"), size=4, **filters).questions.all()]

    assert dealt(1) == dealt(1) != dealt(2)
