"""Two sets of one position, and the same two with a suspected cause taken away."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from solver.game.board import MIDDLE, TOP, Board
from solver.game.cards import EVERY_SUIT, JOKERS, NATURALS, SUIT_BITS
from solver.game.formats import Format
from solver.game.position import Opponent, Position
from solver.game.suits import SuitMap, relabel_board
from solver.study.why import rows


def estimates(position: Position, boards: Sequence[Board] | None = None) -> dict[Board, float]:
    """The bare network's, which is quick and treats any two positions alike."""
    from solver.search.judges import FantasylandJudge, StreetJudge  # importing `solver` must not load Numba
    from solver.search.taiwanese import TaiwaneseJudge

    judges = {"taiwanese": TaiwaneseJudge, "fantasyland": FantasylandJudge}
    return judges.get(position.kind, StreetJudge)(position).estimates(boards)


class Trial(NamedTuple):
    position: Position
    yours: Board
    better: Board

    def gap(self) -> float:
        values = estimates(self.position, [self.yours, self.better])
        return values[self.better] - values[self.yours]

    @property
    def game(self) -> Format:
        return self.position.rules.format

    @property
    def live(self) -> int:
        return self.position.unseen

    def relabel(self, suits: SuitMap) -> "Trial":
        return Trial(self.position.relabel(suits), relabel_board(self.yours, suits), relabel_board(self.better, suits))

    def exchanged(self, one: int, other: int) -> "Trial":
        """Two cards take each other's place, wherever they are, the deck included."""
        both = one | other

        def cards(mask: int) -> int:
            return mask ^ both if (mask & both).bit_count() == 1 else mask

        def board(old: Board) -> Board:
            return Board(*map(cards, old))

        old = self.position
        opponents = tuple(Opponent(board(seat.board), seat.fantasy) for seat in old.opponents)
        position = replace(
            old, hand=cards(old.hand), board=board(old.board), dead=cards(old.dead), opponents=opponents, order=()
        )
        return Trial(position, board(self.yours), board(self.better))

    def with_dead(self, dead: int) -> "Trial":
        return self._replace(position=replace(self.position, dead=dead, order=()))

    def with_nothing_gone(self) -> "Trial":
        """As if no card had been seen but the player's own."""
        return self._replace(
            position=replace(self.position, dead=0, opponents=(Opponent(),) * len(self.position.opponents))
        )

    def with_opposing_row(self, seat: int, row: int, cards: int) -> "Trial":
        """The cards that leave the row stay dead, so that nobody gains an out."""
        opponents = list(self.position.opponents)
        old = opponents[seat].board
        opponents[seat] = Opponent(Board(*(cards if place == row else old[place] for place in rows.ROWS)))
        dead = (self.position.dead | old[row]) & ~cards
        return self._replace(position=replace(self.position, opponents=tuple(opponents), dead=dead))

    def with_stand_in(self, card: int, choices: Iterable[int], serves: Callable[[int], bool] = bool) -> "Trial | None":
        """With `card` turned into the first of `choices` that `serves`, and makes no new pair or draw in either set.

        One that also spares the pairs and draws which the cause has no part in is taken before one that does not.
        """
        places = {(row, board[row]) for board in (self.yours, self.better) for row in rows.ROWS if board[row] & card}
        barred = self.position.hand | self.position.board.cards
        for _, cards in places:
            barred |= (rows.rank_bits(cards) & ~rows.rank_bits(card)) * EVERY_SUIT  # one pair must not become another
        chosen, fewest = 0, 0.0
        for other in choices:
            if other & barred or not serves(other):
                continue
            changes = [
                new - old
                for row, cards in places
                for old, new in zip(self._traits(row, cards), self._traits(row, cards ^ card | other), strict=True)
            ]
            losses = -sum(changes) + (not other & self.live) / 2
            if max(changes, default=0) <= 0 and (not chosen or losses < fewest):
                chosen, fewest = other, losses
                if losses <= 1:
                    break
        return self.exchanged(card, chosen) if chosen else None

    def _traits(self, row: int, cards: int) -> tuple[int, int, int]:
        if self.game.is_taiwanese:
            suits = sum(bool(cards & rows.of_suit(suit)) for suit in range(4))
            return rows.pairings(cards), cards.bit_count() - suits, 0
        if row == TOP or (row == MIDDLE and self.game.low_middle):
            return rows.pairings(cards), 0, 0
        return rows.pairings(cards), rows.is_suited(cards), cards.bit_count() > 2 and rows.is_connected(cards)

    def with_outs_freed(self, outs: int, by_suit: bool) -> "Trial | None":
        """With dead `outs` among the discards, where they can be brought back, and other cards in their places.

        An opponent's card keeps its rank if the outs are a suit's, and otherwise takes a rank nearby.
        """
        trial = self
        spare = self.live & ~outs & NATURALS
        own_ranks = rows.rank_bits(self.yours.cards | self.better.cards)
        for card in rows.each(outs & ~self.position.dead):
            nearby = sorted(near_ranks(card), key=lambda other: bool(rows.rank_bits(other) & own_ranks))
            choices = [*other_suits(card), *nearby] if by_suit else nearby
            other = next((choice for choice in choices if choice & spare), 0)
            if not other:
                return None
            trial, spare = trial.exchanged(card, other), spare ^ other
        return trial.with_dead(self.position.dead | outs)


def other_suits(card: int) -> list[int]:
    return rows.each(rows.of_rank(rows.rank(card)) & ~card)


def at_ranks(card: int, ranks: Iterable[int]) -> list[int]:
    """Cards of these ranks: in the card's own suit first."""
    own, ranks = 0 if card & JOKERS else rows.suit(card), list(ranks)
    return [1 << SUIT_BITS * ((own + step) % 4) + rank for step in range(4) for rank in ranks]


def near_ranks(card: int, most: int = 8) -> list[int]:
    """The nearest first, and a lower before a higher."""
    rank = rows.rank(card)
    return at_ranks(card, sorted(rows.ALL_RANKS, key=lambda other: abs(other - rank))[1 : most + 1])
