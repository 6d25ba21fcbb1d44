"""A finished hand, street by street, with its result split into luck and skill.

The hand's worth is followed from the deal to the showdown. It moves when cards fall, which is luck, and drops
when the player sets them worse than they might, which is skill. So head start + luck + skill is the result.
"""

from dataclasses import dataclass

from solver.game.showdown import clip
from trainer.drills import spots
from trainer.drills.models import Review
from trainer.drills.reviews import add_to_reviews
from trainer.tables.models import PLAYER, Decision, Hand


@dataclass(frozen=True)
class Street:
    decision: Decision
    luck: float  # what happened since the player's last set: their draw, and the bots' cards
    saved: bool  # it is among the player's reviews

    @property
    def skill(self) -> float:
        return -self.decision.loss


@dataclass(frozen=True)
class HandReview:
    hand: Hand
    streets: list[Street]
    head_start: float  # the value of the Fantasylands that earlier hands earned, net
    showdown_luck: float
    result: float  # with the value of the Fantasylands that this hand earned

    @property
    def luck(self) -> float:
        return sum(street.luck for street in self.streets) + self.showdown_luck

    @property
    def cost(self) -> float:
        return sum(street.decision.loss for street in self.streets)

    @property
    def skill(self) -> float:
        return -self.cost

    @property
    def fantasy_earned(self) -> float:
        """The part of the result that did not change hands."""
        return self.result - (self.hand.points or 0)

    @property
    def is_estimate(self) -> bool:
        return any(street.decision.is_estimate for street in self.streets)

    @property
    def progress(self) -> float:
        return sum(street.decision.rolled_out for street in self.streets) / len(self.streets)

    @property
    def misses(self) -> list[Street]:
        return [street for street in self.streets if street.decision.is_miss]

    @property
    def unsaved_misses(self) -> list[Street]:
        return [street for street in self.misses if not street.saved]


def review_of(hand: Hand) -> HandReview:
    assert hand.showdown is not None
    decisions = list(hand.decisions.all())
    reviews = Review.objects.filter(user=hand.table.owner_id, key__in=[decision.key for decision in decisions])
    saved = set(reviews.values_list("key", flat=True))
    worth = head_start = _head_start(hand)
    streets = []
    for decision in decisions:
        streets.append(Street(decision, decision.verdict.best.ev - worth, decision.key in saved))
        worth = decision.verdict.best.ev - decision.loss
    result = hand.showdown["players"][PLAYER]["total"]
    return HandReview(hand, streets, head_start, result - worth, result)


def save_mistakes(*, hand: Hand) -> int:
    """Makes each miss of the hand due in today's session, and says how many were new."""
    user = hand.table.owner
    misses = [street.decision for street in review_of(hand).unsaved_misses]
    made = spots.from_player(
        [(decision.position.with_rules(hand.table.rules), decision.analysis) for decision in misses], user=user
    )
    for decision, spot in zip(misses, made, strict=True):
        add_to_reviews(user=user, spot=spot, origin=Review.Origin.TRAINER, loss=decision.loss)
    return len(misses)


def _head_start(hand: Hand) -> float:
    own, *theirs = map(hand.rules.fantasy_value, hand.fantasy)
    return sum(clip(own - other, hand.table.stack) for other in theirs)
