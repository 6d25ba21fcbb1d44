"""A hand from a history, and how one is put together from each player's finished rows."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Final, NamedTuple

from solver.game.board import ROW_NAMES, Board
from solver.game.cards import JOKERS, card_name, cards_of, mask_of
from solver.game.errors import IllegalInputError, InputError, counted, either, quoted
from solver.game.reachable import require_fantasy_count, require_player_count
from solver.game.record import HandRecord, Turn
from solver.game.rules import Rules
from solver.game.taiwanese import COMMUNITY_BOARDS, COMMUNITY_CARDS

LONGEST_NAME: Final = 60


@dataclass(frozen=True)
class PlayedHand:
    """A finished hand, and whose decisions are to be reviewed."""

    record: HandRecord
    hero: int | None  # None where the hand was only watched
    names: tuple[str, ...] = ()  # by seat, where they are known
    id: str = ""
    played_at: datetime | None = None  # by the recorder's clock, whose zone is unknown
    recorded_points: tuple[float, ...] = ()  # by seat, as the file itself scores the hand

    @property
    def seat(self) -> int:
        assert self.hero is not None
        return self.hero

    @cached_property
    def fingerprint(self) -> str:
        """The same for one hand from any file. Ids repeat between hands, and files differ in the discards they show."""
        order = self.record.order
        sets = [[turn.board for turn in self.record.turns if turn.seat == seat] for seat in order]
        return hashlib.sha256(json.dumps([order.index(self.seat), sets]).encode()).hexdigest()

    @property
    def disputed_points(self) -> float | None:
        """What the file says that the hero scored, if the rules say otherwise: a sign that they are the wrong ones."""
        if not self.recorded_points:
            return None
        recorded = self.recorded_points[self.seat]
        return None if recorded == points_of(self.record.showdown()[self.seat]) else recorded

    def seen_by(self, player: str) -> "PlayedHand":
        if not player:
            if self.hero is None:
                raise IllegalInputError("hand_watched", "You only watched this hand.")
            return self
        names = [name.casefold() for name in self.names]
        if player.strip().casefold() not in names:
            raise IllegalInputError("hand_watched", f"{quoted(player)} did not play this hand.")
        return replace(self, hero=names.index(player.strip().casefold()))


def points_of(player: Mapping[str, Any]) -> int:
    """The row points and royalty net of one player of a showdown, before any cap."""
    return int(player["row_points"] + player["royalty_net"])


class Skipped(NamedTuple):
    file: str
    hand: int  # its place in the file, from 1; 0 for the file as a whole
    reason: str
    code: str
    id: str = ""


class Entry(NamedTuple):
    """A hand that has been found in a file and is yet to be read, so that its faults stay its own."""

    read: Callable[[], PlayedHand]
    id: str = ""


class Dealt(NamedTuple):
    card: int
    street: int


@dataclass(frozen=True)
class Seat:
    """One player's cards, as a history lists them."""

    name: str
    rows: Sequence[Sequence[Dealt]]
    discards: Sequence[Dealt] = ()
    fantasy: int = 0

    def board_after(self, street: int) -> Board:
        return Board(
            *(mask_of(each.card for each in row if self.fantasy or each.street <= street) for row in self.rows)
        )

    def discards_on(self, street: int) -> int:
        return mask_of(each.card for each in self.discards if self.fantasy or each.street == street)


def replay(rules: Rules, seats: Sequence[Seat], community: Sequence[int] = ()) -> HandRecord:
    """The record of a finished hand, from its seats in the order of acting. Raises InputError for any other."""
    game = rules.format
    require_player_count(game, len(seats), "The hand")
    labels = [quoted(seat.name) if seat.name else f"Player {number}" for number, seat in enumerate(seats, 1)]
    _require_one_deck(rules, seats, community)
    for label, seat in zip(labels, seats, strict=True):
        _require_finished(rules, label, seat)
    record = HandRecord(rules, tuple(seat.fantasy for seat in seats), community=tuple(community))
    while (acting := record.to_act) is not None:
        seat, street = seats[acting], game.street_counts.index(record.boards[acting].count)
        try:
            record = record.after(Turn(acting, seat.board_after(street), seat.discards_on(street)))
        except InputError as error:
            raise IllegalInputError(error.code, f"{labels[acting]}, cards marked {street}: {error.message}") from error
    return record


