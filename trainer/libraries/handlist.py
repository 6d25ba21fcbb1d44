"""Lists of hands, as people type them or save them from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import solver
from solver.game.errors import InputError, counted
from solver.game.notation import narrow, parse_cards, without_caption
from solver.game.position import Position
from solver.game.rules import Rules
from solver.text import decode
from trainer.core import file_kinds
from trainer.core.errors import Refusal, TooLarge
from trainer.libraries.deals import Deal
from trainer.libraries.files import require_library_opening
from trainer.libraries.limits import MOST_HAND_LIST_BYTES, MOST_LISTED_ERRORS

MOST_LINES = 5_000
MOST_LINE_CHARACTERS = 100_000

_DELIMITERS = ",;\t|"
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FIRST_STREET = "(?:(?:t|r|street|round|turn)0)?"
_HAND_COLUMN = re.compile(
    rf"{_FIRST_STREET}(?:my|hero|player|starting|opening|first|initial|dealt)?(?:hands?|cards?|openings?)[0-9]?"
    r"|c[0-9]|hero|рук[аи]|карт[аы][0-9]?|ハンド|手札"
)
_OPPONENT_COLUMN = re.compile(
    rf"{_FIRST_STREET}(?:opp(?:onent)?|villain)s?(?:board)?|against|vs|соперник|оппонент|противник|相手"
)
_NOTE_COLUMN = re.compile(
    r"(?:coachs?|my)?(?:note|comment|remark)s?|заметк[аи]|комментарий|примечание|メモ|コメント|備考"
)
_CARD_SHAPE = re.compile(r"(?:10|[2-9tjqka])[cdhs♣♧♦♢♥♡♠♤]|\b(?:joker|jk|x)[12]?\b", re.IGNORECASE)
_RANKS_ALONE = re.compile(r"(?:(?:10|[2-9tjqkax])[ ,;\t]*){5,7}(?:[sdr]s|[sor])?", re.IGNORECASE)
_WORD = re.compile(r"""[^\s,;|/"'`*、\u2018\u2019\u201c\u201d]+""")
_ITEM_MARK = re.compile(r"""^[\s,;|"']*(?:#?[0-9]+(?:\.0+)?[.):]?|[*•-])(?=[\s,;|"'])""")
_VERSUS = re.compile(r"^(?:vs?|versus|against|opp(?:onent)?|villain|против)\b[.:]?", re.IGNORECASE)
_COMMENT = re.compile(r"""#(?![0-9"]| *[,;|\t])""")  # before the cards, # may number a hand or head a column
_HASH = re.compile("#")
_PADDING = " \t\u00a0,;|\"'`"


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    hand: list[int]
    opponent: list[int]
    note: list[int]


class _Entry(NamedTuple):
    line: int
    hand: str
    opponent: str
    note: str


