"""What the pricing page shows, worked out from the plans as the operator has them."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from solver.game.formats import FORMATS
from trainer.plans.models import Feature, Plan

ON_EVERY_PLAN = ("Starter Pineapple library", "Daily practice and progress", "Study sets from your coach")


def offer(plan: Plan, username: str) -> dict[str, Any]:
    """A checkout link may hold {username}, so that the shop can tell the operator who paid."""
    return {
        "plan": plan,
        "monthly_url": plan.monthly_checkout_url.replace("{username}", quote(username, safe="")),
        "yearly_url": plan.yearly_checkout_url.replace("{username}", quote(username, safe="")),
    }


def rows(plans: list[Plan]) -> Iterator[tuple[str, list[bool]]]:
    for label in ON_EVERY_PLAN:
        yield label, [True] * len(plans)
    for feature in Feature:
        yield feature.label, [plan.covers(feature) for plan in plans]
    for key, format in FORMATS.items():
        yield f"Solve {format.name}", [plan.covers(Feature.SOLVE, key) for plan in plans]
