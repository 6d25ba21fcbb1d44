"""Public links. One holds cards and figures only, and answering it queues no work."""

import hashlib
from collections.abc import Sequence
from typing import Final

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from solver.game.cards import format_cards
from solver.study.grading import Verdict
from solver.study.review import closer_request
from solver.study.why import Diagnosis
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.analysis import store
from trainer.board.figures import Figures
from trainer.board.models import Link, Step
from trainer.board.text import as_text
from trainer.core.errors import Refusal
from trainer.core.ratelimit import INSTANT_SOLVES, SHARED_VIEWS
from trainer.hands.models import Hand
from trainer.solves import refining

MOST_LINKS: Final = 1_000


class Gone(Refusal):
    status = 404


def links_of(user: User) -> QuerySet[Link]:
    return Link.objects.filter(owner=user).prefetch_related("steps__analysis")


def find(token: str) -> Link:
    link = Link.objects.filter(token=token, owner__is_active=True).prefetch_related("steps__analysis").first()
    if link is None:
        raise Gone("not_found", "This link has been revoked, or is mistyped. Ask whoever sent it for a new one.")
    return link


def share_position(*, user: User, figures: Figures) -> Link:
    step = Step(number=1, request=figures.position.to_json(), analysis=figures.kept())
    return _share(user, as_text(figures.position), [step])


def share_hand(*, hand: Hand) -> Link:
    """The player's decisions in turn."""
    decisions = list(hand.decisions.all())
    INSTANT_SOLVES.check(hand.owner, len(decisions))
    steps = [
        Step(
            number=number,
            request=decision.choice.position.to_json(),
            stand_ins=format_cards(decision.choice.stand_ins),
            played=str(decision.choice.board),
            analysis=decision.analysis or store.analysis_of(closer_request(decision.choice)),
        )
        for number, decision in enumerate(decisions, 1)
    ]
    return _share(hand.owner, f"hand {hand.pk}", steps, hand)


@transaction.atomic
def _share(user: User, subject: str, steps: Sequence[Step], hand: Hand | None = None) -> Link:
    """Sharing the same thing again gives the same link, with the newest figures."""
    lock_player(user.pk)
    digest = hashlib.sha256(subject.encode()).hexdigest()
    link, is_new = Link.objects.get_or_create(owner=user, subject=digest, defaults={"hand": hand})
    if is_new and Link.objects.filter(owner=user).count() > MOST_LINKS:
        raise Refusal("too_many_links", f"You have {MOST_LINKS:,} links, which is the most. Revoke some first.")
    link.steps.all().delete()
    for step in steps:
        step.link = link
    Step.objects.bulk_create(steps)
    return link


def revoke(*, link: Link) -> None:
    link.delete()


def step_of(link: Link, number: object) -> Step:
    step = next((each for each in link.steps.all() if str(each.number) == str(number)), None)
    if step is None:
        raise Refusal("no_such_step", "This link has no such street.", "step")
    return step


def answer(request: HttpRequest, step: Step, typed: str) -> tuple[Verdict, Diagnosis]:
    SHARED_VIEWS.check(request)
    choice = step.choice(typed)
    verdict = choice.verdict(refining.figures(step.analysis))
    return verdict, choice.diagnosis(verdict)


def as_played(step: Step) -> Verdict | None:
    return step.choice(step.played).verdict(refining.figures(step.analysis)) if step.played else None
