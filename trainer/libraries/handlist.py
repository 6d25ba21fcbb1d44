"""Lists of hands, as people type them or save them from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, NamedTuple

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
    rf"{_FIRST_STREET}(?:opp(?:onent)?|villain)s?[1-3]?(?:board)?|against|vs|соперник|оппонент|противник|相手"
)
_BOARD_COLUMN = re.compile(r"(?:my|hero|your)?board")
_DEAD_COLUMN = re.compile(r"dead(?:cards)?|discards?")
_NOTE_COLUMN = re.compile(
    r"(?:coachs?|my)?(?:note|comment|remark)s?|заметк[аи]|комментарий|примечание|メモ|コメント|備考"
)
_CARD_SHAPE = re.compile(r"(?:10|[2-9tjqka])[cdhs♣♧♦♢♥♡♠♤]|\b(?:joker|jk|x)[12]?\b", re.IGNORECASE)
_RANKS_ALONE = re.compile(r"(?:(?:10|[2-9tjqkax])[ ,;\t]*){5,7}(?:[sdr]s|[sor])?", re.IGNORECASE)
_WORD = re.compile(r"""[^\s,;|/"'`*、\u2018\u2019\u201c\u201d]+""")
_ITEM_MARK = re.compile(r"""^[\s,;|"']*(?:#?[0-9]+(?:\.0+)?[.):]?|[*•-])(?=[\s,;|"'])""")
_PART = re.compile(
    r"\b(?:(?P<opponents>vs?|versus|against|(?:opp(?:onent)?|villain)(?: ?[1-3](?=:))?(?: board)?|против)"
    r"|(?P<board>(?:my )?board)|(?P<dead>dead(?: cards)?|discards?))\b[.:]?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"""#(?![0-9"]| *[,;|\t])""")  # before the cards, # may number a hand or head a column
_HASH = re.compile("#")
_PADDING = " \t\u00a0,;|\"'`"


class _Header(NamedTuple):
    delimiter: str
    names: list[str]
    hand: list[int]
    opponents: list[int]
    board: list[int]
    dead: list[int]
    note: list[int]


class _Entry(NamedTuple):
    line: int
    hand: str
    table: str  # the rest of the position, as in `board Ks/7d7h/JcTc vs As/5h4h/9c9d dead 2c`
    note: str


@dataclass
class HandList:
    positions: list[Position] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for each position: its comments, or its cells of a notes column
    repeats: int = 0  # lines that gave an earlier opening again, in any suits
    skipped: list[int] = field(default_factory=list)  # lines taken for titles

    @cached_property
    def deals(self) -> list[Deal]:
        return list(map(Deal.of, self.positions))

    def text(self) -> str:
        return "\n".join(map(str, self.deals))


def read_hand_file(content: bytes) -> str:
    if content.startswith(_WORKBOOK_MARKS):
        raise Refusal("invalid_hand_list", "This is a workbook. Save the sheet as CSV and use that.", "hands")
    return decode(content, field="hands")


def require_list_size(size: int) -> None:
    if size > MOST_HAND_LIST_BYTES:
        raise TooLarge("too_large", f"A hand list may be up to {MOST_HAND_LIST_BYTES / 1e6:g} MB.", "hands")


def joined_notes(*notes: str) -> str:
    """Several notes on one position, each said once."""
    whole = ""
    for note in map(str.strip, notes):
        if f"\n{note}\n" not in f"\n{whole}\n":
            whole = f"{whole}\n{note}".strip()
    return whole


def read_hand_list(text: str, rules: Rules, *, most: int | None = None, any_street: bool = False) -> HandList:
    """One opening to a line, each opponent's board after a `vs`. With `any_street`, a `board` and `dead` cards too.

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
    places: dict[Position, int] = {}  # by the position in one form of the suits
    already_read: dict[tuple[str, str], int] = {}
    faults: list[tuple[int, str]] = []
    for number, hand, table, note in _entries(lines, rules, found.skipped, any_street):
        if (hand, table) not in already_read:
            try:
                position = _position(hand, table, rules, any_street)
            except InputError as error:
                faults.append((number, error.message))
                if len(faults) > MOST_LISTED_ERRORS:
                    break
                continue
            already_read[hand, table] = places.setdefault(position.canonical()[0], len(places))
        if (place := already_read[hand, table]) < len(found.positions):
            found.repeats += 1
            found.notes[place] = joined_notes(found.notes[place], note)
            continue
        found.positions.append(position)
        found.notes.append(note.strip())
        if most and len(found.positions) > most:
            raise Refusal("too_many_hands", f"A list may have up to {most:,} different hands.", "hands")
    if faults:
        raise _bad_lines(faults)
    if not found.positions:
        example = "As Ah Kd 7c 2s 9d 4h"[: 3 * rules.format.opening_cards - 1]
        raise Refusal("invalid_hand_list", f"The list has no hands. Write one to a line, such as {example}.", "hands")
    return found


def _entries(lines: list[str], rules: Rules, skipped: list[int], any_street: bool) -> Iterator[_Entry]:
    """One for each line that should hold a hand."""
    written = [(index, text) for index, line in enumerate(lines) if line.strip(_PADDING) and (text := _content(line))]
    first = next((at for at, (_, line) in enumerate(written) if _looks_like_a_hand(line)), len(written))
    # A title may read like a header, so the header is the last such line before the first hand.
    header_at = next((at for at in reversed(range(first)) if _read_header(written[at][1])), None)
    skipped += [index + 1 for index, _ in written[: first if header_at is None else header_at]]
    for index, line in written[first if header_at is None else header_at :]:
        header = _read_header(line)
        if header and len(header.names) > 1:  # a sheet may follow some typed lines
            header = header if any_street else header._replace(board=[], dead=[])
            yield from _table_entries(lines, index + 1, header, rules)
            return
        if not header:
            hand, table = _split_line(_without_notes(line, rules), rules)
            yield _Entry(index + 1, hand, table, _split_comment(lines[index])[1])


def _split_comment(line: str) -> tuple[str, str]:
    if "#" not in (plain := narrow(line)):
        return line, ""
    card = _CARD_SHAPE.search(plain) if _looks_like_a_hand(plain) else None
    starts = [found.start() for found in (_COMMENT.search(plain), card and _HASH.search(plain, card.end())) if found]
    if not starts:
        return line, ""
    before, after = line[: min(starts)], line[min(starts) + 1 :].rstrip(",;\t ")  # a spreadsheet's empty cells
    if after[:1].isdigit():  # as in "#1 mistake", where it is a part of the note
        after = f"#{after}"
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
            yield _Entry(number, *_read_row(cells, header, rules))
    except csv.Error as error:
        raise _bad_lines([(start + read + 1, f"This is not a row of CSV ({error}).")]) from None


def _read_row(cells: list[str], header: _Header, rules: Rules) -> tuple[str, str, str]:
    """The hand, the rest of its position, and its note."""
    cells, comment = _without_comment(cells, header)

    def under(columns: list[int]) -> str:
        return " ".join(cells[column] for column in columns if column < len(cells)).strip()

    hand, note = under(header.hand), under(header.note)
    parts = [("vs", under([column])) for column in header.opponents] + [("dead", under(header.dead))]
    if len(_CARD_SHAPE.findall(narrow(hand))) < rules.format.opening_cards:  # an opening's board is how it was set
        parts.append(("board", under(header.board)))
    table = " ".join(f"{word} {text}" for word, text in parts if text)
    surplus, ends_in_note = cells[len(header.names) :], header.note == [len(header.names) - 1]
    joint = f"{header.delimiter} "
    if any(map(_holds_cards, surplus)) and not (ends_in_note and note and not _looks_like_a_hand(note)):
        hand, table = _without_notes(",".join(cells), rules), ""  # cards that were split like the columns
        note = note and joint.join(cell for cell in cells[header.note[0] :] if cell and not _holds_cards(cell))
    elif ends_in_note:  # its own commas were not quoted
        note = joint.join(filter(None, [note, *surplus]))
    hand, inline = _split_line(hand, rules)
    return hand, f"{inline} {table}".strip(), joined_notes(comment, note)


def _without_comment(cells: list[str], header: _Header) -> tuple[list[str], str]:
    """A # among the cards starts a comment, which runs to the end of its cell and over any cells without a column."""
    for column in sorted([*header.hand, *header.opponents, *header.board, *header.dead]):
        cards, comment = _split_comment(cells[column]) if column < len(cells) else ("", "")
        if comment and column == len(header.names) - 1:
            return [*cells[:column], cards], ", ".join(filter(None, [comment, *cells[column + 1 :]]))
        if comment:
            return [*cells[:column], cards, *cells[column + 1 :]], comment
    return cells, ""


def _read_header(line: str) -> _Header | None:
    if len(line) > 2_000 or _looks_like_a_hand(line):
        return None
    headers = []
    for delimiter in _DELIMITERS:
        names = _names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
        hand, opponents, board, dead, note = (
            [column for column, name in enumerate(names) if pattern.fullmatch(name)]
            for pattern in (_HAND_COLUMN, _OPPONENT_COLUMN, _BOARD_COLUMN, _DEAD_COLUMN, _NOTE_COLUMN)
        )
        if hand:
            headers.append(_Header(delimiter, names, hand, opponents, board[:1], dead[:1], note[:1]))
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
    """The hand is the first so many cards. What follows is the rest of the position, if it is written as that."""
    line = _unmarked(narrow(line))
    end = held = 0
    for word in islice(_WORD.finditer(line), 3 * rules.format.opening_cards):  # room for dashes between the cards
        if _PART.match(word[0]):
            break
        try:
            held += parse_cards(word[0], jokers=True).bit_count()
        except InputError:
            break
        end = word.end()
        if held >= rules.format.opening_cards:
            break
    rest = line[end:].removeprefix("**").strip(_PADDING)
    if not _PART.match(rest) and not re.search("[/:=]", rest) and rest.count("|") != 2:
        end, rest = len(line), ""
    return re.sub(r"[|/]|\*\*", " ", line[:end]), rest


def _parts_of(table: str) -> dict[str, Any]:
    """As fields of a request. A board that no word introduces is an opponent's."""
    marks = [(mark.lastgroup, *mark.span()) for mark in _PART.finditer(table)]
    parts: dict[str, Any] = {"opponents": []}
    for (name, _, start), (_, end, _) in pairwise([("opponents", 0, 0), *marks, (None, len(table), 0)]):
        text = table[start:end].strip(_PADDING)
        text = text.replace("|", " ") if "/" in text else text
        if name in parts and name != "opponents":
            raise InputError("invalid_field", f"“{name}” is given twice.", "hands")
        if name != "opponents":
            parts[str(name)] = text
        elif text:
            parts[name].append(text)
    return parts | {"opponents": parts["opponents"] or ["//"]}


def _position(hand: str, table: str, rules: Rules, any_street: bool) -> Position:
    game = {"format": rules.format.key, "house": rules.house()}
    position = solver.parse_request(game | {"hand": hand} | _parts_of(narrow(table))).position
    if not any_street:
        require_library_opening(position)
        if position.dead:
            raise InputError("invalid_field", "A library's openings have no dead cards.", "hands")
    return position


def _bad_lines(faults: list[tuple[int, str]]) -> Refusal:
    listed = faults[:MOST_LISTED_ERRORS]
    count = counted(len(faults), "line") if listed == faults else f"More than {MOST_LISTED_ERRORS} lines"
    message = " ".join([f"{count} could not be read.", *(f"Line {number}: {text}" for number, text in listed)])
    lines = [{"line": number, "message": text} for number, text in listed]
    return Refusal("invalid_hand_list", message, "hands", lines=lines)
