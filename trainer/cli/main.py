"""The `setwise` command. It loads Django, Celery and Numba only inside the commands that need them."""

import importlib
import pkgutil
import sys
from importlib import metadata
from typing import Annotated, NoReturn

import typer

import solver
from trainer.cli import commands
from trainer.core.errors import Refusal
from trainer.datafolder import DataFolderError

BAD_INPUT = 2


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"setwise {metadata.version('setwise')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Solve and train Open-Face Chinese poker."""


def build_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, callback=_options)
    for module in pkgutil.iter_modules(commands.__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def _fail(message: str, status: int) -> NoReturn:
    typer.echo(f"setwise: {' '.join(message.split())}", err=True)
    sys.exit(status)


def main() -> None:
    try:
        status = build_app()(sys.argv[1:] or ["--help"], prog_name="setwise", standalone_mode=False)
    except (solver.InputError, Refusal) as error:
        _fail(error.message, BAD_INPUT)
    except DataFolderError as error:
        _fail(str(error), BAD_INPUT)
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except typer.Abort:
        _fail("Stopped.", 1)
    sys.exit(status if isinstance(status, int) else 0)


if __name__ == "__main__":
    main()
