"""`setwise read`, and `train-reader`, which makes its weights. Neither needs a database."""

import json
from pathlib import Path
from typing import Annotated

import typer

from trainer.cli.commands.solver_play import JsonOption
from trainer.cli.commands.solver_training import SeedOption


def read(
    picture: Annotated[Path, typer.Argument(exists=True, dir_okay=False, allow_dash=True, help="A screenshot.")],
    as_json: JsonOption = False,
) -> None:
    """Read the cards, boards and discards in a screenshot of any app."""
    from solver.pictures.files import MOST_BYTES, require_size
    from solver.pictures.reading import read_picture

    if picture.is_file():
        require_size(picture.stat().st_size)
    with typer.get_binary_stream("stdin") if str(picture) == "-" else picture.open("rb") as file:
        reading = read_picture(file.read(MOST_BYTES + 1)).to_json()
    if as_json:
        typer.echo(json.dumps(reading))
        return
    *opponents, own = reading["boards"] or [""]
    lines = [
        *(("Opponent", board) for board in opponents),
        ("You", own),
        ("In hand", reading["hand"]),
        ("Discards", reading["dead"]),
        ("All cards", " ".join(reading["cards"])),
        ("Check", " ".join(reading["unsure"])),
    ]
    for label, cards in lines:
        if cards:
            typer.echo(f"{label:<10} {cards}")
    if not own:
        typer.echo("These cards are not laid out as an Open-Face table.")


def train_reader(
    fonts: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="A folder of fonts to draw cards in.")],
    sheets: Annotated[int, typer.Option(min=1, help="Of about 60 cards each.")] = 500,
    passes: Annotated[int, typer.Option(min=1)] = 14,
    out: Annotated[Path | None, typer.Option(help="Write here instead of replacing the shipped weights.")] = None,
    seed: SeedOption = 1,
) -> None:
    """Train what names the ranks and suits in a screenshot."""
    from solver.pictures.classifier import SHIPPED
    from solver.pictures.training import train

    train(fonts, out or SHIPPED, sheets, passes, seed, typer.echo)
    typer.echo(f"Wrote {out or SHIPPED}")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Solving")(read)
    app.command(rich_help_panel="Training")(train_reader)
