"""Server time for grading, the Trainer, Today and progress, after a long history: `python -m benchmarks.drills`.

It runs in one process on a new SQLite database, or on the empty PostgreSQL database that DATABASE_URL names.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from benchmarks.scratch import empty_install

HANDS_A_DAY = 100
ANSWERS_A_POSITION = 4
REAL_ANSWERS = 60


def make_history(user: Any, size: int) -> None:
    """Copies of real answers, a hundred a day, with a review for every fourth."""
    from django.forms import model_to_dict
    from django.utils import timezone

    from tests.drills.helpers import answer_current
    from trainer.analysis import levels
    from trainer.drills import days, sessions
    from trainer.drills.filters import Filters
    from trainer.drills.models import Answer, DrillSession, PracticeDay, Question, Review

    drill = sessions.start_custom(user=user, filters=Filters(library="pineapple"))
    real = [answer_current(drill, random.choice(["best", "best", -1])) for _ in range(REAL_ANSWERS)]
    Answer.objects.filter(user=user).update(first_met=True)
    levels.record_of(user)  # gives them their menus
    real = list(Answer.objects.filter(pk__in=[answer.pk for answer in real]))
    own_fields = ["id", "question", "user", "spot", "day", "created_at", "key"]
    models = [model_to_dict(answer, exclude=own_fields) | {"spot_id": answer.spot_id} for answer in real]
    today = days.today(user)
    for back in range(size // HANDS_A_DAY, 0, -1):
        day, copies = today - timedelta(days=back), random.choices(models, k=HANDS_A_DAY)
        session = DrillSession.objects.create(user=user, kind="today", title="Today", day=day)
        asked = Question.objects.bulk_create(
            Question(session=session, number=number, spot_id=copy["spot_id"], suit_map=0, grade=copy["grade"])
            for number, copy in enumerate(copies, start=1)
        )
        when = {"day": day, "created_at": timezone.now() - timedelta(days=back)}
        Answer.objects.bulk_create(
            Answer(question=question, user=user, key=random.randbytes(32).hex(), **when, **copy)
            for question, copy in zip(asked, copies, strict=True)
        )
        Review.objects.bulk_create(
            Review(
                user=user,
                key=random.randbytes(32).hex(),
                spot_id=copy["spot_id"],
                due=today + timedelta(days=random.randint(-30, 90)),
                missed=bool(copy["fault"]),
                awaited=bool(copy["fault"]),
                last_loss=copy["loss"],
                last_day=day,
            )
            for copy in copies[::ANSWERS_A_POSITION]
        )
        loss = sum(copy["loss"] for copy in copies)
        PracticeDay.objects.create(user=user, day=day, answers=len(copies), decisions=len(copies), loss=loss)


def measure(name: str, prepare: Callable[[], Callable[[], Any]], repeats: int) -> None:
    """`prepare` is not timed, and returns the request that is. The first request only warms up."""
    times, cpu = [], []
    for _ in range(repeats + 1):
        request = prepare()
        started, cpu_started = time.perf_counter(), time.thread_time()
        status = request().status_code
        times.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.thread_time() - cpu_started))
        if status >= 400:
            raise SystemExit(f"{name} answered {status}.")
    median, slowest = statistics.median(times[1:]), max(times[1:])
    print(f"{name:<42}{median:>8.0f}{slowest:>9.0f}{statistics.median(cpu[1:]):>8.0f}", flush=True)


def run(size: int, repeats: int) -> None:
    from django.db import connection
    from django.test import Client

    from tests.drills.helpers import board_for
    from tests.tables.helpers import ranked_sets
    from trainer.drills import sessions
    from trainer.drills.filters import Filters
    from trainer.libraries.services import load_starter_libraries
    from trainer.ops.serving import warmed_application
    from trainer.plans.services import create_account
    from trainer.tables import services as tables

    warmed_application()
    load_starter_libraries()
    user = create_account(username="benchmark", plan="pro")
    make_history(user, size)
    client = Client(headers={"Host": "localhost"})
    client.force_login(user)

    def grading(how: str, **filters: Any) -> Callable[[], Callable[[], Any]]:
        # An endless drill is the slower kind, as it deals more hands while it grades.
        drill = sessions.start_custom(user=user, filters=Filters(**filters))

        def prepare() -> Callable[[], Any]:
            body = {"board": board_for(drill, how)}
            return lambda: client.post(f"/api/v1/drills/{drill.pk}/answers/?html=1", body, "application/json")

        return prepare

    def starting_today() -> Callable[[], Any]:
        user.drill_sessions.filter(pk=getattr(sessions.todays_session(user), "pk", 0)).delete()
        return lambda: client.post("/today/start/")

    table = tables.open_table(user=user, bots=2)

    def placing() -> Callable[[], Any]:
        hand, _ = tables.deal_next(table=table)
        body = {"board": ranked_sets(hand.deal.position.to_json())[0]}
        return lambda: client.post(f"/api/v1/tables/{table.pk}/placements/", body, "application/json")

    def page(path: str) -> Callable[[], Callable[[], Any]]:
        return lambda: lambda: client.get(path)

    print(f"{user.answers.count():,} answers and {user.reviews.count():,} reviews on {connection.display_name}")
    print(f"{'Milliseconds':<42}{'median':>8}{'slowest':>9}{'CPU':>8}")
    measure("Grade an opening", grading("best", library="pineapple"), repeats)
    measure("Grade a poor opening", grading("worst", library="pineapple"), repeats)
    measure("Grade a later street", grading("worst", kind="street"), repeats)
    measure("Grade a Fantasyland hand", grading("worst", kind="fantasyland"), repeats)
    measure("A Trainer set, with two bots' answers", placing, repeats)
    measure("Start the daily session", starting_today, repeats)
    for name, path in (("Today", "/"), ("Progress", "/progress/"), ("History", "/progress/history/")):
        measure(name, page(path), repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=20)
    arguments = parser.parse_args()
    with empty_install():
        run(arguments.answers, arguments.repeats)


if __name__ == "__main__":
    main()
