"""Reading cards and boards as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Final

from solver.game.board import ROW_NAMES, Board
from solver.game.cards import JOKER_CARDS, RANKS, SUIT_BITS, card_name, cards_of, format_cards
from solver.game.errors import IllegalInputError, MalformedInputError, counted, quoted
from solver.game.fields import read_text
from solver.game.formats import Format

MOST_CHARACTERS: Final = 1000

# Full-width forms only. NFKC would also let look-alikes such as the Kelvin sign pass for letters.
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x3000: ord(" ")}
_INVISIBLE = re.compile("[\ufe0e\ufe0f\ufeff\u200b-\u200f\u2060]")

_SUIT_OF = {sign: suit for suit, signs in enumerate(("c♣♧", "d♦♢", "h♥♡", "s♠♤")) for sign in signs}
_SUITS = "".join(_SUIT_OF)
_RANK = f"10|[{RANKS}]"
_FLAGS = re.IGNORECASE | re.ASCII
_CARD = re.compile(rf"(?P<rank>{_RANK})(?P<suit>[{_SUITS}])|(?:joker|jk|x)(?P<number>[12](?!0?[{_SUITS}]))?", _FLAGS)
_CARD_WITH_STREET = re.compile(rf"(?:{_CARD.pattern})[0-8]", _FLAGS)
_STREET_MARK = re.compile(rf"[{_SUITS}12]\ufe0f?[0-8]", _FLAGS)
_SUITLESS = re.compile(rf"(?:{_RANK})(?:{_RANK}|[xo]|$)", _FLAGS)
_LETTERS = re.compile(rf"[a-z0-9{_SUITS}]+", _FLAGS)
_DASHES = r"\-\u2010-\u2015\u2212"
_BETWEEN_CARDS = re.compile(rf"""(?:[\s,;.{_DASHES}\[\](){{}}"'`‘’“”«»•、。・「」【】]|\*\*)+""")
_CAPTION = re.compile(
    r"^[\s*`]*(?:(?:my |hero |starting )?(?:hand|cards|board)|hero|dead|discards?|рука|карты|доска|ハンド|手札|ボード)"
    r"(?: ?[#№]?[0-9]+)?[ *]*[:=]",
    re.IGNORECASE,
)

_ROW_LABELS = (
    "top|front|верх(?:н(?:ий|яя))?|топ|上段?|トップ|フロント",
    "mid(?:dle)?|середина|средн(?:ий|яя)|центр|мидл?|中[段央]?|ミドル",
    "bot(?:tom)?|back|низ|нижн(?:ий|яя)|бот(?:том)?|下段?|ボトム|バック",
)
_ROW_LETTERS = ("[tf]", "m", "b")
_ALONE = rf"(?<![^\W_])(?<![{_SUITS}])(?:{{}})(?![^\W_]|[{_SUITS}])"
_BETWEEN_ROWS = re.compile(r"[/|\\]")
# What else may part the rows of a board on one line, if it gives exactly three.
_LOOSELY_BETWEEN_ROWS = [re.compile(mark) for mark in (";", "[,、]", r"(?<=[\])])[\s,]*(?=[\[(])", f"[{_DASHES}]")]
_DISCARDS = re.compile(
    r"(?:[/|]\s*(?=[\[(][^/|:=]*[\])]\s*$)|(?:[/|]\s*)?(?P<label>discards?|dead|сброс|捨て札)\s*[:=]?)(?P<cards>[^/|:=]*)$",
    re.IGNORECASE,
)
_FANTASY = re.compile(r"\W*(?:fantasy(?:[ -]?land)?|fl|фантазия|ファンタジー(?:ランド)?)", re.IGNORECASE)
_CARD_COUNT = re.compile(r"[\W_]*([1-9][0-9]?)(?: ?(?:cards|карт|枚))?\W*", re.IGNORECASE)


def _label_pattern(letters: bool) -> re.Pattern[str]:
    """A group for each row. The label takes the punctuation around it, but no separator of rows."""
    rows = (
        f"((?:{words})(?: (?:row|hand|ряд|бокс|линия))?(?=(?:{_RANK})[{_SUITS}]|j[ok]|x|[^a-zа-я]|$)"
        + (f"|{_ALONE.format(letter)})" if letters else ")")
        for words, letter in zip(_ROW_LABELS, _ROW_LETTERS, strict=True)
    )
    return re.compile(rf"[*_#<>]{{0,3}}(?:{'|'.join(rows)})(?:[^\w/|\\]|_)*", re.IGNORECASE)


_WORD_LABEL, _ANY_LABEL = _label_pattern(letters=False), _label_pattern(letters=True)
# T is also a ten that lacks its suit, so letters are labels only where the text shows that they are.
_LETTERS_ARE_LABELS = re.compile(_ALONE.format("[mb]|[tf](?= *[:=])"), re.IGNORECASE)


def narrow(text: str) -> str:
    """Full-width characters as ASCII. Each keeps its place, so a message can quote what was typed."""
    return text if text.isascii() else text.translate(_NARROW)


def without_caption(text: str) -> str:
    """Drops a leading `Hand:` or the like."""
    caption = _CAPTION.match(narrow(text))
    return text[caption.end() :] if caption else text


def parse_cards(text: str, jokers: bool = False, field: str = "hand") -> int:
    """The mask of the cards in `text`."""
    return _cards_of_text(_clean(text, field), jokers, field)


@lru_cache(maxsize=4096)  # the sets of one result share a few dozen rows
def _cards_of_text(text: str, jokers: bool, field: str) -> int:
    if jokers:
        [text] = number_jokers([text])
    mask = 0
    for word in _split(_BETWEEN_CARDS, text):
        matches = _cards_in(narrow(word))
        for match in matches:
            card = _card_of(match, jokers, field)
            if mask >> card & 1:
                raise IllegalInputError("duplicate_card", f"{card_name(card)} appears twice in {field}.", field)
            mask |= 1 << card
        if (read := _end_of(matches)) < len(word):
            raise _not_a_card(word, read, field)
    return mask


def parse_board(text: str, format: Format, field: str = "board") -> Board:
    """Discards that follow the rows are checked and left out; `parse_discards` gives them."""
    return _board_and_discards(text, format, field)[0]


def parse_discards(text: str, format: Format, field: str = "board") -> int:
    """The cards after a board's rows, as in `Qs / Kc 7c 4c / Ah 8h 2h /[9s]`."""
    return _board_and_discards(text, format, field)[1]


def parse_streets(text: str, format: Format, field: str = "board") -> dict[int, int]:
    """By card, the street that follows it on a board, as in `Ks0 / 6s0 3h1 / 9d0`. `parse_board` checks the rest."""
    if not _STREET_MARK.search(narrow(text)):
        return {}
    rows = narrow(" ".join(_rows_and_discards(text, format, field)[:-1]))
    matches = (match for word in _split(_BETWEEN_CARDS, rows) for match in _cards_in(word))
    return {_card_of(match, format.jokers, field): int(match[0][-1]) for match in matches if match.re is not _CARD}


def parse_fantasy(text: str, field: str = "opponents") -> int:
    """The number of cards in `fantasy:14` or `fl14`, or 0 if the text names no Fantasyland hand."""
    plain = narrow(_clean(text, field))
    if not (named := _FANTASY.match(plain)):
        return 0
    if not (count := _CARD_COUNT.fullmatch(plain, named.end())):
        message = f"{quoted(text)} in {field} needs its number of cards, as in fantasy:14."
        raise MalformedInputError("invalid_board", message, field)
    return int(count[1])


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
    texts = [_INVISIBLE.sub("", text) for text in texts]
    found = [list(_jokers_in(text)) for text in texts]
    taken = {f"X{number}" for jokers in found for number, _, _ in jokers}
    free = [name for name in map(card_name, order) if name not in taken]
    named = []
    for text, jokers in zip(texts, found, strict=True):
        written, at = "", 0
        for number, start, end in jokers:
            if not number and not free:
                raise IllegalInputError("too_many_jokers", "There are only two jokers, X1 and X2.")
            if not number:
                street = text[end - 1] * text[end - 1].isdigit()
                written, at = f"{written}{text[at:start]}{free.pop(0)}{street} ", end
        named.append(written + text[at:])
    return named


def _jokers_in(text: str) -> Iterator[tuple[str | None, int, int]]:
    """Each one's number and span. The x of `Kx` or `next` is no joker."""
    plain = narrow(text[:MOST_CHARACTERS])
    if set(plain).isdisjoint("xXjJ"):
        return
    for word in _LETTERS.finditer(plain):
        label = _WORD_LABEL.match(word[0])
        start = word.start() + (label.end() if label else 0)
        for card in _cards_in(plain[start : word.end()]):
            if not card["rank"]:
                yield card["number"], start + card.start(), start + card.end()


def _cards_in(word: str) -> list[re.Match[str]]:
    """The cards that a word starts with. A digit is a street only if every card has one, as in `Ks0Kd2`."""
    plain = _run_of(_CARD, word)
    if _end_of(plain) == len(word):
        return plain
    with_streets = _run_of(_CARD_WITH_STREET, word)
    return with_streets if _end_of(with_streets) == len(word) else plain


def _run_of(pattern: re.Pattern[str], word: str) -> list[re.Match[str]]:
    matches: list[re.Match[str]] = []
    while match := pattern.match(word, _end_of(matches)):
        matches.append(match)
    return matches


def _end_of(matches: list[re.Match[str]]) -> int:
    return matches[-1].end() if matches else 0


def _clean(text: object, field: str) -> str:
    text = read_text(text, field)
    if len(text) > MOST_CHARACTERS:
        raise MalformedInputError("too_long", f"{field} is longer than {MOST_CHARACTERS:,} characters.", field)
    return without_caption(_INVISIBLE.sub("", text))


def _split(pattern: re.Pattern[str], text: str) -> list[str]:
    """Splits where the narrow form matches, and keeps the pieces as they were typed."""
    edges = [0, *(edge for match in pattern.finditer(narrow(text)) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _card_of(match: re.Match[str], jokers: bool, field: str) -> int:
    if match["rank"]:
        return SUIT_BITS * _SUIT_OF[match["suit"].lower()] + RANKS.index(match["rank"].upper().replace("10", "T"))
    if not jokers:
        message = f"{quoted(match[0])} in {field} is a joker, and this format has no jokers."
        raise IllegalInputError("joker_not_allowed", message, field)
    return JOKER_CARDS[int(match["number"] or 1) - 1]


def _not_a_card(word: str, at: int, field: str) -> MalformedInputError:
    rest = word[at:]
    if _SUITLESS.match(narrow(rest)):
        message = f"{quoted(word)} in {field} needs a suit for each card: write s, h, d or c after the rank, as in Ks."
        return MalformedInputError("invalid_card", message, field)
    message = (
        f"{quoted(rest)} in {field} is not a card"
        if at == 0
        else f"{quoted(rest)} of {quoted(word)} in {field} is not a card"
    )
    foreign = next((char for char in narrow(rest[:3]) if not char.isascii() and char not in _SUIT_OF), None)
    if foreign:
        hint = f"{quoted(foreign)} is the character {unicodedata.name(foreign, f'U+{ord(foreign):04X}').lower()}"
    else:
        hint = "write a rank and a suit, such as As, Td or 7c"
    return MalformedInputError("invalid_card", f"{message}: {hint}.", field)


def _rows_and_discards(text: str, format: Format, field: str) -> list[str]:
    text = _clean(text, field)
    if format.jokers:
        [text] = number_jokers([text])
    discarded = ""
    # A bracket after the second of two slashes holds the bottom row.
    if (tail := _DISCARDS.search(narrow(text))) and (tail["label"] or len(_split(_BETWEEN_ROWS, text)) != 3):
        text, discarded = text[: tail.start()], text[tail.start("cards") :]
    return [*split_rows(text, field), discarded]


def _board_and_discards(text: str, format: Format, field: str) -> tuple[Board, int]:
    *rows, discards = (parse_cards(cards, format.jokers, field) for cards in _rows_and_discards(text, format, field))
    require_distinct((field, cards) for cards in [*rows, discards])
    for name, row, size in zip(ROW_NAMES, rows, format.row_sizes, strict=True):
        if row.bit_count() > size:
            message = f"The {name} row in {field} has {row.bit_count()} cards ({format_cards(row)}); it holds {size}."
            raise IllegalInputError("row_overfull", message, field)
    return Board(*rows), discards


def row_labels(text: str) -> list[re.Match[str]]:
    """Each `top`, `M=` or the like in the narrow form of a board's text."""
    return list(_labels_of(text).finditer(narrow(text)))


def _labels_of(text: str) -> re.Pattern[str]:
    return _ANY_LABEL if _LETTERS_ARE_LABELS.search(narrow(text)) else _WORD_LABEL


def split_rows(text: str, field: str) -> list[str]:
    """The text of the top, the middle and the bottom, however they are parted or labelled."""
    if not text.strip():
        return ["", "", ""]
    rows = _split(_BETWEEN_ROWS, text)
    label = _labels_of(text)
    if label.search(narrow(text)):
        return _labelled_rows(rows, label, field)
    if len(rows) == 1:
        lines = text.splitlines()
        readings = [lines, text.strip().splitlines(), [line for line in lines if line.strip()], text.split("\n")]
        if len(readings[1]) == 1:
            readings += [_split(mark, text) for mark in _LOOSELY_BETWEEN_ROWS]
        rows = next((reading for reading in readings if len(reading) == len(ROW_NAMES)), readings[1])
    if len(rows) != len(ROW_NAMES):
        message = (
            f"{field} has {counted(len(rows), 'row')}; write three, as top / middle / bottom (a row may be empty)."
        )
        raise MalformedInputError("invalid_board", message, field)
    return rows


def _labelled_rows(pieces: list[str], label: re.Pattern[str], field: str) -> list[str]:
    """Labelled rows come in any order. Where only some of three rows have labels, the others go by their place."""
    rows: dict[int, str] = {}
    waiting = None  # a row whose label ended the last piece, as in `top | Qs`
    for place, piece in enumerate(pieces):
        before, *labelled = _split(label, piece)
        named = [(match.lastindex or 0) - 1 for match in label.finditer(narrow(piece))]
        found = list(zip(named, labelled, strict=True))
        if _BETWEEN_CARDS.sub("", narrow(before)):
            if len(pieces) == len(ROW_NAMES):
                found.append((place, before))
            elif waiting is not None:
                rows[waiting] = before
            else:
                message = f"{quoted(before.strip())} in {field} has no row label; label every row, or none."
                raise MalformedInputError("invalid_board", message, field)
        for row, cards in found:
            if row in rows:
                raise MalformedInputError("invalid_board", f"{field} gives the {ROW_NAMES[row]} row twice.", field)
            rows[row] = cards
        waiting = named[-1] if named and not labelled[-1] else None
    return [rows.get(row, "") for row in range(len(ROW_NAMES))]
