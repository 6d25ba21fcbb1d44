"""How each shipped weights file is made."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from solver.game.errors import MalformedInputError
from solver.game.formats import FORMATS
from solver.policy.weights import Arrays, Weights, network_of, shipped_path
from solver.training.taiwanese import train_taiwanese
from solver.training.train import Plan, SelfPlay


@dataclass(frozen=True)
class Recipe:
    runs: tuple[tuple[int, float], ...]  # the hands and the learning rate of each
    luck_hands: int = 0
    start: str | None = None  # the shipped network that it starts from


RECIPES = {
    "pineapple": Recipe(((200_000, 1.5e-3), (2_200_000, 8e-4), (750_000, 3e-4)), 120_000),
    "jokers": Recipe(((1_100_000, 8e-4), (700_000, 4e-4)), 60_000, "pineapple"),
    "deuce": Recipe(((250_000, 1e-3),), 30_000, "pineapple"),
    "classic": Recipe(((150_000, 8e-4),), 20_000, "pineapple"),
    "taiwanese": Recipe(((4_000_000, 0),)),
}


def network_named(name: str) -> Arrays:
    """By a format's key, or a file's path."""
    arrays = Weights.read(shipped_path(name) if name in FORMATS else Path(name)).arrays
    if "room_bias" not in arrays:
        raise MalformedInputError("bad_weights", f"{name} holds Taiwanese weights, which play no other format.")
    return arrays


def _start_of(network: str) -> Arrays | None:
    start = RECIPES[network].start
    if start is None:
        return None
    weights = network_named(start)
    if FORMATS[network].place_cards == 1:
        # The start never stopped on an even count of cards; its neighbours are a better guess than nothing.
        weights["first/turn"][1::2] = weights["first/turn"][:-1:2]
        for name in weights:
            if name.startswith("value_"):
                weights[name][:, 1::2] = weights[name][:, :-1:2]
    return weights


def train_format(key: str, out: Path, report: Callable[[str], None], hands: int | None = None, seed: int = 1) -> None:
    """With `hands`, the recipe's runs are all cut, or stretched, to make so many."""
    network = network_of(key)
    recipe = RECIPES[network]
    share = hands / sum(count for count, _ in recipe.runs) if hands else 1
    if FORMATS[key].is_taiwanese:
        train_taiwanese(round(recipe.runs[0][0] * share), seed, report).write(out)
        return
    checkpoints = [out.with_suffix(f".{number}.checkpoint") for number in range(len(recipe.runs))]
    arrays = _start_of(network)
    for number, (count, rate) in enumerate(recipe.runs):
        luck_hands = math.ceil(recipe.luck_hands * min(share, 1)) * (number == len(recipe.runs) - 1)
        plan = Plan(network, math.ceil(count * share), luck_hands, rate, seed + number)
        weights = SelfPlay(plan, arrays, report).train(checkpoints[number])
        arrays = weights.arrays
    weights.write(out)
    for checkpoint in checkpoints:
        checkpoint.unlink()
