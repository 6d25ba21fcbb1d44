"""Choosing the hands of a library."""

import random
from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from solver import Result
from solver.game.cards import cards_of, deck, format_cards
from solver.game.formats import Format
from solver.game.openings import all_openings
from solver.game.position import Position
from solver.game.rules import Rules
from solver.game.suits import canonical_suits, relabel_cards
from solver.study.themes import themes_for, themes_of

SEATS: Final = ("both", "first", "button")
# Every third hand is on the button. Fewer than half, since a first-seat hand is one that players look up.
_BUTTON_EVERY = 3
# So many deals in a row without a new hand mean that a theme has few left.
_PATIENCE = 3_000


class Deal(NamedTuple):
    hand: str
    opponents: list[str]
    leader: str = ""  # on the button: the first player's cards, for the policy to set as the opponent's board

    def __str__(self) -> str:
        if self.leader:
            return f"{self.hand} after {self.leader}"
        return self.hand if self.opponents == ["//"] else f"{self.hand} vs {' vs '.join(self.opponents)}"

    def request(self, rules: Rules, *, effort: str, seed: int) -> dict[str, Any]:
        """The next thing to solve: the first player's set if that is still to do, else the opening."""
        game = {"format": rules.format.key, "house": rules.house()}
        if self.leader:
            return game | {"hand": self.leader, "effort": "instant", "top": 1}
        return game | {"hand": self.hand, "opponents": self.opponents, "effort": effort, "seed": seed}

    def after_leader(self, result: Result) -> "Deal":
        return Deal(self.hand, [str(result.best.board)])

    @classmethod
    def of(cls, position: Position) -> "Deal":
        written = position.to_json()
        return cls(written["hand"], written["opponents"])


def deal_openings(format: Format, *, seed: int, seat: str = "both", theme: str = "") -> Iterator[Deal]:
    """Different openings, as often as a shuffled deck deals them. It ends when new ones have become too rare.

    Until a seat has had every theme, every other hand of that seat is dealt to a theme it lacks,
    so that even a short list covers them all.
    """
    rng = random.Random(seed)
    cards = cards_of(deck(format.jokers))
    seen: set[tuple[int, int]] = set()
    lacking = {on_button: [] if theme else [each.key for each in themes_for(format)] for on_button in (False, True)}
    dealt = {False: 0, True: 0}
    while True:
        on_button = _on_button(format, seat, len(seen))
        wanted = lacking[on_button][-1] if lacking[on_button] and dealt[on_button] % 2 else theme
        for _ in range(_PATIENCE):
            hand = _draw(rng, cards, format.opening_cards)
            if wanted and wanted not in themes_of(hand, format):
                continue
            hand, leader = _canonical(hand, _draw(rng, cards, format.opening_cards, hand) if on_button else 0)
            if (hand, leader) not in seen:
                break
        else:
            return
        seen.add((hand, leader))
        dealt[on_button] += 1
        themes = themes_of(hand, format)
        lacking[on_button] = [key for key in lacking[on_button] if key not in themes]
        yield Deal(format_cards(hand), ["//"], format_cards(leader))


def every_opening(format: Format, *, theme: str = "") -> Iterator[Deal]:
    """Each opening of the first seat, up to suit."""
    for hand, _ in all_openings(format):
        if not theme or theme in themes_of(hand, format):
            yield Deal(format_cards(hand), ["//"])


def _on_button(format: Format, seat: str, index: int) -> bool:
    if format.is_taiwanese:
        return False
    return seat == "button" or (seat == "both" and index % _BUTTON_EVERY == _BUTTON_EVERY - 1)


def _draw(rng: random.Random, cards: list[int], count: int, taken: int = 0) -> int:
    """Built on random(), the one method whose sequence Python promises to keep."""
    hand = 0
    while hand.bit_count() < count:
        hand |= 1 << cards[int(rng.random() * len(cards))] & ~taken
    return hand


def _canonical(hand: int, leader: int) -> tuple[int, int]:
    suits = canonical_suits((hand, leader))
    return relabel_cards(hand, suits), relabel_cards(leader, suits)
