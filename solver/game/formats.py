"""The seven formats, as data, and the variants that a room's deck and Fantasyland make of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

FANTASY_CARDS: Final = (13, 14, 15, 16, 17)
ENTRY_HANDS: Final = ("QQ", "KK", "AA", "trips")


@dataclass(frozen=True)
class Format:
    key: str
    name: str
    max_players: int = 3
    row_sizes: tuple[int, int, int] = (3, 5, 5)
    opening_cards: int = 5
    draw_cards: int = 3
    place_cards: int = 2
    jokers: bool = False
    low_middle: bool = False
    fantasy_entry: tuple[int, ...] = (14, 14, 14, 14)  # the cards for each of ENTRY_HANDS on top; 0 for none
    fantasy_stay: int | None = 14  # cards that a stay deals; None deals the same count again
    stay_on_middle_full_house: bool = False
    is_taiwanese: bool = False

    @cached_property
    def fantasy_counts(self) -> tuple[int, ...]:
        """Every number of cards that Fantasyland can deal."""
        counts = set(self.fantasy_entry) - {0}
        if self.low_middle:
            counts |= {cards + 1 for cards in counts}  # for the top and the wheel together
        if counts and self.fantasy_stay:
            counts.add(self.fantasy_stay)
        return tuple(sorted(counts))

    @cached_property
    def street_counts(self) -> tuple[int, ...]:
        """The cards on a board before the opening and after each street."""
        return (0, *range(self.opening_cards, sum(self.row_sizes) + 1, self.place_cards or 1))


_PROGRESSIVE = Format("progressive", "Progressive", fantasy_entry=(14, 15, 16, 17))
_ULTIMATE = replace(_PROGRESSIVE, key="ultimate", name="Ultimate Progressive", fantasy_stay=None)

FORMATS: Final = {
    game.key: game
    for game in (
        Format("pineapple", "Pineapple"),
        _PROGRESSIVE,
        _ULTIMATE,
        replace(_ULTIMATE, key="jokers", name="Ultimate Progressive with jokers", jokers=True),
        Format("deuce", "2-7 Pineapple", low_middle=True, fantasy_entry=(0, 14, 14, 14)),
        Format(
            "classic",
            "Classic",
            max_players=4,
            draw_cards=1,
            place_cards=1,
            fantasy_entry=(13, 13, 13, 13),
            fantasy_stay=13,
            stay_on_middle_full_house=True,
        ),
        Format(
            "taiwanese",
            "Taiwanese",
            max_players=6,
            row_sizes=(1, 2, 4),
            opening_cards=7,
            draw_cards=0,
            place_cards=0,
            fantasy_entry=(0, 0, 0, 0),
            is_taiwanese=True,
        ),
    )
}
DEFAULT_FORMAT: Final = "pineapple"


def variant(game: Format, jokers: bool, ladder: tuple[int, ...], stay: int | None) -> Format:
    """A format with a room's deck and Fantasyland. Equal games get the same key, however they were asked for."""
    if game.is_taiwanese:
        return game
    entries = replace(game, fantasy_entry=ladder, fantasy_stay=None).fantasy_counts
    stays_alike = {None, *entries} if len(entries) == 1 else {stay} if entries else {None, *FANTASY_CARDS}
    name = game.name
    if game.draw_cards > 1 and not game.low_middle:
        repeats = stay is None or entries == (stay,)
        plain = FORMATS["pineapple" if len(set(ladder)) == 1 else "ultimate" if repeats else "progressive"]
        game, name = FORMATS["jokers"] if jokers else plain, plain.name
    if stay in stays_alike:
        stay = game.fantasy_stay if game.fantasy_stay in stays_alike else min(stays_alike, key=bool)
    name += " with jokers" * jokers
    changed = replace(game, name=name, jokers=jokers, fantasy_entry=ladder, fantasy_stay=stay)
    seats = (52 + 2 * jokers) // max(changed.fantasy_counts, default=1)
    return replace(changed, max_players=min(game.max_players, seats))
