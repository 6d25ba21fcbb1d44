"""Nothing of a class is lost, or refused, without a word."""

import re

from tests.coaching.helpers import in_days, listed, play
from trainer.coaching import classes
from trainer.plans import services as plans


def test_the_header_of_an_invitation_leads_back_to_it(client, classroom):
    header = client.get(classroom.join_path).text.partition("</header>")[0]
    links = re.findall(r'href="([^"]*)">(?:Sign in|Start free)', header)
    assert len(links) == 2 and all(link.endswith(f"?next={classroom.join_path}") for link in links)


def test_the_header_elsewhere_has_nowhere_to_lead_back_to(client, db):
    header = client.get("/").text.partition("</header>")[0]
    assert re.findall(r'href="([^"]*)">(?:Sign in|Start free)', header) == ["/accounts/login/", "/accounts/signup/"]


def test_leaving_and_rejoining_keeps_an_overdue_assignment_late(api, clock, classroom, assignment, ann):
    clock.go(days=5)
    classes.leave(student=ann.enrolments.get())
    classes.join(user=ann, classroom=classroom)
    assert [(each["assignment"]["id"], each["late"]) for each in listed(api(ann), "homework/")] == [
        (assignment.pk, True)
    ]
    assert not assignment.left_homework.exists()


def test_unticking_a_student_who_has_answered_asks_first(client, coach, assignment, ann, bob):
    play(ann, assignment, "best")
    client.force_login(coach)
    terms = {
        "title": "T",
        "due_on": in_days(3),
        "pass_mark": 1,
        "audience": "some",
        "students": bob.enrolments.get().pk,
    }
    asked = client.post(f"/assignments/{assignment.pk}/settings/", terms)
    assert "This hides the work of ann" in asked.text and assignment.homework.count() == 2
    client.post(f"/assignments/{assignment.pk}/settings/", terms | {"hide_work": "on"})
    assert assignment.homework.get().student.user == bob


def test_two_students_of_one_name_are_told_apart(client, coach, assignment, enrol):
    (answer,) = play(enrol("bobby", name="bob"), assignment, "best")
    client.force_login(coach)
    assert ">bob<small>bobby</small>" in client.get(assignment.get_absolute_url()).text
    assert "To bob (bobby)" in client.get(f"/assigned-answers/{answer.pk}/").text


def test_after_the_plan_ends_pages_say_so_before_anything_is_typed(client, coach, classroom, assignment, ann):
    (answer,) = play(ann, assignment, "best")
    plans.end(user=coach)
    client.force_login(coach)
    commenting = client.get(f"/assigned-answers/{answer.pk}/").text
    assert "not part of your plan" in commenting and "<textarea" not in commenting
    for page in (f"/assignments/{assignment.pk}/settings/", f"/assignments/{assignment.pk}/notes/"):
        assert "not part of your plan" in (shown := client.get(page).text) and " disabled>" in shown
    assert "that needs a plan with coaching" in client.get(f"/classes/{classroom.pk}/students/").text
