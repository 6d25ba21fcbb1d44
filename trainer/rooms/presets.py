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
_FLAT_FIFTEEN = {"fantasy_entry": [15, 15, 15, 15], "fantasy_stay": 15}

PRESETS: Final = {
    preset.key: preset
    for preset in (
        *(Preset(key, FORMATS[key].name, summary, key) for key, summary in _FORMATS_IN_BRIEF.items()),
        *(
            Preset(
                f"pppoker-{key}",
                f"PPPoker {name}",
                "Without jokers, PPPoker deals trips no more cards than aces.",
                key,
                {"fantasy_entry": [14, 15, 16, 16]},
            )
            for key, name in (("ultimate", "Ultimate"), ("progressive", "Progressive"))
        ),
        *(
            Preset(
                f"{key}-jokers",
                f"{FORMATS[key].name} with jokers",
                "Two jokers in the deck, as on Pokerdom and KKPoker.",
                key,
                {"jokers": True},
            )
            for key in ("pineapple", "progressive")
        ),
        Preset("flat-15", "Pineapple, 15 cards", "Every Fantasyland deals 15.", "pineapple", _FLAT_FIFTEEN),
        Preset(
            "short-ladder",
            "Progressive, 13 to 15",
            "A shorter ladder, which starts at 13 cards.",
            "progressive",
            {"fantasy_entry": [13, 14, 15, 15]},
        ),
        Preset(
            "old-chart",
            "Classic, older chart",
            "The bottom pays less for quads and better.",
            "classic",
            {"bottom_royalties": [0, 2, 4, 6, 8, 10, 20]},
        ),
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