def under(record: HandRecord, rules: Rules) -> HandRecord:
    """The same cards in another room. Raises InputError if they could not have been played there."""
    seats = [_with_nearest_fantasy(seat, rules) for seat in seats_of(record)]
    moved, order = replay(rules, seats, record.community), record.order
    turns = tuple(turn._replace(seat=order[turn.seat]) for turn in moved.turns)
    fantasy = tuple(moved.fantasy[order.index(seat)] for seat in range(len(order)))
    return replace(record, rules=rules, turns=turns, fantasy=fantasy)


def _with_nearest_fantasy(seat: Seat, rules: Rules) -> Seat:
    """The size of a Fantasyland that shows no discards was inferred from the rules, so it follows them."""
    if not seat.fantasy or seat.discards or not rules.format.fantasy_counts:
        return seat
    return replace(seat, fantasy=min(rules.format.fantasy_counts, key=lambda cards: abs(cards - seat.fantasy)))


def seats_of(record: HandRecord, names: Sequence[str] = ()) -> list[Seat]:
    """What `replay` takes, in the order of acting."""
    seats = []
    for seat in record.order:
        rows: list[list[Dealt]] = [[], [], []]
        discards, placed = [], 0
        for street, turn in enumerate(turn for turn in record.turns if turn.seat == seat):
            for row, cards in zip(rows, turn.board, strict=True):
                row += [Dealt(card, street) for card in cards_of(cards & ~placed)]
            discards += [Dealt(card, street) for card in cards_of(turn.discards)]
            placed = turn.board.cards
        seats.append(Seat(names[seat] if names else "", rows, discards, record.fantasy[seat]))
    return seats


def tidy_name(name: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in name).split())[:LONGEST_NAME]


def _require_one_deck(rules: Rules, seats: Sequence[Seat], community: Sequence[int]) -> None:
    game, seen = rules.format, 0
    listed = [each.card for seat in seats for row in (*seat.rows, seat.discards) for each in row]
    for card in (*listed, *(card for cards in community for card in cards_of(cards))):
        if seen >> card & 1:
            raise IllegalInputError("duplicate_card", f"{card_name(card)} appears twice in the hand.")
        seen |= 1 << card
    if seen & JOKERS and not game.jokers:
        raise IllegalInputError("joker_not_allowed", f"The hand holds a joker, and {game.name} has none.")
    if [cards.bit_count() for cards in community] != [COMMUNITY_CARDS] * COMMUNITY_BOARDS * game.is_taiwanese:
        needs = "needs two community boards of five cards" if game.is_taiwanese else "has no community cards"
        raise IllegalInputError("invalid_field", f"{game.name} {needs}.")


def _require_finished(rules: Rules, label: str, seat: Seat) -> None:
    game = rules.format
    for name, row, size in zip(ROW_NAMES, seat.rows, game.row_sizes, strict=True):
        if len(row) > size:
            raise IllegalInputError("row_overfull", f"{label} has {len(row)} cards in the {name} row; it holds {size}.")
    if (placed := sum(map(len, seat.rows))) < sum(game.row_sizes):
        message = f"The hand is unfinished: {label} placed {placed} of {counted(sum(game.row_sizes), 'card')}."
        raise IllegalInputError("board_unfinished", message)
    if seat.fantasy:
        require_fantasy_count(game, seat.fantasy, f"The Fantasyland of {label}")
        return
    streets = range(len(game.street_counts) - 1)
    for card, street in (each for row in (*seat.rows, seat.discards) for each in row):
        if street not in streets:
            message = f"{label} has {card_name(card)} marked {street}, but {game.name} has streets {either(streets)}."
            raise IllegalInputError("invalid_street", message)
