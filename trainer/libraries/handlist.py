"""Lists of hands, as people type them or save them from a spreadsheet."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

import solver
from solver.game.errors import InputError, counted
from solver.game.notation import narrow, parse_cards, without_caption
from solver.game.position import Position
from solver.game.rules import Rules
from solver.game.text import decode
from solver.study.why import words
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
    r"(?:coachs?|my)?(?:note|comment|remark|explanation|reason(?:ing)?|why|tip|lesson|description|feedback)s?[0-9]?"
    r"|заметк[аи]|комментарий|примечание|пояснение|объяснение|メモ|コメント|備考|解説|説明"
)
_CARD_SHAPE = re.compile(r"(?:10|[2-9tjqka])[cdhs♣♧♦♢♥♡♠♤]|\b(?:joker|jk|x)[12]?\b", re.IGNORECASE)
_CARD_START = re.compile(rf"(?!th[eiory]|tha[nt])(?:{_CARD_SHAPE.pattern})", re.IGNORECASE)  # "the" is no ten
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
_CELL = re.compile("[^,;\t]+")
_LABELLED_CARD = re.compile(rf"[:=/] *(?:{_CARD_SHAPE.pattern})(?![a-z]{{3}})", re.IGNORECASE)
_PART_WITHOUT_CARDS = re.compile(rf"(?:{_PART.pattern})? *(?:(?:fantasy(?:[ -]?land)?|fl)\W*[0-9]+)?", re.IGNORECASE)
_PADDING = " \t\u00a0,;|\"'`"


class _Header(NamedTuple):
    delimiter: str
    titles: list[str]  # as they were written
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
    left_out: Sequence[str] = ()


class _Words(NamedTuple):
    """A line with no hand, which may go on with the note above it."""

    line: int
    text: str


@dataclass
class HandList:
    positions: list[Position] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for each position: its comments, or its cells of a notes column
    repeats: int = 0  # lines that gave an earlier opening again, in any suits
    skipped: list[int] = field(default_factory=list)  # lines taken for titles
    left_out: list[str] = field(default_factory=list)  # other text that is in no note; of a column, its heading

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


def with_repeat(position: Position, note: str, repeat: Position, more: str) -> tuple[Position, str]:
    """A position and its note, once it has come again in any suits with `more`. The first note fixes the suits."""
    if not note:
        return repeat if more.strip() else position, more.strip()
    if joined_notes(note, more) == note:
        return position, note
    return position, joined_notes(note, more if repeat == position else for_other_suits(more, repeat))


def for_other_suits(note: str, written_for: Position) -> str:
    """A note's words cannot be put into other suits, since "As" and "5s" need not be cards."""
    return note and f"{note.strip()}\n(Written for these suits: {words.cards(written_for.hand)}.)"


