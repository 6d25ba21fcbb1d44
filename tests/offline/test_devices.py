from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.core import signing
from django.utils import timezone

import solver
from solver.study.grading import judge
from tests.coaching.helpers import assign, call, csv_rows, make_set
from tests.drills.helpers import answer_current
from tests.libraries.helpers import make_library
from trainer.accounts.models import Mail
from trainer.coaching import classes
from trainer.drills import daily, days, sessions, spots
from trainer.drills.models import Answer, DrillSession, Spot
from trainer.drills.questions import Item
from trainer.offline import figures, reminders


@pytest.fixture
def session(trial_user):
    daily.set_routine(user=trial_user, hands=5, library=make_library())
    return sessions.start_today(user=trial_user)


def post(client, path, **body):
    return client.post(f"/offline/{path}/", body, format="json")


def waiting(drill, client_id, **more):
    """An answer to a stored drill's first hand, as a device keeps it."""
    shown = drill["hands"][0]["position"]
    board = str(solver.estimate(solver.parse_request(shown).position).best.board)
    kept = {"client_id": client_id, "ticket": drill["ticket"], "place": 0, "again": False, "board": board}
    return kept | {"position": shown, "answered_at": timezone.now()} | more


def send(client, user, *answers, **more):
    return post(client, "answers", account=str(user.pk), answers=answers, **more)


def upload(client, user, drill, client_id, **more):
    return send(client, user, waiting(drill, client_id, **more))


def as_released(user, answer):
    """As 1.1.0 kept it: no position, and no keys in its ticket."""
    signer = signing.Signer(salt=f"offline-ticket:{user.pk}")
    *head, hands = signer.unsign_object(answer["ticket"])
    ticket = signer.sign_object([*head, [hand[:5] for hand in hands]], compress=True)
    return {name: value for name, value in answer.items() if name != "position"} | {"ticket": ticket}


def is_same_hand(answer, drill):
    return answer.position.key() == solver.parse_request(drill["hands"][0]["position"]).position.key()


def test_an_answer_counts_once_and_only_for_its_account(session, api, outsider):
    user, client = session.user, api(session.user)
    [drill] = post(client, "pack").json()["drills"]
    assert upload(api(outsider), user, drill, "a").status_code == 409
    assert post(api(outsider), "figures", ticket=drill["ticket"], places=[0]).status_code == 400
    assert [upload(client, user, drill, name).json()[0]["stands"] for name in "aab"] == [True, True, False]
    assert Answer.objects.count() == 1


@pytest.mark.parametrize("is_released_format", [False, True])
def test_an_answer_counts_after_a_change_of_secret_key(session, api, settings, is_released_format):
    user, client = session.user, api(session.user)
    answer = waiting(post(client, "pack").json()["drills"][0], "a")
    answer = as_released(user, answer) if is_released_format else answer
    settings.SECRET_KEY = "another"
    assert send(client, user, answer).json()[0]["stands"]
    assert Answer.objects.get().question == session.questions.get(number=1)


def test_an_answer_counts_for_its_own_cards_after_a_restore_has_reused_its_ids(session, api):
    user, client = session.user, api(session.user)
    [drill] = post(client, "pack").json()["drills"]
    first, second = (question.spot for question in session.questions.all()[:2])
    answer, lost_id, drill_id = waiting(drill, "a"), first.pk, session.pk
    session.delete()
    first.delete()
    Spot.objects.filter(pk=second.pk).update(id=lost_id)
    newer = sessions.start_list(user=user, title="Newer", items=[Item(Spot.objects.get(pk=lost_id))], tag="")
    newer.questions.update(session=DrillSession.objects.create(pk=drill_id, user=user, kind="custom", day=newer.day))

    assert post(client, "figures", ticket=drill["ticket"], places=[0]).json() == []
    assert "no longer has that hand" in send(client, user, as_released(user, answer)).json()[0]["refused"]
    assert send(client, user, answer).json()[0]["stands"]
    counted = Answer.objects.get()
    assert is_same_hand(counted, drill) and counted.question.session.title == "Set offline"


@pytest.mark.parametrize("damage", [{"ticket": "x"}, {"ticket": ".eJw:x"}, {"place": 99}, {"position": {"hand": "As"}}])
def test_a_damaged_answer_is_refused_alone(session, api, damage):
    user, client = session.user, api(session.user)
    [drill] = post(client, "pack").json()["drills"]
    bad, good = send(client, user, waiting(drill, "a", **damage), waiting(drill, "b")).json()
    assert bad["refused"] and good["stands"]


