"""The course as a device stores it: each step's page, and the mark of every answer to it."""

import json
from functools import cache

from django.template.loader import render_to_string
from django.urls import reverse

from trainer.learn import course
from trainer.learn.lessons import LESSONS, Hand, Question
from trainer.learn.views.lessons import step_context
from trainer.offline.figures import key_of

UNLISTED = "With no connection only the best few settings can be checked, and this is not one of them."


@cache
def as_json() -> str:
    """By each step's address. Drawn without a request, so it holds nothing of any account."""
    steps = {
        f"{reverse('learn:lesson', args=[slug])}?step={number}": {
            "page": render_to_string("offline/lesson.html", step_context(slug, number)),
            "marks": _marks(step),
        }
        for slug, lesson in LESSONS.items()
        for number, step in enumerate(lesson.steps, 1)
    }
    return json.dumps(steps)


def _marks(step: Hand | Question) -> list[dict[str, object]]:
    """The last is for a Fantasyland setting that is not listed, as there are too many."""
    if isinstance(step, Question):
        answers = {option: option for option in step.options}
    else:
        answers = {key_of(each.board): str(each.board) for each in course.sets_of(step).candidates}
    earned_by: dict[course.Mark, list[str]] = {}
    for key, answer in answers.items():
        earned_by.setdefault(course.mark(step, answer), []).append(key)
    earned_by[course.Mark(False, f"{UNLISTED} {step.hint}")] = []
    return [vars(mark) | {"answer": step.answer, "for": keys} for mark, keys in earned_by.items()]
