"""Public links. One holds cards and figures only, and answering it queues no work."""

import hashlib
from collections.abc import Sequence
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from solver.game.board import Board
from solver.game.position import Position
from solver.study.grading import Verdict
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.analysis.models import Analysis
from trainer.board.figures import Figures
from trainer.board.models import Link, Step
from trainer.board.text import as_text
from trainer.core.errors import Refusal
from trainer.core.ratelimit import SHARED_VIEWS
from trainer.solves import refining

MOST_LINKS: Final = 1_000


class Gone(Refusal):
    status = 404


class Shared(NamedTuple):
    position: Position
    analysis: Analysis
    played: Board | None = None


def links_of(user: User) -> QuerySet[Link]:
    return Link.objects.filter(owner=user).prefetch_related("steps__analysis")


def find(token: str) -> Link:
    link = Link.objects.filter(token=token, owner__is_active=True).prefetch_related("steps__analysis").first()
    if link is None:
        raise Gone("not_found", "This link has been revoked, or is mistyped. Ask whoever sent it for a new one.")
    return link


def share_position(*, user: User, figures: Figures) -> Link:
    return _share(user, as_text(figures.position), [Shared(figures.position, figures.kept())])


@transaction.atomic
def _share(user: User, subject: str, steps: Sequence[Shared], **fields: object) -> Link:
    """Sharing the same thing again gives the same link, with the newest figures."""
    lock_player(user.pk)
    digest = hashlib.sha256(subject.encode()).hexdigest()
    link, is_new = Link.objects.get_or_create(owner=user, subject=digest, defaults=fields)
    if is_new and Link.objects.filter(owner=user).count() > MOST_LINKS:
        raise Refusal("too_many_links", f"You have {MOST_LINKS:,} links, which is the most. Revoke some first.")
    link.steps.all().delete()
    Step.objects.bulk_create(
        Step(link=link, number=number, request=position.to_json(), analysis=analysis, played=str(played or ""))
        for number, (position, analysis, played) in enumerate(steps, 1)
    )
    return link


def revoke(*, link: Link) -> None:
    link.delete()


def step_of(link: Link, number: object) -> Step:
    step = next((each for each in link.steps.all() if str(each.number) == str(number)), None)
    if step is None:
        raise Refusal("no_such_step", "This link has no such street.", "step")
    return step


def verdict(request: HttpRequest, step: Step, board: Board) -> Verdict:
    SHARED_VIEWS.check(request)
    return refining.verdict(step.analysis, step.position, board)
