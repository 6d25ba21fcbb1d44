"""Open-Face Chinese poker: its rules, and a solver for its decisions."""

from solver.api import engine_name, solve, usable_cores, warm_up
from solver.game.errors import InputError
from solver.game.score import score
from solver.request import SolveRequest, parse_request
from solver.search.efforts import expected_seconds

__all__ = [
    "InputError",
    "SolveRequest",
    "engine_name",
    "expected_seconds",
    "parse_request",
    "score",
    "solve",
    "usable_cores",
    "warm_up",
]