def test_a_retry_and_an_early_end_are_uploaded(session, api):
    user, client = session.user, api(session.user)
    [drill] = post(client, "pack").json()["drills"]
    send(client, user, waiting(drill, "a"), waiting(drill, "b", retry=True), finished=[drill["ticket"]])
    assert list(Answer.objects.order_by("id").values_list("is_retry", "question__session__kind")) == [
        (False, "today"),
        (True, "retry"),
    ]
    assert not user.drill_sessions.filter(finished_at=None).exists()


def test_a_newcomer_gets_hands_for_today_and_no_session(trial_user, api):
    daily.set_routine(user=trial_user, hands=5, library=make_library())
    [drill] = post(api(trial_user), "pack").json()["drills"]
    assert (drill["day"], len(drill["hands"])) == (str(days.today(trial_user)), 5) and not DrillSession.objects.exists()
    upload(api(trial_user), trial_user, drill, "a")
    assert sessions.todays_session(trial_user).questions.count() == 5


@pytest.mark.parametrize("is_drill_lost", [False, True])
def test_homework_set_in_time_offline_is_not_late_and_its_coach_sees_both_times(
    session, api, pages, pro_user, monkeypatch, is_drill_lost
):
    user, classroom = session.user, classes.open_class(coach=pro_user, name="Tuesday")
    student, _ = classes.join(user=user, classroom=classroom)
    given = assign(classroom, make_set(pro_user, hands=["Ad Ac Ks 7h 2d"]))
    answer = waiting(post(api(user), "pack").json()["drills"][1], "a")
    if is_drill_lost:
        DrillSession.objects.filter(tag=given.tag).delete()
    later = given.due_at + timedelta(hours=9)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert send(api(user), user, answer).json()[0]["assigned"]

    [row] = call(api(pro_user), "get", f"assignments/{given.pk}/grid/")["results"]
    assert not row["late"] and row["finished_at"] < given.due_at.isoformat() < row["uploaded_at"]
    coach = pages(pro_user)
    assert "Uploaded late" in coach.get(given.get_absolute_url()).text
    assert (
        f"uploaded {later.day} {later:%b, %H:%M}" in coach.get(f"/assignments/{given.pk}/students/{student.pk}/").text
    )
    assert csv_rows(coach.get(f"/assignments/{given.pk}/grid.csv"))[1][-1] == f"{later:%Y-%m-%d %H:%M}"


def test_a_sheet_is_in_the_suits_of_each_showing(session):
    question = session.questions.first()
    for question.suit_map in (0, 7, 23):
        shown, sheet = spots.figures(question.spot).relabel(question.suits), figures.sheet(question)
        assert sheet["best"] == str(shown.best.board)
        losses = {figures.key_of(each.board): judge(shown, each.board, work=0).loss for each in shown.candidates}
        assert {key: each["loss"] for key, each in sheet["sets"].items()} == pytest.approx(losses)


def test_homework_has_no_figures_and_is_graded_on_upload(session, api):
    user, client = session.user, api(session.user)
    sessions.start_list(user=user, title="Work", items=[Item(session.questions.first().spot, item=1)], tag="w")
    today, work = post(client, "pack").json()["drills"]
    assert len(post(client, "figures", ticket=today["ticket"], places=[0]).json()[0]["sets"]) == 232
    assert work["hands"][0]["figures"] is None
    assert post(client, "figures", ticket=work["ticket"], places=[0]).json() == []
    assert upload(client, user, work, "a").json()[0]["result"]["grade"] == Answer.objects.get(item=1).grade


def test_a_day_ahead_becomes_that_days_session(session, api, monkeypatch):
    user, client = session.user, api(session.user)
    answer_current(session)
    _, ahead = post(client, "pack").json()["drills"]
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    answer = Answer.objects.get(pk=upload(client, user, ahead, "a").json()[0]["id"])
    assert answer.day == days.today(user) == session.day + timedelta(days=1)
    assert answer.question.session == DrillSession.objects.get(kind="today", day=answer.day)


def test_the_reminder_is_off_until_asked_for_and_goes_once(make_user, pages, settings):
    settings.MAIL_CONFIGURED = True
    user = make_user(email="ann@example.com")
    EmailAddress.objects.update_or_create(user=user, email=user.email, defaults={"verified": True})
    reminders.send_due()
    assert not Mail.objects.exists()
    assert "be reminded at 00:00" in pages(user).post("/today/reminder/", {"hour": 0}, follow=True).text
    reminders.send_due()
    reminders.send_due()
    assert Mail.objects.get().once == f"reminder:{days.today(user)}"


def test_the_manifests_icons_are_pictures(pages):
    icons = pages().get("/manifest.webmanifest").json()["icons"]
    assert {pages().get(icon["src"]).content[:4] for icon in icons} == {b"\x89PNG"}