def read_hand_list(
    text: str, rules: Rules, *, most: int | None = None, any_street: bool = False, players: int = 2
) -> HandList:
    """One opening to a line, each opponent's board after a `vs`. With `any_street`, a `board` and `dead` cards too.

    Raises a Refusal that lists the bad lines by number, so that a list is used whole or not at all. A player's list
    comes with `most`, and is held to the other limits too. Where a line names fewer opponents than a table of so many
    `players` has, the others are yet to set.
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
    already_read: dict[tuple[str, str], tuple[Position, int]] = {}
    faults: list[tuple[int, str]] = []
    for number, hand, table, note, left_out in _joined(_entries(lines, rules, found.skipped, any_street), found, lines):
        found.left_out += left_out
        if (hand, table) not in already_read:
            try:
                position = _position(hand, table, rules, any_street, players)
            except InputError as error:
                faults.append((number, error.message))
                if len(faults) > MOST_LISTED_ERRORS:
                    break
                continue
            already_read[hand, table] = position, places.setdefault(position.canonical()[0], len(places))
        position, place = already_read[hand, table]
        if place < len(found.positions):
            found.repeats += 1
            held = found.positions[place], found.notes[place]
            found.positions[place], found.notes[place] = with_repeat(*held, position, note)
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
    found.left_out = list(dict.fromkeys(found.left_out))
    return found


def _joined(entries: Iterator[_Entry | _Words], found: HandList, lines: list[str]) -> Iterator[_Entry]:
    """Words straight under a hand go on with its note. After a blank line they may be a heading, and are left out."""
    held = None
    for entry in entries:
        if isinstance(entry, _Words) and held and lines[entry.line - 2].strip(_PADDING):
            held = held._replace(note=f"{held.note.strip()}\n{entry.text}")
            continue
        if held:
            yield held
        held = entry if isinstance(entry, _Entry) else None
        if isinstance(entry, _Words):
            found.left_out.append(entry.text)
    if held:
        yield held


def _entries(lines: list[str], rules: Rules, skipped: list[int], any_street: bool) -> Iterator[_Entry | _Words]:
    """One for each line that should hold a hand, and each that holds only words."""
    filled = [(index, _content(line)) for index, line in enumerate(lines) if line.strip(_PADDING)]
    written = [(index, line) for index, line in filled if line]
    first = next((at for at, (_, line) in enumerate(written) if _looks_like_a_hand(line)), len(written))
    # A title may read like a header, so the header is the last such line before the first hand.
    header_at = next((at for at in reversed(range(first)) if _read_header(written[at][1])), None)
    titles = {index for index, _ in written[: first if header_at is None else header_at]}
    skipped += sorted(index + 1 for index in titles)
    has_begun = False
    for index, line in (each for each in filled if each[0] not in titles):
        cards, comment = _split_comment(lines[index])
        if not line:
            if comment := comment.strip("# "):
                yield _Words(index + 1, comment)
        elif header := _read_header(line):
            if len(header.names) > 1:  # a sheet may follow some typed lines
                yield from _table_entries(lines, index + 1, header, rules, any_street)
                return
        elif any_street and has_begun and _is_only_words(line):
            yield _Words(index + 1, _unquoted(lines[index]))
        else:
            position, notes, left_out = _split_notes(cards, rules)
            yield _Entry(index + 1, *_split_line(position, rules), joined_notes(*notes, comment), left_out)
            has_begun = True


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


def _split_notes(line: str, rules: Rules) -> tuple[str, list[str], list[str]]:
    """The cells that hold the position, if they hold a whole hand; then the remarks, and any dates or figures."""
    position, notes, figures = [], [], []
    for is_remark, run in groupby(_CELL.finditer(narrow(line)), lambda cell: _is_remark(cell[0])):
        cells = list(run)
        text = line[cells[0].start() : cells[-1].end()]
        if not is_remark:
            position.append(text)
        elif any(map(str.isalpha, text)):
            notes.append(_unquoted(text))
        elif position or not text.strip(_PADDING + "#.):").isdecimal():  # and not the hand's number
            figures.append(_unquoted(text))
    kept = ",".join(position)
    return (
        (kept, notes, figures)
        if len(_CARD_SHAPE.findall(narrow(kept))) >= rules.format.opening_cards
        else (line, [], [])
    )


def _unquoted(text: str) -> str:
    """Without a spreadsheet's quotation marks, of which a cell of two lines leaves one on each."""
    text = text.strip(" \t,;")
    if text.count('"') % 2 or (text.startswith('"') and text.endswith('"')):
        return text.removeprefix('"').removesuffix('"').replace('""', '"')
    return text


def _is_remark(cell: str) -> bool:
    """Words may name a card or two. Whatever may be a mistyped board is no remark, so that it is reported."""
    cell = narrow(cell).strip(_PADDING)
    if not any(map(str.isalnum, cell)) or _PART_WITHOUT_CARDS.fullmatch(cell):
        return False
    if not _holds_cards(cell):
        return True
    other_words = sum(word.strip(".!?").isalpha() and not _CARD_SHAPE.fullmatch(word) for word in _WORD.findall(cell))
    cards = sum(bool(_CARD_START.match(word)) for word in _WORD.findall(cell))
    return other_words - bool(_PART.match(cell)) > cards and not _LABELLED_CARD.search(cell)


def _is_only_words(line: str) -> bool:
    return not _looks_like_a_hand(line) and _is_remark(line)


def _holds_cards(cell: str) -> bool:
    cell = narrow(cell)
    return bool(_CARD_SHAPE.search(cell)) and (
        _looks_like_a_hand(cell) or any(map(_CARD_SHAPE.fullmatch, _WORD.findall(cell)))
    )


