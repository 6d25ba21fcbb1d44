"""Cards and small boards as markup, which static/js/cards.js repeats.

A result shows hundreds of boards, so these are built here rather than by templates.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from solver.game.formats import DEFAULT_FORMAT, FORMATS

ROW_NAMES: Final = ("top", "middle", "bottom")
_RANK_WORDS = {"A": "Ace", "K": "King", "Q": "Queen", "J": "Jack", "T": "10"} | {rank: rank for rank in "23456789"}
_SUIT_WORDS = {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}
_WORDS = {rank + suit: f"{_RANK_WORDS[rank]} of {_SUIT_WORDS[suit]}" for rank in _RANK_WORDS for suit in _SUIT_WORDS}
_WORDS |= {"X1": "Joker 1", "X2": "Joker 2"}
_SLOT = mark_safe('<span class="slot"></span>')
_BACK = mark_safe('<span class="card back"></span>')


def cards_in(text: str) -> list[str]:
    """The cards of a hand or a board that the solver wrote."""
    return text.replace("/", " ").split()


def draw_cards(text: str | None, size: str = "md", new: str | None = "", dead: str = "") -> SafeString:
    marks = _marks(new, dead)
    faces = _join(_face(card, marks.get(card, ""), labelled=True) for card in cards_in(text or ""))
    return format_html('<span class="cards {}">{}</span>', size, faces)


def draw_board(
    text: str | None, format: str | None = None, new: str | None = "", size: str = "md", dead: str = ""
) -> SafeString:
    """Text without rows, such as "fantasy:14", is a board face down. `new` cards are ringed, and `dead` crossed out."""
    sizes = FORMATS.get(format or "", FORMATS[DEFAULT_FORMAT]).row_sizes
    text = text or "//"
    if "/" in text:
        marks = _marks(new, dead)
        cards = [row.split() for row in text.split("/")]
        label = ". ".join(f"{name}: {_in_words(row)}" for name, row in zip(ROW_NAMES, cards, strict=False))
        rows = [
            _join([*(_face(card, marks.get(card, "")) for card in row), *[_SLOT] * (slots - len(row))])
            for row, slots in zip(cards, sizes, strict=False)
        ]
    else:
        label, rows = "A hidden board", [_join([_BACK] * slots) for slots in sizes]
    body = _join(SafeString(f'<span class="mini-row">{row}</span>') for row in rows)
    return format_html('<span class="mini-board {}" role="img" aria-label="{}">{}</span>', size, label, body)


def _marks(new: str | None, dead: str) -> dict[str, str]:
    return dict.fromkeys(cards_in(new or ""), " new") | dict.fromkeys(cards_in(dead), " dead")


def _in_words(cards: list[str]) -> str:
    return ", ".join(_WORDS.get(card, card) for card in cards) or "empty"


def _join(pieces: Iterable[SafeString]) -> SafeString:
    return SafeString("".join(pieces))


@lru_cache(maxsize=512)
def _face(card: str, mark: str, labelled: bool = False) -> SafeString:
    if card not in _WORDS:
        return format_html("<span>{}</span>", card)
    kind = "joker" if card[0] == "X" else f"suit-{card[1]}"
    label = f' role="img" aria-label="{_WORDS[card]}"' if labelled else ""
    rank = "10" if card[0] == "T" else card[0]
    return SafeString(f'<span class="card {kind}{mark}" data-card="{card}"{label}>{rank}</span>')
