"""Open-Face Chinese poker: its rules, and a solver for its decisions."""

from solver.game.errors import InputError
from solver.game.score import score
from solver.request import SolveRequest, parse_request

__all__ = ["InputError", "SolveRequest", "parse_request", "score"]