def _table_entries(
    lines: list[str], start: int, header: _Header, rules: Rules, any_street: bool
) -> Iterator[_Entry | _Words]:
    """Rows under a header, which names the columns to read; others, such as dates, are left out."""
    header = header if any_street else header._replace(board=[], dead=[])
    has_begun = False
    reader = csv.reader((f"{line}\n" for line in lines[start:]), delimiter=header.delimiter, skipinitialspace=True)
    read = 0
    try:
        for cells in reader:
            number, read = start + read + 1, reader.line_num
            written = "".join(cells).strip()
            if not any(map(str.isalnum, written)) or _names(cells) == header.names:
                continue
            if _COMMENT.match(written) or (any_street and has_begun and _goes_on(cells, header)):
                yield _Words(number, f"{header.delimiter} ".join(filter(None, cells)).strip("# "))
                continue
            if sum(line.count('"') for line in lines[number - 1 : start + read]) % 2 and start + read > number:
                raise _bad_lines([(number, "A quotation mark opens here and never closes.")])
            yield _Entry(number, *_read_row(cells, header, rules))
            has_begun = True
    except csv.Error as error:
        raise _bad_lines([(start + read + 1, f"This is not a row of CSV ({error}).")]) from None


def _goes_on(cells: list[str], header: _Header) -> bool:
    """Whether a row is a note's second line: on its own, or in the note's column. Any other row lacks its hand."""
    filled = {column for column, cell in enumerate(cells) if cell.strip()}
    is_alone = 0 in filled and len(cells) < len(header.names)
    return (is_alone or filled <= set(header.note)) and _is_only_words(" ".join(cells))


def _read_row(cells: list[str], header: _Header, rules: Rules) -> tuple[str, str, str, list[str]]:
    """The hand, the rest of its position, its note, and the headings of the cells that are left out."""
    cells, comment = _without_comment(cells, header)

    def under(columns: list[int]) -> str:
        return " ".join(cells[column] for column in columns if column < len(cells)).strip()

    hand, used = under(header.hand), [*header.hand, *header.opponents, *header.dead, *header.note]
    parts = [("vs", under([column])) for column in header.opponents] + [("dead", under(header.dead))]
    if len(_CARD_SHAPE.findall(narrow(hand))) < rules.format.opening_cards:  # an opening's board is how it was set
        parts.append(("board", under(header.board)))
        used += header.board
    table = " ".join(f"{word} {text}" for word, text in parts if text)
    notes, surplus = [under([column]) for column in header.note], cells[len(header.names) :]
    last_note = notes[-1] if len(header.names) - 1 in header.note else ""
    left_out = [title or under([at]) for at, title in enumerate(header.titles) if at not in used and under([at])]
    joint = f"{header.delimiter} "
    if (
        any(map(_holds_cards, surplus))
        and not all(map(_is_remark, filter(None, surplus)))
        and not _is_remark(last_note)
    ):
        table = ""  # cards that were split like the columns
        hand, notes, left_out = _split_notes(",".join(cells), rules)
    elif last_note:  # its own commas were not quoted
        notes[-1] = joint.join(filter(None, [last_note, *surplus]))
    else:
        notes.append(joint.join(filter(None, surplus)))
    hand, inline = _split_line(hand, rules)
    return hand, f"{inline} {table}".strip(), joined_notes(comment, *notes), left_out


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
        titles = [title.strip() for title in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
        names = _names(titles)
        hand, opponents, board, dead, note = (
            [column for column, name in enumerate(names) if pattern.fullmatch(name)]
            for pattern in (_HAND_COLUMN, _OPPONENT_COLUMN, _BOARD_COLUMN, _DEAD_COLUMN, _NOTE_COLUMN)
        )
        if hand:
            headers.append(_Header(delimiter, titles[: len(names)], names, hand, opponents, board[:1], dead[:1], note))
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


def _position(hand: str, table: str, rules: Rules, any_street: bool, players: int) -> Position:
    game = {"format": rules.format.key, "house": rules.house()}
    parts = _parts_of(narrow(table))
    parts["opponents"] = ["//"] * (players - 1 - len(parts["opponents"])) + parts["opponents"]
    position = solver.parse_request(game | {"hand": hand} | parts).position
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
