"""The library file: versioned JSON, plain or gzipped. Starter libraries and exports are the same thing."""

import gzip
import io
import json
import math
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final

import solver
from solver.game.board import Board
from solver.game.errors import InputError, quoted
from solver.game.fields import read_choice, read_list, read_number, read_object, read_text, read_whole
from solver.game.position import Position
from solver.game.rules import parse_rules
from solver.request import EFFORTS, MOST_SEED
from trainer.libraries.limits import MOST_NAME_CHARACTERS
from trainer.libraries.records import (
    HUNDREDTHS,
    PARTS,
    Figures,
    Heading,
    SolvedOpening,
    figure_names,
)
from trainer.libraries.text import decode

KIND: Final = "setwise-library"
VERSION: Final = 1
STARTER_FOLDER: Final = Path(__file__).with_name("starter")
ROLLED_OUT_EFFORTS: Final = tuple(effort for effort in EFFORTS if effort != "instant")

_FILE_KEYS = ("kind", "version", "name", "format", "house", "fantasy_values", "engine", "effort", "seed", "openings")
_OPENING_KEYS = ("hand", "opponents", "engine", "effort", "seed", "notes", "candidates", "estimates")
_GZIP_MARK = b"\x1f\x8b"
_MOST_POINTS = 100_000
_MOST_NOTES = 10
_MOST_PLACEMENTS = 232
_MOST_ROLLOUTS = 10**12
_ROUNDING = 0.02


def write_library(heading: Heading, openings: Iterable[SolvedOpening]) -> Iterator[str]:
    """The file's text in pieces, an opening to a line, so that a large library can be streamed."""
    head = {
        "kind": KIND,
        "version": VERSION,
        "name": heading.name,
        "format": heading.rules.format.key,
        "house": heading.rules.house(),
        "fantasy_values": heading.fantasy_values,
        "engine": heading.engine,
        "effort": heading.effort,
        "seed": heading.seed,
    }
    yield _compact(head).removesuffix("}") + ',"openings":['
    for index, opening in enumerate(openings):
        yield (",\n" if index else "\n") + write_opening(opening, heading)
    yield "\n]}\n"


def write_opening(opening: SolvedOpening, heading: Heading) -> str:
    position = opening.position.to_json()
    entry = {"hand": position["hand"], "opponents": position["opponents"]}
    for name in ("engine", "effort", "seed"):
        if getattr(opening, name) != getattr(heading, name):
            entry[name] = getattr(opening, name)
    if opening.notes:
        entry["notes"] = opening.notes
    entry["candidates"] = [{"board": str(board), **figures} for board, figures in opening.measured.items()]
    return _compact(entry | {"estimates": opening.estimates})


def save_library(path: Path, heading: Heading, openings: Iterable[SolvedOpening]) -> None:
    """Writes the file whole or not at all. The same openings give the same bytes."""
    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        pieces = (piece.encode() for piece in write_library(heading, openings))
        if path.suffix == ".gz":
            with gzip.GzipFile(filename="", mode="wb", fileobj=file, mtime=0) as packed:
                packed.writelines(pieces)
        else:
            file.writelines(pieces)
    partial.replace(path)


def read_library(
    content: bytes, *, most_bytes: int | None = None, most_openings: int | None = None
) -> tuple[Heading, list[SolvedOpening]]:
    """Reads and checks a whole file. Any fault raises InputError, which names the opening."""
    text = decode(_unpacked(content, most_bytes))
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise _bad(
            f"This is not a library file: its JSON breaks at line {error.lineno}, column {error.colno}."
        ) from None
    except (ValueError, RecursionError):
        raise _bad("This is not a library file: its JSON has too long a number or nests too deeply.") from None
    return read_document(document, most_openings=most_openings)


def read_document(document: object, *, most_openings: int | None = None) -> tuple[Heading, list[SolvedOpening]]:
    if not isinstance(document, dict) or document.get("kind") != KIND:
        raise _bad(f'This is not a library file: one that Setwise exported starts with "kind": "{KIND}".')
    try:
        if read_whole(document.get("version"), "version", 1, 1_000) > VERSION:
            raise _bad(f"This file is of version {document['version']}; update Setwise to open it.")
        given = read_object(document, _FILE_KEYS, "A library file")
        heading = _read_heading(given)
        entries = read_list(given.get("openings"), "openings", most_openings or 10**9)
    except InputError as error:
        raise _bad(error.message) from None
    openings: dict[Position, SolvedOpening] = {}
    for number, entry in enumerate(entries, start=1):
        try:
            opening = read_opening(entry, heading)
        except InputError as error:
            raise _bad(f"Opening {number}: {error.message}") from None
        if openings.setdefault(opening.position, opening) is not opening:
            raise _bad(f"Opening {number} repeats opening {list(openings).index(opening.position) + 1}.")
    return heading, list(openings.values())


