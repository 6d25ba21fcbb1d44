"""One hand as plain data: who acts when, what each seat may see, and the showdown.

Seats run clockwise from the player's, which is 0. Only `position` and `showdown` are fit to leave the server.
"""

import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, NamedTuple

import solver
from solver.game.board import Board
from solver.game.cards import card_name, cards_of, deck
from solver.game.formats import Format
from solver.game.notation import parse_board, parse_cards
from solver.game.position import Opponent, Position
from solver.game.rules import Rules
from solver.game.taiwanese import COMMUNITY_BOARDS, COMMUNITY_CARDS

PLAYER: Final = 0


def shuffled_deck(game: Format) -> list[str]:
    cards = [card_name(card) for card in cards_of(deck(game.jokers))]
    secrets.SystemRandom().shuffle(cards)
    return cards


class Turn(NamedTuple):
    seat: int
    hand: int


@dataclass
class Deal:
    rules: Rules
    stack: float | None
    button: int
    fantasy: list[int]  # by seat: the cards dealt in Fantasyland, or 0
    deck: list[str]
    placed: list[str]  # by turn so far: the board after it

    @cached_property
    def turns(self) -> list[Turn]:
        """Fantasyland is set first and blind, which is how its value was measured."""
        game, seats = self.rules.format, len(self.fantasy)
        order = [(self.button + step) % seats for step in range(1, seats + 1)]
        draws = [game.opening_cards] + [game.draw_cards] * (len(game.street_counts) - 2)
        sizes = [(seat, self.fantasy[seat]) for seat in order if self.fantasy[seat]]
        sizes += [(seat, cards) for cards in draws for seat in order if not self.fantasy[seat]]
        cards = iter(self.deck)
        return [
            Turn(seat, parse_cards(" ".join(next(cards) for _ in range(size)), game.jokers)) for seat, size in sizes
        ]

    @property
    def to_act(self) -> int | None:
        return self.turns[len(self.placed)].seat if len(self.placed) < len(self.turns) else None

    def place(self, board: Board | str) -> None:
        self.placed.append(str(board))

    def position(self) -> Position:
        """All that the seat to act may know. Bots are given this and nothing else."""
        seat, hand = self.turns[len(self.placed)]
        boards = self._boards()
        dealt = sum(turn.hand for turn in self.turns[: len(self.placed)] if turn.seat == seat)
        others = [(seat + step) % len(boards) for step in range(1, len(boards))]
        opponents = tuple(
            Opponent(fantasy=self.fantasy[other])
            if self.fantasy[other] or self.rules.format.is_taiwanese
            else Opponent(boards[other])
            for other in others
        )
        return Position(self.rules, hand, boards[seat], dealt & ~boards[seat].cards, opponents, self.stack)

    def showdown(self) -> dict[str, Any]:
        """`players` is as `score` gives it.

        `points` is what changes hands. It leaves out the value of a Fantasyland, which is then played for.
        """
        game = self.rules.format
        shown: dict[str, Any] = {"boards": [str(board) for board in self._boards()], "in_fantasy": self.fantasy}
        if game.is_taiwanese:
            rest = self.deck[-COMMUNITY_BOARDS * COMMUNITY_CARDS :]
            shown["community"] = [" ".join(rest[:COMMUNITY_CARDS]), " ".join(rest[COMMUNITY_CARDS:])]

        def players(rules: Rules) -> list[dict[str, Any]]:
            return solver.score(shown | {"format": game.key, "house": rules.house(), "stack": self.stack})["players"]

        unvalued = self.rules.with_fantasy_values(dict.fromkeys(game.fantasy_counts, 0))
        return shown | {"players": players(self.rules), "points": [each["total"] for each in players(unvalued)]}

    def _boards(self) -> list[Board]:
        latest = {turn.seat: text for turn, text in zip(self.turns, self.placed, strict=False)}
        return [parse_board(latest.get(seat, ""), self.rules.format) for seat in range(len(self.fantasy))]
