"""The plans that a new install starts with. After that they are the operator's to edit."""

from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps

from trainer.plans.models import FREE, HIGH_ROLLER, PRO, TRIAL, Feature

_CORE_FORMATS = ["pineapple", "progressive", "ultimate", "classic"]
_CORE_FEATURES = [feature for feature in Feature.values if feature != Feature.GENERATE]

DEFAULT_PLANS: list[dict[str, Any]] = [
    {"slug": FREE, "name": "Free", "summary": "Drill all you like, with a grade for every set.", "solves": 0},
    {
        "slug": TRIAL,
        "name": "Trial",
        "summary": "Every new account starts here, with no card to enter.",
        "solves": 25,
        "trial_days": 14,
        "formats": _CORE_FORMATS,
        "features": _CORE_FEATURES,
    },
    {
        "slug": PRO,
        "name": "Pro",
        "summary": "Solve the hands you play, and coach.",
        "solves": 1_000,
        "monthly_price": 49,
        "yearly_price": 490,
        "formats": _CORE_FORMATS,
        "features": _CORE_FEATURES,
    },
    {
        "slug": HIGH_ROLLER,
        "name": "High Roller",
        "summary": "Every format, and libraries of your own.",
        "solves": 10_000,
        "monthly_price": 99,
        "yearly_price": 990,
        "formats": [*_CORE_FORMATS, "deuce", "jokers", "taiwanese"],
        "features": Feature.values,
    },
]


def create_default_plans(using: str = "default", apps: Apps = installed_apps, **kwargs: Any) -> None:
    """Runs after each migration or flush, and fills only an empty table."""
    try:
        model = apps.get_model("plans", "Plan")
    except LookupError:  # migrated to before this app's tables
        return
    plans = model.objects.using(using)
    if not plans.exists():
        rows = [model(rank=10 * index, **fields) for index, fields in enumerate(DEFAULT_PLANS)]
        plans.bulk_create(rows, ignore_conflicts=True)
