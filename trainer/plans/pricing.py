"""What the pricing page shows, worked out from the plans as the operator has them."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from solver.game.formats import FORMATS
from trainer.plans.models import Feature, Plan

MOST_HIGHLIGHTS = 5
ON_EVERY_PLAN = ("Starter Pineapple library", "Daily practice and progress", "Study sets from your coach")


def rows(plans: list[Plan]) -> Iterator[tuple[str, list[bool]]]:
    for label in ON_EVERY_PLAN:
        yield label, [True] * len(plans)
    for feature in Feature:
        yield feature.label, [plan.covers(feature) for plan in plans]
    for key, format in FORMATS.items():
        yield f"Solve {format.name}", [plan.covers(Feature.SOLVE, key) for plan in plans]


def offers(plans: list[Plan], username: str) -> Iterator[dict[str, Any]]:
    """Each plan with what it adds to the one before, and its checkout links."""
    table = list(rows(plans))
    # A checkout link may hold {username}, so that the shop can tell the operator who paid.
    buyer = quote(username, safe="")
    for index, plan in enumerate(plans):
        builds_on = index > 0 and all(cells[index] or not cells[index - 1] for _, cells in table)
        adds = [label for label, cells in table if cells[index] and not (builds_on and cells[index - 1])]
        yield {
            "plan": plan,
            "builds_on": plans[index - 1] if builds_on else None,
            "adds": adds[:MOST_HIGHLIGHTS],
            "monthly_url": plan.monthly_checkout_url.replace("{username}", buyer),
            "yearly_url": plan.yearly_checkout_url.replace("{username}", buyer),
        }