def read_opening(entry: object, heading: Heading) -> SolvedOpening:
    given = read_object(entry, _OPENING_KEYS, "An opening")
    rules = heading.rules
    request = {"format": rules.format.key, "house": rules.house()}
    position = solver.parse_request(request | {name: given.get(name) for name in ("hand", "opponents")}).position
    require_library_opening(position)
    return SolvedOpening(
        position,
        _read_candidates(given.get("candidates"), position),
        _read_estimates(given.get("estimates"), position),
        read_label(given.get("engine", heading.engine), "engine", 120),
        read_choice(given.get("effort", heading.effort), ROLLED_OUT_EFFORTS, "effort"),
        read_whole(given.get("seed", heading.seed), "seed", -MOST_SEED, MOST_SEED),
        [read_label(note, "notes", 500) for note in read_list(given.get("notes", []), "notes", _MOST_NOTES)],
    ).canonical()


def require_library_opening(position: Position) -> None:
    if position.hand.bit_count() != position.rules.format.opening_cards:
        message = f"An opening has {position.rules.format.opening_cards} cards; this has {position.hand.bit_count()}."
        raise InputError("wrong_card_count", message, "hand")
    if len(position.opponents) != 1 or position.opponents[0].fantasy:
        message = "A library's openings are heads-up, against an empty or a visible board."
        raise InputError("not_heads_up", message, "opponents")


def read_label(value: object, field: str, most: int) -> str:
    """One line of a user's text."""
    text = " ".join(read_text(value, field).split())
    if not 0 < len(text) <= most:
        raise InputError("invalid_field", f"{field} must have from 1 to {most} characters.", field)
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise InputError("invalid_field", f"{field} {quoted(text)} holds a control character.", field)
    return text


def _read_heading(given: dict[str, Any]) -> Heading:
    rules = parse_rules(read_text(given.get("format"), "format"), given.get("house"))
    values = parse_rules(rules.format.key, {"fantasy_values": given.get("fantasy_values", {})}).fantasy_values
    return Heading(
        read_label(given.get("name"), "name", MOST_NAME_CHARACTERS),
        rules,
        {str(cards): points for cards, points in (values if "fantasy_values" in given else rules.fantasy_values)},
        read_label(given.get("engine"), "engine", 120),
        read_choice(given.get("effort"), ROLLED_OUT_EFFORTS, "effort"),
        read_whole(given.get("seed"), "seed", -MOST_SEED, MOST_SEED),
    )


def _read_candidates(value: object, position: Position) -> dict[Board, Figures]:
    names = figure_names(position.rules)
    measured: dict[Board, Figures] = {}
    for entry in read_list(value, "candidates", _MOST_PLACEMENTS):
        given = read_object(entry, ("board", *names), "A candidate")
        board = position.representative(position.parse_placement(read_text(given.get("board"), "board")))
        if board in measured:
            raise _bad(f"The set {board} is listed twice.")
        figures = measured[board] = {name: _read_figure(given.get(name), name) for name in names}
        if not math.isclose(sum(figures[part] for part in PARTS), figures["ev"], abs_tol=_ROUNDING):
            raise _bad(f"The parts of {board} do not add up to its ev.")
    losses = [figures["loss"] for figures in measured.values()]
    if not losses or losses[0] or losses != sorted(losses):
        raise _bad("candidates must start with the best set, whose loss is 0, and go on in order of loss.")
    return measured


def _read_figure(value: object, name: str) -> object:
    if name == "method":
        return read_choice(value, ("rollouts", "exact"), name)
    if name == "rollouts":
        return read_whole(value, name, 0, _MOST_ROLLOUTS)
    if name == "tied":
        if not isinstance(value, bool):
            raise _bad("tied must be true or false.")
        return value
    if name.endswith("_rate"):
        return float(read_number(value, name, 0, 1))
    return float(read_number(value, name, 0 if name in ("ci95", "loss", "loss_ci95") else -_MOST_POINTS, _MOST_POINTS))


def _read_estimates(value: object, position: Position) -> list[int]:
    estimates = read_list(value, "estimates", _MOST_PLACEMENTS)
    placements = 105 if position.rules.format.is_taiwanese else _MOST_PLACEMENTS
    if len(estimates) != placements:
        raise _bad(f"estimates has {len(estimates)} values, but the hand has {placements} placements.")
    most = _MOST_POINTS * HUNDREDTHS
    if set(map(type, estimates)) == {int} and max(map(abs, estimates)) <= most:
        return estimates
    return [read_whole(estimate, "Each of estimates", -most, most) for estimate in estimates]


def _unpacked(content: bytes, most_bytes: int | None) -> bytes:
    if content.startswith(_GZIP_MARK):
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(content)) as packed:
                content = packed.read(most_bytes + 1 if most_bytes else -1)
        except (OSError, EOFError, zlib.error):
            raise _bad("This file is gzipped, but damaged or cut short.") from None
    if most_bytes and len(content) > most_bytes:
        raise InputError("too_large", f"A library file may hold up to {most_bytes / 1e6:g} MB of JSON.", "file")
    return content


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _bad(message: str) -> InputError:
    return InputError("invalid_library", message, "file")
