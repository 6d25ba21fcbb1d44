"""The game that a player names for their hands: one of their rooms, or a format with its house rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from solver.game.histories import PlayedHand
from solver.game.histories.played import under
from solver.game.rules import Rules, parse_rules
from trainer.accounts.models import User
from trainer.core.errors import Refusal
from trainer.rooms.models import Room
from trainer.rooms.selectors import current_room, find_room


@dataclass(frozen=True)
class Game:
    rules: Rules
    stacks: Sequence[float] | None = None  # the player's own first
    is_chosen: bool = True  # otherwise it is only for hands that name no other rules

    @classmethod
    def from_json(cls, written: dict[str, Any]) -> "Game":
        return cls(parse_rules(written["format"], written["house"]), written["stacks"], written["is_chosen"])

    def to_json(self) -> dict[str, Any]:
        named = {"format": self.rules.format.key, "house": self.rules.house()}
        return named | {"stacks": self.stacks, "is_chosen": self.is_chosen}

    def unless_named(self) -> "Game":
        return replace(self, is_chosen=False)

    def move(self, hand: PlayedHand) -> PlayedHand:
        """Out of the room that it was in, whose stacks it leaves behind."""
        return self.apply(replace(hand, record=replace(hand.record, stack=None, stacks=None)))

    def apply(self, hand: PlayedHand) -> PlayedHand:
        """Raises InputError if its cards could not have been played in this game."""
        record = hand.record
        if self.is_chosen and record.rules != self.rules:
            record = under(record, self.rules)
        is_open = self.is_chosen or (record.rules == self.rules and not (record.stack or record.stacks))
        if is_open and (stacks := Room(stacks=self.stacks).stacks_for(players := len(record.fantasy))):
            by_seat = tuple(stacks[(seat - hand.seat) % players] for seat in range(players))
            record = replace(record, stack=None, stacks=by_seat)
        return replace(hand, record=record)


def game_of(user: User, *, room: int | None = None, format: object = None, house: object = None) -> Game:
    """With none of them given, hands keep the rules that they name, and otherwise take the player's own room's."""
    if room is not None and (format or house):
        raise Refusal("invalid_field", "Give a room or a format, not both.", "room")
    if house and not format:
        raise Refusal("invalid_field", "House rules need a format.", "format")
    if room is not None:
        chosen = find_room(user, room)
        return Game(chosen.rules, chosen.stacks)
    return Game(parse_rules(format, house)) if format else Game(current_room(user).rules, is_chosen=False)
