"""Reading cards and boards as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Final

from solver.game.board import ROW_NAMES, Board
from solver.game.cards import JOKER_CARDS, JOKERS, RANKS, SUIT_BITS, card_name, cards_of, format_cards
from solver.game.errors import IllegalInputError, MalformedInputError, counted, quoted
from solver.game.fields import read_text
from solver.game.formats import Format

__all__ = ["MOST_CHARACTERS", "format_cards", "number_jokers", "parse_board", "parse_cards", "require_distinct"]

MOST_CHARACTERS: Final = 1000

_SUIT_OF = {sign: suit for suit, signs in enumerate(("c♣♧", "d♦♢", "h♥♡", "s♠♤")) for sign in signs}
_SUIT = f"[{''.join(_SUIT_OF)}]"
# ASCII matching keeps look-alikes such as the Kelvin sign from passing for letters.
_FLAGS = re.IGNORECASE | re.ASCII
_JOKER = re.compile(rf"(?:joker|jk|x)(?P<number>[12](?!0|{_SUIT}))?", _FLAGS)
_CARD = re.compile(rf"(?P<rank>10|[{RANKS}])(?P<suit>{_SUIT})|{_JOKER.pattern}", _FLAGS)
_INVISIBLE = re.compile("[\ufe0e\ufe0f\ufeff\u200b-\u200f\u2060]")
_BETWEEN_CARDS = re.compile(r"""[\s,;\-\u2010-\u2015\u2212\[\]()"'\u2018\u2019\u201c\u201d]+""")
_ROW_OF = {"top": 0, "front": 0, "middle": 1, "mid": 1, "bottom": 2, "bot": 2, "back": 2}
_LABEL = re.compile(rf"({'|'.join(_ROW_OF)}) *:", _FLAGS)
_BETWEEN_ROWS = re.compile("[/|]")


def parse_cards(text: str, jokers: bool = False, field: str = "hand") -> int:
    """The mask of the cards in `text`."""
    mask = 0
    [numbered] = number_jokers([_clean(text, field)]) if jokers else [_clean(text, field)]
    for word in _BETWEEN_CARDS.split(numbered):
        at = 0
        while at < len(word):
            match = _CARD.match(word, at)
            if not match:
                raise _not_a_card(word, at, field)
            card = _card_of(match, jokers, field)
            if mask >> card & 1:
                raise IllegalInputError("duplicate_card", f"{card_name(card)} appears twice in {field}.", field)
            mask |= 1 << card
            at = match.end()
    return mask


def parse_board(text: str, format: Format, field: str = "board") -> Board:
    text = _clean(text, field)
    if format.jokers:
        [text] = number_jokers([text])
    rows = [parse_cards(row, format.jokers, field) for row in _split_rows(text, field)]
    require_distinct((field, row) for row in rows)
    for name, row, size in zip(ROW_NAMES, rows, format.row_sizes, strict=True):
        if row.bit_count() > size:
            message = f"The {name} row in {field} has {row.bit_count()} cards ({format_cards(row)}); it holds {size}."
            raise IllegalInputError("row_overfull", message, field)
    return Board(*rows)


def require_distinct(places: Iterable[tuple[str, int]]) -> None:
    """Refuses a card that is in two of the (field, cards) places."""
    seen: list[tuple[str, int]] = []
    for field, cards in places:
        for earlier, others in seen:
            if cards & others:
                where = f"in {field}" if earlier == field else f"in {earlier} and in {field}"
                name = card_name(cards_of(cards & others)[0])
                raise IllegalInputError("duplicate_card", f"{name} appears twice: {where}.", field)
        seen.append((field, cards))


