"""Addresses of openings. They name cards, not rows, so they hold for any suits and outlive a reload."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.urls import reverse

if TYPE_CHECKING:
    from trainer.libraries.models import Library


def opening_url(library: "Library", hand: str, opponents: Sequence[str] = (), view: str = "libraries:opening") -> str:
    path = reverse(view, args=[library.slug, hand.replace(" ", "")])
    if list(opponents) in ([], ["//"]):
        return path
    return f"{path}?{urlencode([('opponent', board.replace(' ', '')) for board in opponents], safe='/')}"