@dataclass
class HandList:
    deals: list[Deal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # one for each deal: its comment, or its cell of a notes column
    repeats: int = 0  # lines that gave an earlier opening again, in any suits
    skipped: list[int] = field(default_factory=list)  # lines taken for titles

    def text(self) -> str:
        return "\n".join(map(str, self.deals))


def read_hand_file(content: bytes) -> str:
    if content.startswith(_WORKBOOK_MARKS):
        raise Refusal("invalid_hand_list", "This is a workbook. Save the sheet as CSV and use that.", "hands")
    return decode(content, field="hands")


def require_list_size(size: int) -> None:
    if size > MOST_HAND_LIST_BYTES:
        raise TooLarge("too_large", f"A hand list may be up to {MOST_HAND_LIST_BYTES / 1e6:g} MB.", "hands")


def read_hand_list(text: str, rules: Rules, *, most: int | None = None) -> HandList:
    """One opening to a line, with the opponent's board after it on the button.

    Raises a Refusal that lists the bad lines by number, so that a list is used whole or not at all. A player's list
    comes with `most`, and is held to the other limits too.
    """
    lines = re.split(r"\r\n|[\r\n\u0085\u2028]", text.lstrip("\ufeff").rstrip("\x1a"))
    if advice := file_kinds.advice_for(text, welcome=[file_kinds.LIBRARY_SHEET]):
        raise Refusal("invalid_hand_list", advice, "hands")
    if most:
        require_list_size(len(text.encode(errors="replace")))
        filled = [len(line) for line in lines if line.strip(_PADDING)]
        if len(filled) > MOST_LINES or max(filled, default=0) > MOST_LINE_CHARACTERS:
            message = f"A hand list may have up to {MOST_LINES:,} lines, of {MOST_LINE_CHARACTERS:,} characters each."
            raise TooLarge("too_large", message, "hands")
    found = HandList()
    seen: set[Position] = set()
    already_read: set[tuple[str, str]] = set()
    faults: list[tuple[int, str]] = []
    for number, hand, opponent, note in _entries(lines, rules, found.skipped):
        if (hand, opponent) in already_read:
            found.repeats += 1
            continue
        try:
            position = _position(hand, opponent, rules)
        except InputError as error:
            faults.append((number, error.message))
            if len(faults) > MOST_LISTED_ERRORS:
                break
            continue
        already_read.add((hand, opponent))
        canonical = position.canonical()[0]
        if canonical in seen:
            found.repeats += 1
            continue
        seen.add(canonical)
        written = position.to_json()
        found.deals.append(Deal(written["hand"], written["opponents"]))
        found.notes.append(note.strip())
        if most and len(found.deals) > most:
            raise Refusal("too_many_hands", f"A list may have up to {most:,} different hands.", "hands")
    if faults:
        raise _bad_lines(faults)
    if not found.deals:
        example = "As Ah Kd 7c 2s 9d 4h"[: 3 * rules.format.opening_cards - 1]
        raise Refusal("invalid_hand_list", f"The list has no hands. Write one to a line, such as {example}.", "hands")
    return found


def _entries(lines: list[str], rules: Rules, skipped: list[int]) -> Iterator[_Entry]:
    """One for each line that should hold a hand."""
    written = [(index, text) for index, line in enumerate(lines) if line.strip(_PADDING) and (text := _content(line))]
    first = next((at for at, (_, line) in enumerate(written) if _looks_like_a_hand(line)), len(written))
    # A title may read like a header, so the header is the last such line before the first hand.
    header_at = next((at for at in reversed(range(first)) if _read_header(written[at][1])), None)
    header = None if header_at is None else _read_header(written[header_at][1])
    skipped += [index + 1 for index, _ in written[: first if header_at is None else header_at]]
    if header and len(header.names) > 1:
        yield from _table_entries(lines, written[header_at or 0][0] + 1, header, rules)
        return
    for index, line in written[first if header_at is None else header_at + 1 :]:
        if not _read_header(line):
            hand, opponent = _split_line(_without_notes(line, rules), rules)
            yield _Entry(index + 1, hand, opponent, _split_comment(lines[index])[1])


def _split_comment(line: str) -> tuple[str, str]:
    if "#" not in (plain := narrow(line)):
        return line, ""
    card = _CARD_SHAPE.search(plain) if _looks_like_a_hand(plain) else None
    starts = [found.start() for found in (_COMMENT.search(plain), card and _HASH.search(plain, card.end())) if found]
    if not starts:
        return line, ""
    before, after = line[: min(starts)], line[min(starts) + 1 :].rstrip(",;\t ")  # a spreadsheet's empty cells
    return before, after.removesuffix('"').replace('""', '"') if before.count('"') % 2 else after


def _content(line: str) -> str:
    """A line without its comment, or nothing if it is blank, a rule or Excel's note of its separator."""
    line = narrow(_split_comment(line)[0])
    return line if any(map(str.isalnum, line)) and not line.strip(_PADDING).lower().startswith("sep=") else ""


def _without_notes(line: str, rules: Rules) -> str:
    """Drops the cells that hold no card, such as a date or a remark, if the others hold a whole hand."""
    cells = [cell for cell in re.split("[,;\t]", narrow(line)) if not any(map(str.isalnum, cell)) or _holds_cards(cell)]
    kept = ",".join(cells)
    return kept if len(_CARD_SHAPE.findall(kept)) >= rules.format.opening_cards else line


def _holds_cards(cell: str) -> bool:
    cell = narrow(cell)
    return bool(_CARD_SHAPE.search(cell)) and (
        _looks_like_a_hand(cell) or any(map(_CARD_SHAPE.fullmatch, _WORD.findall(cell)))
    )


def _table_entries(lines: list[str], start: int, header: _Header, rules: Rules) -> Iterator[_Entry]:
    """Rows under a header, which names the columns to read; others, such as dates, are left alone."""
    reader = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=header.delimiter, skipinitialspace=True)
    read = 0
    try:
        for cells in reader:
            number, read = start + read + 1, reader.line_num
            written = "".join(cells).strip()
            if not any(map(str.isalnum, written)) or _COMMENT.match(written) or _names(cells) == header.names:
                continue
            if sum(line.count('"') for line in lines[number - 1 : start + read]) % 2 and start + read > number:
                raise _bad_lines([(number, "A quotation mark opens here and never closes.")])
            hand, opponent, note = (
                " ".join(cells[column] for column in columns if column < len(cells))
                for columns in (header.hand, header.opponent, header.note)
            )
            if any(map(_holds_cards, cells[len(header.names) :])):  # cards that were split like the columns
                hand, opponent = _without_notes(",".join(cells), rules), ""
                note = note and ",".join(cell for cell in cells[header.note[0] :] if not _holds_cards(cell)).strip(",")
            if not opponent.strip():
                hand, opponent = _split_line(hand, rules)
            yield _Entry(number, hand, opponent, note)
    except csv.Error as error:
        raise _bad_lines([(start + read + 1, f"This is not a row of CSV ({error}).")]) from None


