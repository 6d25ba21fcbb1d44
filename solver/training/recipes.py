"""How each shipped weights file is made."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from solver.game.errors import IllegalInputError, MalformedInputError, either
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
    "pineapple": Recipe(800_000, 80_000),
    "progressive": Recipe(60_000, 15_000, "pineapple", 3e-4),
    "ultimate": Recipe(60_000, 15_000, "progressive", 3e-4),
    "jokers": Recipe(120_000, 25_000, "ultimate", 7e-4),
    "deuce": Recipe(120_000, 25_000, "pineapple", 1e-3),
    "classic": Recipe(70_000, 15_000, "pineapple", 7e-4),
    "taiwanese": Recipe(4_000_000),
}
# A second round, once every format has had its first and its Fantasyland is priced.
FURTHER_RECIPES = {
    "ultimate": Recipe(250_000, 25_000, "ultimate", 4e-4),
    "progressive": Recipe(150_000, 15_000, "ultimate", 3.5e-4),
    "jokers": Recipe(250_000, 25_000, "jokers", 5e-4),
}


def network_named(name: str) -> Arrays:
    """By a format's key, or a file's path."""
    arrays = Weights.read(shipped_path(name) if name in FORMATS else Path(name)).arrays
    if "first" not in arrays:
        raise MalformedInputError("bad_weights", f"{name} holds Taiwanese weights, which play no other format.")
    return arrays


def train_format(
    key: str, out: Path, report: Callable[[str], None], hands: int | None = None, seed: int = 1, further: bool = False
) -> None:
    if further and key not in FURTHER_RECIPES:
        raise IllegalInputError("unknown_format", f"Only {either(FURTHER_RECIPES)} is trained further.")
    recipe, checkpoint = (FURTHER_RECIPES if further else RECIPES)[key], out.with_suffix(".checkpoint")
    hands = hands or recipe.hands
    if FORMATS[key].is_taiwanese:
        weights = train_taiwanese(hands, seed, report)
    else:
        plan = Plan(key, hands, min(recipe.luck_hands, hands), recipe.rate, seed)
        weights = SelfPlay(plan, network_named(recipe.start) if recipe.start else None, report).train(checkpoint)
    weights.write(out)
    checkpoint.unlink(missing_ok=True)
