"""Going on from a position."""

import secrets

from solver import SolveRequest, onward
from solver.game.board import Board
from solver.game.notation import parse_cards
from solver.game.position import Position
from trainer.accounts.models import User
from trainer.board.figures import Figures
from trainer.core import chance
from trainer.core.ratelimit import INSTANT_SOLVES
from trainer.drills import reviews, spots
from trainer.drills.models import Review
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.solves.services import require_plan
from trainer.tables.models import Table
from trainer.tables.services import open_table


def next_street(*, user: User, position: Position, board: Board, draw: str = "") -> Position:
    require_plan(user, SolveRequest(position))
    INSTANT_SOLVES.check(user, len(position.opponents))
    chosen = parse_cards(draw, position.rules.format.jokers, "draw")
    return onward.next_street(position, board, chance.generator(), chosen)


def play_out(*, user: User, position: Position) -> Table:
    """A Trainer table whose first hand has reached the position."""
    rules = position.rules
    access_for(user).require(Feature.TRAINER, rules.plan_format)
    return open_table(
        user=user,
        format=rules.format.key,
        house=rules.house(),
        bots=len(position.opponents),
        stack=position.stack,
        stacks=position.stacks,
        begun=onward.staged(position, secrets.SystemRandom()),
    )


def save_as_drill(*, user: User, figures: Figures) -> Review:
    [spot] = spots.from_player([(figures.position, figures.analysis)], user=user)
    return reviews.add_to_reviews(user=user, spot=spot, origin=Review.Origin.SOLVE)
