"""Rooms to start from: each format, and the rules that clubs are known to use."""

from dataclasses import dataclass, field
from typing import Any, Final

from solver.game.formats import FORMATS
from trainer.rooms.models import Room

REMINDER: Final = "Clubs set their own rules, even within one app. Check a preset against your club’s own chart."


@dataclass(frozen=True)
class Preset:
    key: str
    name: str
    summary: str
    format: str
    house: dict[str, Any] = field(default_factory=dict)

    @property
    def room(self) -> Room:
        """Unsaved."""
        return Room(name=self.name, format=self.format, house=self.house)

    @property
    def is_format(self) -> bool:
        return self.key in FORMATS


_FORMATS_IN_BRIEF = {
    "ultimate": "QQ, KK, AA and trips on top earn 14, 15, 16 and 17 cards. A stay deals the same again.",
    "progressive": "QQ, KK, AA and trips on top earn 14, 15, 16 and 17 cards. A stay deals 14.",
    "pineapple": "QQ or better on top earns 14 cards, and so does a stay.",
    "jokers": "Ultimate Progressive, with two jokers in the deck.",
    "deuce": "The middle is a 2-7 low. KK on top or 7-5-4-3-2 earns 14 cards, and both earn 15.",
    "classic": "One card at a time, for up to four players. QQ or better on top earns 13 cards.",
    "taiwanese": "Seven cards set at once, and played on two boards.",
}

PRESETS: Final = {
    preset.key: preset
    for preset in (
        *(Preset(key, FORMATS[key].name, summary, key) for key, summary in _FORMATS_IN_BRIEF.items()),
        Preset("wheel-8", "2-7, wheel pays 8", "As most rooms pay 7-5-4-3-2.", "deuce", {"wheel": 8}),
        Preset(
            "full-house-stays",
            "Pineapple, full house stays",
            "Some rooms keep Classic’s third way to stay.",
            "pineapple",
            {"stay_on_middle_full_house": True},
        ),
    )
}