def _read_header(line: str) -> _Header | None:
    if len(line) > 2_000 or _looks_like_a_hand(line):
        return None
    headers = []
    for delimiter in _DELIMITERS:
        names = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        hand, opponent, note = (
            [column for column, name in enumerate(names) if pattern.fullmatch(name)]
            for pattern in (_HAND_COLUMN, _OPPONENT_COLUMN, _NOTE_COLUMN)
        )
        if hand:
            headers.append(_Header(delimiter, names, hand, opponent[:1], note[:1]))
    return max(headers, key=lambda header: len(header.names), default=None)


def _names(cells: list[str]) -> list[str]:
    names = [re.sub(r"\([^()]*\)|[\W_]", "", narrow(cell).lower()) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _looks_like_a_hand(line: str) -> bool:
    """Generous, so that a mistyped first hand is reported and not taken for a title."""
    line = narrow(line)
    cards = _CARD_SHAPE.findall(line)
    if len(cards) < 2 and any(_RANKS_ALONE.fullmatch(text.strip(_PADDING)) for text in (line, _unmarked(line))):
        return True
    letters = sum(map(str.isalnum, line))
    in_cards = sum(map(str.isalnum, "".join(cards)))
    whole_words = sum(bool(_CARD_SHAPE.fullmatch(word)) for word in _WORD.findall(line))
    return whole_words > 2 or (len(cards) > 2 and in_cards > letters / 2) or 0 < in_cards == letters


def _unmarked(line: str) -> str:
    """Without a bullet, a number or `Hand:` in front."""
    return without_caption(_ITEM_MARK.sub("", line, count=1).lstrip(_PADDING))


def _split_line(line: str, rules: Rules) -> tuple[str, str]:
    """The hand is the first so many cards. What follows is the opponent's board if it is written as one."""
    line = _unmarked(narrow(line))
    end = held = 0
    for word in islice(_WORD.finditer(line), 3 * rules.format.opening_cards):  # room for dashes between the cards
        try:
            held += parse_cards(word[0], jokers=True).bit_count()
        except InputError:
            break
        end = word.end()
        if held >= rules.format.opening_cards:
            break
    after = line[end:].removeprefix("**").strip(_PADDING)
    rest = _VERSUS.sub("", after).strip(_PADDING)
    if rest and rest == after and not re.search("[/:=]", rest) and rest.count("|") != 2:
        end, rest = len(line), ""
    return re.sub(r"[|/]|\*\*", " ", line[:end]), rest.replace("|", " ") if "/" in rest else rest


def _position(hand: str, opponent: str, rules: Rules) -> Position:
    request = {
        "format": rules.format.key,
        "house": rules.house(),
        "hand": hand,
        "opponents": [opponent.strip(_PADDING)],
    }
    position = solver.parse_request(request).position
    require_library_opening(position)
    return position


def _bad_lines(faults: list[tuple[int, str]]) -> Refusal:
    listed = faults[:MOST_LISTED_ERRORS]
    count = counted(len(faults), "line") if listed == faults else f"More than {MOST_LISTED_ERRORS} lines"
    message = " ".join([f"{count} could not be read.", *(f"Line {number}: {text}" for number, text in listed)])
    lines = [{"line": number, "message": text} for number, text in listed]
    return Refusal("invalid_hand_list", message, "hands", lines=lines)
