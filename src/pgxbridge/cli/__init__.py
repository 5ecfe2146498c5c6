"""The command line. Commands import the package when they run, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

import pgxbridge as pgx

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)


@app.callback()
def _main() -> None:
    """Predict anticancer drug response, and validate it across studies."""


@app.command()
def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="The h5ad to write.")] = Path(
        "pgxbridge_demo.h5ad"
    ),
    drug: Annotated[
        list[str] | None, typer.Option(help="A drug to run; repeat it for more. [default: all 16]")
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Repeats of 10-fold cross-validation.")] = 1,
    force: Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")] = False,
) -> None:
    """Cross-validate on the bundled GDSC data, and validate on CCLE's IC50s."""
    from ._demo import run_demo

    try:
        if output.exists() and not force:
            raise FileExistsError(f"{output} exists. Pass --force to replace it, or another --output.")
        if not output.parent.is_dir():
            raise FileNotFoundError(f"No such folder: {output.parent}")
        study, summary = run_demo(drug, repeats)
        typer.echo(summary)
        pgx.io.write_h5ad(study, output)
    except (ValueError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from None
    typer.echo(f"\nWrote {output}")
