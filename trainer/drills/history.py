"""A player's past answers: listed, and exported."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from solver.study.grading import MISSES
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.spreadsheet import csv_response
from trainer.drills import progress
from trainer.drills.models import Answer

EXPORT_BATCH = 500
_POSITION = ("format", "hand", "board", "dead", "opponents", "stack", "house")
_FIGURES = ("method", "ev", "ci95", "row_points", "royalty_net", "fantasy_net", "foul_rate", "fantasy_rate")


def answers_of(user: User, *, misses: bool = False, habit: str = "", topic: str = "") -> QuerySet[Answer]:
    answers = progress.leak_answers(user, habit, topic) if habit else Answer.objects.filter(user=user)
    return answers.filter(grade__in=MISSES) if misses else answers


def csv_download(user: User) -> StreamingHttpResponse:
    ratelimit.EXPORTS.check(user)
    return csv_response("setwise-history.csv", _csv_rows(user))


def json_download(user: User) -> StreamingHttpResponse:
    ratelimit.EXPORTS.check(user)
    headers = {"Content-Disposition": 'attachment; filename="setwise-history.json"'}
    return StreamingHttpResponse(_json_lines(user), content_type="application/json", headers=headers)


def _csv_rows(user: User) -> Iterator[list[Any]]:
    figures = [f"{side}_{name}" for side in ("your", "best") for name in ("set", *_FIGURES)]
    yield ["answered_at", "grade", "loss", "retry", "seconds", *_POSITION, *figures]
    for answer in _oldest_first(user):
        house = answer.request["house"]
        position = answer.request | {
            "opponents": "; ".join(answer.request["opponents"]),
            "house": json.dumps(house) if house else "",
        }
        yield [
            answer.created_at.astimezone(user.zone).isoformat(timespec="seconds"),
            answer.grade,
            answer.loss,
            "yes" if answer.is_retry else "no",
            answer.seconds,
            *(position[name] for name in _POSITION),
            *(candidate[name] for candidate in (answer.yours, answer.best) for name in ("board", *_FIGURES)),
        ]


def _json_lines(user: User) -> Iterator[str]:
    """One JSON document, a piece at a time."""
    yield '{"answers": ['
    for index, answer in enumerate(_oldest_first(user)):
        record = {
            "answered_at": answer.created_at.astimezone(user.zone).isoformat(timespec="seconds"),
            "grade": answer.grade,
            "loss": answer.loss,
            "is_retry": answer.is_retry,
            "seconds": answer.seconds,
            "position": answer.request,
            "yours": answer.yours,
            "best": answer.best,
        }
        yield f"{',' if index else ''}\n{json.dumps(record)}"
    yield "\n]}\n"


def _oldest_first(user: User) -> Iterator[Answer]:
    """In batches, so that a slow download keeps no cursor open."""
    last = 0
    while batch := list(Answer.objects.filter(user=user, id__gt=last).order_by("id")[:EXPORT_BATCH]):
        yield from batch
        last = batch[-1].pk
