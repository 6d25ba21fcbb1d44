"""`{% load drills %}`: a progress report's figures in the shapes that the shared charts take."""

import math
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils import dateformat

from solver.study.level import BANDS, USUAL_LOSSES
from trainer.ui.numbers import amount, count

register = template.Library()

FEWEST_FOR_STREET = 5  # with fewer, its figure is mostly borrowed from the other streets


@register.filter
def chart_points(chart: list[dict[str, Any]], figure: str = "loss") -> list[tuple[str, float]]:
    return [(dateformat.format(point["day"], "j M Y"), point[figure]) for point in chart]


@register.filter
def by_day(calendar: list[dict[str, Any]]) -> dict[date, int]:
    return {entry["day"]: entry["answers"] for entry in calendar}


@register.filter
def bands(level: dict[str, Any]) -> list[dict[str, Any]]:
    """The weakest first, each with whether the level's interval reaches it."""
    low, high = level["loss"] - level["ci95"], level["loss"] + level["ci95"]
    starts = [0, *(band.under for band in BANDS.values())]
    return [
        {
            "name": band.name,
            "span": f"over {start:g}" if math.isinf(band.under) else f"to {band.under:g}",
            "is_possible": start <= high and low < band.under,
        }
        for band, start in zip(BANDS.values(), starts, strict=False)
    ][::-1]


@register.filter
def possible_bands(level: dict[str, Any]) -> list[str]:
    return [band["name"] for band in bands(level) if band["is_possible"]]


@register.filter
def most_to_gain(level: dict[str, Any]) -> dict[str, Any]:
    """The costliest fault or, until one is named, street."""
    return next(iter(level["faults"]), None) or max(
        level["streets"], key=lambda street: (street["decisions"] > 0, street["loss"])
    )


@register.filter
def street_drill(street: int) -> str:
    return _drill_address("street", str(street))


@register.simple_tag
def street_rows(level: dict[str, Any], read_only: bool = False) -> list[dict[str, Any]]:
    return [
        {
            "label": street["title"],
            "value": street["loss"],
            "note": f"±{amount(street['ci95'])} · real money {amount(usual)}",
            "href": "" if read_only else street_drill(street["street"]),
        }
        for street, usual in zip(level["streets"], USUAL_LOSSES, strict=True)
        if street["decisions"] >= FEWEST_FOR_STREET
    ]


@register.simple_tag
def accuracy_rows(groups: list[dict[str, Any]], link_by: str = "", read_only: bool = False) -> list[dict[str, Any]]:
    """Weakest first. `link_by` names the Practice filter that drills a group."""
    return [
        {
            "label": group["label"],
            "value": group["accuracy"],
            "note": f"{amount(group['loss'])} lost · {count(group['decisions'])} hands",
            "href": "" if read_only else _drill_address(link_by, group["key"]),
        }
        for group in sorted(groups, key=lambda group: group["accuracy"])
    ]


def _drill_address(link_by: str, key: str) -> str:
    query = {link_by: key} if link_by and key else {}
    if link_by == "street" and not (key.isdecimal() and int(key)):
        query = {"kind": "fantasyland" if key == "fantasyland" else "opening"}
    elif link_by == "room" and key:
        query = {"room": key.removeprefix("room-")} if key.startswith("room-") else {"format": key}
    elif link_by == "facing_fantasy":
        query = {link_by: "yes" if key == "fantasy" else "no"}
    return f"{reverse('drills:practice')}?{urlencode(query)}" if query else ""
