"""Server time for a coach's pages, with a full class: `python -m benchmarks.coaching`.

It runs in one process on a new SQLite database, or on the empty PostgreSQL database that DATABASE_URL names.
"""

import argparse
import random
from collections import defaultdict
from datetime import timedelta
from functools import partial
from typing import Any

from benchmarks.drills import measure
from benchmarks.scratch import empty_install

REAL_STUDENTS = 3


def assign(classroom: Any, size: int) -> Any:
    from django.utils import timezone

    from trainer.coaching import assignments, sources, study_sets

    study_set = study_sets.create(owner=classroom.coach, name=f"{size} openings")
    sources.add_from_library(study_set=study_set, library="pineapple", count=size)
    due_on = timezone.localdate() + timedelta(days=7)
    return assignments.assign(classroom=classroom, study_set=study_set, due_on=due_on, pass_mark=0.5)


def answer_all(assignment: Any) -> None:
    """A few students really do the drill. The others get copies of their tries, retries included."""
    from django.forms import model_to_dict

    from tests.drills.helpers import answer_current
    from trainer.coaching import homework
    from trainer.drills import questions
    from trainer.drills.models import Answer, DrillSession, Question

    given = list(assignment.homework.select_related("student__user"))
    tries_at = defaultdict(lambda: defaultdict(list))
    for mine in given[:REAL_STUDENTS]:
        drill = homework.start(homework=mine)
        while questions.current(drill):
            real = answer_current(drill, random.choice(["best", "best", "best", 1, -1]))
            copy = model_to_dict(real, exclude=["id", "question", "user", "spot"]) | {"spot_id": real.spot_id}
            tries_at[real.item][mine.pk].append(copy)
    for mine in given[REAL_STUDENTS:]:
        user = mine.student.user
        copies = [copy for tries in tries_at.values() for copy in random.choice(list(tries.values()))]
        session = DrillSession.objects.create(user=user, kind="list", tag=assignment.tag, day=copies[0]["day"])
        asked = Question.objects.bulk_create(
            Question(session=session, number=number, spot_id=copy["spot_id"], suit_map=0, grade=copy["grade"])
            for number, copy in enumerate(copies, start=1)
        )
        Answer.objects.bulk_create(
            Answer(question=question, user=user, **copy) for question, copy in zip(asked, copies, strict=True)
        )


def fetch(client: Any, path: str) -> Any:
    response = client.get(path)
    response.getvalue()  # a download is written as it is read
    return response


def run(students: int, sizes: list[int], repeats: int) -> None:
    from django.db import connection
    from django.test import Client

    from trainer.coaching import classes, selectors
    from trainer.libraries.services import load_starter_libraries
    from trainer.ops.serving import warmed_application
    from trainer.plans.services import create_account

    warmed_application()
    load_starter_libraries()
    coach = create_account(username="coach", plan="pro")
    classroom = classes.open_class(coach=coach, name="A full class")
    for number in range(students):
        classes.join(user=create_account(username=f"student{number}", plan="free"), classroom=classroom)
    client = Client(headers={"Host": "localhost"})
    client.force_login(coach)
    for size in sizes:
        assignment = assign(classroom, size)
        answer_all(assignment)
        answers, grid = selectors.answers_to(assignment).count(), assignment.get_absolute_url()
        print(f"\n{students} students, {assignment.size} positions, {answers:,} answers on {connection.display_name}")
        print(f"{'Milliseconds':<42}{'median':>8}{'slowest':>9}{'CPU':>8}")
        paths = {
            "The grid": grid,
            "The grid by API, 50 students": f"/api/v1{grid}grid/",
            "Wrong sets": f"{grid}wrong-sets/",
            "The class": classroom.get_absolute_url(),
            "Insight": f"{classroom.get_absolute_url()}insight/",
            "The grid as CSV": f"{grid}grid.csv",
        }
        for name, path in paths.items():
            measure(name, partial(partial, fetch, client, path), repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--positions", type=int, nargs="+", default=[20, 100])
    parser.add_argument("--repeats", type=int, default=10)
    arguments = parser.parse_args()
    with empty_install():
        run(arguments.students, arguments.positions, arguments.repeats)


if __name__ == "__main__":
    main()
