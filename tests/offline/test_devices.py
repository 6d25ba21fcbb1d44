from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

import solver
from tests.drills.helpers import answer_current
from tests.libraries.helpers import make_library
from trainer.accounts.models import Mail
from trainer.drills import daily, days, sessions
from trainer.drills.models import Answer, DrillSession
from trainer.offline import reminders


@pytest.fixture
def session(trial_user):
    daily.set_routine(user=trial_user, hands=5, library=make_library())
    return sessions.start_today(user=trial_user)


def post(client, path, **body):
    return client.post(f"/offline/{path}/", body, format="json")


def upload(client, user, drill, client_id):
    shown = {name: drill["hands"][0]["question"][name] for name in ("hand", "board", "opponents")}
    board = str(solver.estimate(solver.parse_request(shown).position).best.board)
    answer = {"client_id": client_id, "ticket": drill["ticket"], "place": 0, "again": False, "board": board}
    return post(client, "answers", account=str(user.pk), answers=[answer | {"answered_at": timezone.now()}])


def test_an_answer_counts_once_and_only_for_its_account(session, api, outsider):
    user, client = session.user, api(session.user)
    [drill] = post(client, "pack").json()["drills"]
    assert upload(api(outsider), user, drill, "a").status_code == 409
    assert "refused" in upload(api(outsider), outsider, drill, "a").json()[0]
    assert [upload(client, user, drill, name).json()[0]["stands"] for name in "aab"] == [True, True, False]
    assert Answer.objects.count() == 1


def test_homework_has_no_figures_and_is_graded_on_upload(session, api):
    user, client = session.user, api(session.user)
    sessions.start_list(user=user, title="Work", items=[sessions.Item(session.questions.first().spot, item=1)], tag="w")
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