def number_jokers(texts: Sequence[str], order: Sequence[int] = JOKER_CARDS) -> list[str]:
    """Gives each plain `X` a number that none of the texts uses, so that two in different places do not clash."""
    taken = {f"X{match['number']}" for text in texts for match in _JOKER.finditer(text)}
    free = [name for name in map(card_name, order) if name not in taken]

    def numbered(match: re.Match[str]) -> str:
        return match[0] if match["number"] or not free else f"{free.pop(0)} "

    named = [_JOKER.sub(numbered, text) for text in texts]
    # A joker past the second stays unnumbered, and would otherwise be numbered afresh within its own text.
    if sum(len(_JOKER.findall(text)) for text in named) > JOKERS.bit_count() and _has_plain_joker(named):
        raise IllegalInputError("too_many_jokers", "There are only two jokers, X1 and X2.")
    return named


def _has_plain_joker(texts: Sequence[str]) -> bool:
    return any(not match["number"] for text in texts for match in _JOKER.finditer(text))


def _clean(text: object, field: str) -> str:
    text = read_text(text, field)
    if len(text) > MOST_CHARACTERS:
        raise MalformedInputError("too_long", f"{field} is longer than {MOST_CHARACTERS:,} characters.", field)
    return _INVISIBLE.sub("", text)


def _card_of(match: re.Match[str], jokers: bool, field: str) -> int:
    if match["rank"]:
        return SUIT_BITS * _SUIT_OF[match["suit"].lower()] + RANKS.index(match["rank"].upper().replace("10", "T"))
    if not jokers:
        message = f"{quoted(match[0])} in {field} is a joker, and this format has no jokers."
        raise IllegalInputError("joker_not_allowed", message, field)
    return JOKER_CARDS[int(match["number"] or 1) - 1]


def _not_a_card(word: str, at: int, field: str) -> MalformedInputError:
    rest = word[at:]
    message = (
        f"{quoted(rest)} in {field} is not a card"
        if at == 0
        else f"{quoted(rest)} of {quoted(word)} in {field} is not a card"
    )
    foreign = next((char for char in rest[:3] if not char.isascii() and char not in _SUIT_OF), None)
    if foreign:
        hint = f"{quoted(foreign)} is the character {unicodedata.name(foreign, f'U+{ord(foreign):04X}').lower()}"
    else:
        hint = "write a rank and a suit, such as As, Td or 7c"
    return MalformedInputError("invalid_card", f"{message}: {hint}.", field)


def _split_rows(text: str, field: str) -> list[str]:
    if not text.strip():
        return ["", "", ""]
    rows = _BETWEEN_ROWS.split(text)
    if _LABEL.search(text):
        return _labelled_rows(rows, field)
    if len(rows) == 1:
        lines = text.splitlines()
        readings = (lines, text.strip().splitlines(), [line for line in lines if line.strip()], text.split("\n"))
        rows = next((reading for reading in readings if len(reading) == len(ROW_NAMES)), readings[1])
    if len(rows) != len(ROW_NAMES):
        message = (
            f"{field} has {counted(len(rows), 'row')}; write three, as top / middle / bottom (a row may be empty)."
        )
        raise MalformedInputError("invalid_board", message, field)
    return rows


def _labelled_rows(pieces: list[str], field: str) -> list[str]:
    """Labelled rows come in any order. Where only some of three rows have labels, the others go by their place."""
    rows: dict[int, str] = {}
    for place, piece in enumerate(pieces):
        before, *labelled = _LABEL.split(piece)
        found = [(_ROW_OF[label.lower()], cards) for label, cards in zip(labelled[::2], labelled[1::2], strict=True)]
        if _BETWEEN_CARDS.sub("", before):
            if len(pieces) != len(ROW_NAMES):
                message = f"{quoted(before.strip())} in {field} has no row label; label every row, or none."
                raise MalformedInputError("invalid_board", message, field)
            found.append((place, before))
        for row, cards in found:
            if row in rows:
                raise MalformedInputError("invalid_board", f"{field} gives the {ROW_NAMES[row]} row twice.", field)
            rows[row] = cards
    return [rows.get(row, "") for row in range(len(ROW_NAMES))]
