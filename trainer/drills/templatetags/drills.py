"""`{% load drills %}`: a progress report's figures in the shapes that the shared charts take."""

from datetime import date
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils import dateformat

from trainer.ui.numbers import amount, count

register = template.Library()


@register.filter
def chart_points(chart: list[dict[str, Any]], figure: str = "loss") -> list[tuple[str, float]]:
    return [(dateformat.format(point["day"], "j M"), point[figure]) for point in chart]


@register.filter
def by_day(calendar: list[dict[str, Any]]) -> dict[date, int]:
    return {entry["day"]: entry["answers"] for entry in calendar}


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
