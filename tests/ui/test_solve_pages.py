from dataclasses import replace

import pytest

from trainer.plans import ledger
from trainer.plans.access import access_for
from trainer.solves.further import further_request
from trainer.solves.models import Solve
from trainer.solves.worker import work_until_idle

OPENING = {"hand": "As Ah Kd 7c 2s", "effort": "quick"}
LAST_STREET = {
    "hand": "5h 3h 2h",
    "board": "Qs Qh / 9d 9c 8d 8c / As Ks Js 7s 4s",
    "opponent_1": "Kd Qd 2d / 6c 6d 7h 4c 3c / Ah Ac Th Tc 5c",
}


@pytest.fixture
def browser(pages, trial_user):
    return pages(trial_user)


def test_a_solve_shows_progress_and_then_its_result(browser, trial_user):
    waiting = browser.post("/solve/", OPENING, follow=True)
    url = Solve.objects.get().get_absolute_url()
    assert "In the queue" in waiting.text
    assert "No worker is ready" in browser.get(f"{url}progress/").text
    work_until_idle()
    assert browser.get(f"{url}progress/")["HX-Refresh"] == "true"
    assert 'data-method="rollouts"' in browser.get(url).text
    assert url in browser.get("/solves/").text
    assert access_for(trial_user).solves_left == 24


def test_every_field_reaches_the_request_and_comes_back_to_be_edited(pages, high_roller):
    browser = pages(high_roller)
    typed = {
        "format": "jokers",
        "hand": "k♥ joker 10d",
        "board": "Qs | Kc 7c | Ah 8h",
        "dead": "2c",
        "opponents": 2,
        "hidden_1": "15",
        "opponent_2": "Ad / 3s 3c / Jd Js",
        "stack": "50",
        "middle_trips": "0",
        "stay_on_middle_full_house": "yes",
        "fantasy_14": "9.25",
        "effort": "instant",
    }
    browser.post("/solve/", typed)
    solve = Solve.objects.get()
    assert solve.request["hand"] == "X1 Kh Td"
    assert solve.request["opponents"] == ["fantasy:15", "Ad / 3s 3c / Js Jd"]
    assert (solve.request["board"], solve.request["dead"], solve.request["stack"]) == ("Qs / Kc 7c / Ah 8h", "2c", 50)
    house = {"middle_trips": 0, "stay_on_middle_full_house": True, "fantasy_values": {"14": 9.25}}
    assert solve.request["house"] == house
    again = browser.get(f"/solve/?from={solve.pk}").context["form"].initial
    assert browser.post("/solve/", again | {"effort": "instant"}).url == solve.get_absolute_url()


@pytest.mark.parametrize(
    ("typed", "field", "named"),
    [
        ({"hand": ""}, "hand", "empty"),
        ({"hand": "As Ah Kd 7c 1x"}, "hand", "1x"),
        ({"hand": "As Ah Kd 7c X1"}, "hand", "joker"),
        ({"dead": "Kd"}, "dead", "Kd"),
        ({"board": "Qs Qh Qd Qc / /"}, "board", "top row"),
        ({"opponents": "3"}, "opponents", "Too many players"),
        ({"opponent_1": "//", "opponent_2": "Zz / /"}, "opponent_2", "Zz"),
        ({"opponent_1": "As / 3s 3c / Jd Js"}, "opponent_1", "As"),
        ({"stack": "0"}, "stack", "1"),
        ({"top_trips": "9" * 30}, "top_trips", "100"),
        ({"hand": "As " * 400}, "hand", "1000"),
    ],
)
def test_bad_input_is_named_at_its_field_kept_and_free(browser, trial_user, typed, field, named):
    reply = browser.post("/solve/", OPENING | typed)
    form = reply.context["form"]
    assert reply.status_code == 400
    assert named in form.errors[field][0]
    assert all(form[name].value() == value for name, value in typed.items())
    assert access_for(trial_user).solves_left == 25


@pytest.mark.parametrize("untrained", [{"stack": "20"}, {"middle_trips": "0"}, {}])
def test_play_under_rules_that_the_policy_never_saw_is_called_approximate(browser, untrained):
    url = browser.post("/solve/", OPENING | untrained).url
    work_until_idle()
    assert ("the play is approximate" in browser.get(url).text) == bool(untrained)


def test_a_format_outside_the_plan_is_refused_with_the_plan_that_has_it(browser):
    reply = browser.post("/solve/", OPENING | {"format": "deuce"})
    assert reply.status_code == 402
    assert "High Roller" in reply.text


def test_a_result_says_what_fantasyland_counts_as(browser):
    url = browser.post("/solve/", OPENING | {"effort": "instant", "fantasy_14": "7.5"}).url
    assert "counts as 7.5 for 14 cards" in browser.get(url).text


def test_the_26th_solve_is_refused_with_the_reason(browser, trial_user):
    ledger.spend(user=trial_user, reference="all", description="Everything", amount=25)
    reply = browser.post("/solve/", OPENING)
    assert reply.status_code == 402
    assert "used all 25 solves" in reply.text
    assert f'value="{OPENING["hand"]}"' in reply.text
    assert not Solve.objects.exists()


def test_cancelling_before_the_start_gives_the_solve_back(browser, trial_user):
    url = browser.post("/solve/", OPENING).url
    assert "given back to you" in browser.post(f"{url}cancel/", follow=True).text
    assert access_for(trial_user).solves_left == 25


def test_an_estimate_is_free_and_can_be_rolled_out(browser, trial_user):
    url = browser.post("/solve/", OPENING | {"effort": "instant"}).url
    assert access_for(trial_user).solves_left == 25
    assert browser.post(f"{url}further/").url == browser.post(f"{url}further/").url != url
    assert Solve.objects.latest("pk").effort == "standard"
    assert access_for(trial_user).solves_left == 24


def test_past_the_deepest_effort_the_leaders_get_more_rollouts(browser):
    browser.post("/solve/", OPENING)
    work_until_idle()
    solve = Solve.objects.get()
    deeper, best = further_request(replace(solve.asked, effort="deep"), solve.figures), solve.figures.best
    assert deeper.only[0] == best.board
    assert deeper.rollouts >= 4 * best.rollouts


def test_an_exact_answer_goes_no_further(browser):
    url = browser.post("/solve/", LAST_STREET).url
    work_until_idle()
    assert "Roll out" not in browser.get(url).text
    assert browser.post(f"{url}further/").status_code == 409


def test_one_ticked_set_is_compared_with_the_best(browser):
    url = browser.post("/solve/", OPENING | {"effort": "instant"}).url
    candidates = Solve.objects.get().figures.candidates
    assert browser.get(url, {"compare": str(candidates[9].board)}).context["pair"] == [candidates[0], candidates[9]]
    assert "Tick two sets" in browser.get(url, {"compare": "nonsense", "comparing": 1}).text


def test_a_link_fills_the_form(browser):
    form = browser.get("/solve/?format=classic&hand=As&opponent=//&opponent=fantasy:13&from=x").context["form"]
    assert form.initial == {"format": "classic", "hand": "As", "opponents": 2, "hidden_2": "13"}


def test_a_solve_is_its_owners_alone(browser, pages, outsider):
    url = browser.post("/solve/", OPENING).url
    calls = [("get", url), ("get", f"{url}progress/"), ("get", f"/solve/?from={Solve.objects.get().pk}")]
    calls += [("post", f"{url}cancel/"), ("post", f"{url}further/")]
    for client, status in ((pages(outsider), 404), (pages(), 302)):
        assert {getattr(client, method)(path).status_code for method, path in calls} == {status}
    assert Solve.objects.get().status == "queued"
