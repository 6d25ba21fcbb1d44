"""A class at work, built through the services."""

import csv
import io
from datetime import timedelta

from django.utils import timezone

from solver.study.grading import MISSES
from tests.drills.helpers import board_for
from trainer.coaching import assignments, homework, selectors, sources, study_sets
from trainer.drills import answers, questions, sessions
from trainer.drills.models import Answer

# The library's openings, in other suits than it holds them in.
HANDS = ["Ad Ac Ks 7h 2d", "Kc Jd 9d 4d 2s", "8h 8c 5d 5s Qc"]
NOTES = ["Keep the aces together.", "Three diamonds are a start.", ""]


def in_days(days):
    return timezone.localdate() + timedelta(days=days)


def make_set(coach, name="Pairs and draws", hands=HANDS, notes=NOTES):
    study_set = study_sets.create(owner=coach, name=name)
    for hand, note in zip(hands, notes, strict=False):
        sources.add_opening(study_set=study_set, library="pineapple", hand=hand, note=note)
    return study_set


def assign(classroom, study_set, **terms):
    terms = {"due_on": in_days(3), "pass_mark": 0.5} | terms
    return assignments.assign(classroom=classroom, study_set=study_set, **terms)


def start(user, assignment, retry=False):
    return homework.start(homework=selectors.own_homework(user, assignment.pk), retry=retry)


def play(user, assignment, *ways, retry=False):
    """Answers one position for each way that `board_for` knows, and then stops."""
    drill = start(user, assignment, retry)
    given = [
        answers.submit(
            user=drill.user, drill=drill.pk, board=board_for(drill, way), number=questions.current(drill).number
        ).answer
        for way in ways
    ]
    sessions.finish(session=drill)
    return given


def play_set(user, assignment, *boards):
    """The same with given sets, for positions whose notes keep them in the coach's suits."""
    drill = start(user, assignment)
    given = [answers.submit(user=user, drill=drill.pk, board=board).answer for board in boards]
    sessions.finish(session=drill)
    return given


def cost(answer, loss, provisional=False):
    """Gives an answer a known cost, so that a test's figures do not rest on the engine's."""
    grade = MISSES[0] if loss >= 0.25 else "good"
    Answer.objects.filter(pk=answer.pk).update(loss=loss, grade=grade, provisional=provisional)


def play_losing(user, assignment, *losses, way=1, retry=False):
    """Like `play`: the best set for each 0, and another set, at that cost, for any other number."""
    given = play(user, assignment, *(way if loss else "best" for loss in losses), retry=retry)
    for answer, loss in zip(given, losses, strict=True):
        if loss:
            cost(answer, loss)
    return given


def call(client, method, path, body=None, status=200):
    reply = getattr(client, method)(f"/api/v1/{path}", body)
    assert reply.status_code == status, reply.content
    return reply.json() if reply.content else None


def listed(client, path):
    return call(client, "get", path)["results"]


def refusal(client, method, path, body=None, status=400):
    return call(client, method, path, body, status)["error"]


def csv_rows(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
