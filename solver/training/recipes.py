"""How each shipped weights file is made."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from solver.game.errors import MalformedInputError
from solver.game.formats import FORMATS
from solver.policy.weights import Arrays, Weights, shipped_path
from solver.training.taiwanese import train_taiwanese
from solver.training.train import Plan, SelfPlay


@dataclass(frozen=True)
class Recipe:
    hands: int
    luck_hands: int = 0
    start: str | None = None  # the format whose shipped weights it starts from
    rate: float = 1e-3


RECIPES = {
    "pineapple": Recipe(200_000, 40_000, "pineapple", 2e-4),
    "ultimate": Recipe(1_000_000, 60_000, "ultimate", 4e-4),
    "progressive": Recipe(400_000, 40_000, "ultimate", 3e-4),
    "jokers": Recipe(1_200_000, 80_000, "jokers", 5e-4),
    "deuce": Recipe(200_000, 25_000, "deuce", 4e-4),
    "classic": Recipe(100_000, 15_000, "classic", 3e-4),
    "taiwanese": Recipe(4_000_000),
}


def network_named(name: str) -> Arrays:
    """By a format's key, or a file's path."""
    arrays = Weights.read(shipped_path(name) if name in FORMATS else Path(name)).arrays
    if "first" not in arrays:
        raise MalformedInputError("bad_weights", f"{name} holds Taiwanese weights, which play no other format.")
    return arrays


def train_format(key: str, out: Path, report: Callable[[str], None], hands: int | None = None, seed: int = 1) -> None:
    recipe, checkpoint = RECIPES[key], out.with_suffix(".checkpoint")
    hands = hands or recipe.hands
    if FORMATS[key].is_taiwanese:
        weights = train_taiwanese(hands, seed, report)
    else:
        plan = Plan(key, hands, min(recipe.luck_hands, hands), recipe.rate, seed)
        weights = SelfPlay(plan, network_named(recipe.start) if recipe.start else None, report).train(checkpoint)
    weights.write(out)
    checkpoint.unlink(missing_ok=True)
