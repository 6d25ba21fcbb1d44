"""`setwise train`, `fantasy-values` and `match`: making the shipped weights, and proving them."""

from pathlib import Path
from typing import Annotated

import typer

from solver.game.errors import IllegalInputError
from solver.game.formats import DEFAULT_FORMAT
from solver.game.rules import Rules, parse_rules
from trainer.cli.commands.solver_play import FormatOption

SeedOption = Annotated[int, typer.Option(min=0, max=2**32)]
_WEIGHTS_HELP = "A weights file, or a format's key for its shipped weights."


def _rules_with_fantasyland(format_key: str) -> Rules:
    rules = parse_rules(format_key)
    if rules.format.is_taiwanese:
        raise IllegalInputError("unknown_format", "This command is for the formats with streets, not Taiwanese.")
    return rules


def train(
    format_key: FormatOption = DEFAULT_FORMAT,
    hands: Annotated[int | None, typer.Option(min=1, help="Of self-play. The default is the shipped recipe's.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write here instead of replacing the shipped weights.")] = None,
    seed: SeedOption = 1,
) -> None:
    """Train a format's policy by self-play. An interrupted run resumes."""
    from solver.policy.weights import shipped_path
    from solver.training.recipes import train_format

    key = parse_rules(format_key).format.key
    path = out or shipped_path(key)
    train_format(key, path, typer.echo, hands, seed)
    typer.echo(f"Wrote {path}")


def fantasy_values(
    format_key: FormatOption = DEFAULT_FORMAT,
    hands: Annotated[int, typer.Option(min=100, help="For each card count.")] = 100_000,
    ship: Annotated[bool, typer.Option("--ship", help="Make them the format's defaults.")] = False,
    seed: SeedOption = 1,
) -> None:
    """Measure what Fantasyland is worth."""
    from solver.training.fantasy_values import settle_fantasy_values, ship_fantasy_values

    rules = _rules_with_fantasyland(format_key)
    measured = settle_fantasy_values(rules, hands, seed)
    for cards, value in measured.values.items():
        stays = (measured.outcomes[cards]["finishes"]["next_fantasy"][:, 0] > 0).mean()
        typer.echo(f"{cards} cards: {value:.2f} ± {measured.ci95[cards]:.2f} points; stays {stays:.1%}")
    if ship:
        ship_fantasy_values(rules.format.key, measured)


def match(
    first: Annotated[str, typer.Argument(help=_WEIGHTS_HELP)],
    second: Annotated[str, typer.Argument(help=_WEIGHTS_HELP)],
    format_key: FormatOption = DEFAULT_FORMAT,
    deals: Annotated[int, typer.Option(min=100, max=5_000_000)] = 40_000,
    seed: SeedOption = 1,
) -> None:
    """Play two sets of weights against each other, each deal from both seats."""
    from solver.policy.engine import build_engine
    from solver.training.games import play_match
    from solver.training.recipes import network_named

    rules = _rules_with_fantasyland(format_key)
    won, ci95 = play_match(
        build_engine(rules, network_named(first)), build_engine(rules, network_named(second)), deals, seed
    )
    typer.echo(
        f"{first} wins {won:+.3f} ± {ci95:.3f} points a hand from {second} ({rules.format.name}, {deals:,} deals)"
    )


def register(app: typer.Typer) -> None:
    for command in (train, fantasy_values, match):
        app.command(rich_help_panel="Training")(command)
