"""`plyground tournament`: run or resume a tournament."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plyground.cli._arguments import OutputFile
from plyground.cli._shared import clean_exit, echo, progress_bar

if TYPE_CHECKING:
    from plyground.tournament import Results


@click.command(short_help="Run or resume a tournament of bots.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--db", type=OutputFile(".db"), help="Keep the games here.  [default: FILE with .db]")
@click.option(
    "--jobs", "-j", type=int, metavar="N", help="Games to play at once.  [default: one a core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
@click.option("--csv", type=OutputFile(".csv"), help="Save the standings for a spreadsheet.")
@click.option(
    "--html", type=OutputFile(".html"), help="Save a report with cross tables and replays."
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON and nothing else.")
def command(
    file: Path,
    db: Path | None,
    jobs: int | None,
    scheduler: str | None,
    csv: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Run the tournament in FILE, or the rest of it if it was interrupted.

    FILE is TOML, such as:

    \b
      game = "laskermorris"
      [agents]
      ada = "python ada/bot.py"
      bob = "java -jar bob.jar"
    """
    from plyground.tournament import run_tournament
    from plyground.tournament._run import default_database

    if file.suffix.lower() == ".db":
        raise click.UsageError(f"{file} holds the games. To resume, give the .toml file again.")
    db = db or default_database(file)
    paths = [path.resolve() for path in (file, db, csv, html) if path]
    if len(set(paths)) < len(paths):
        raise click.UsageError("FILE, --db, --csv and --html must be different files.")
    with clean_exit():
        # An instructor's game may print, and that must not get among the results.
        with redirect_stdout(sys.stderr), _progress_bar(db) as on_progress:
            results = run_tournament(
                file, db=db, jobs=jobs, scheduler=scheduler, on_progress=on_progress
            )
        if csv:
            results.save_csv(csv)
        if html:
            results.save_html(html)
        echo(results.to_json() if as_json else _table(results))
        if not (as_json or html) and any(row.forfeits for row in results.standings):
            echo("To see the reason for each forfeit, run this again with --html report.html.")


@contextmanager
def _progress_bar(db: Path) -> Iterator[Callable[[int, int], None]]:
    with progress_bar() as bar:

        def show(played: int, total: int) -> None:
            if not bar.tasks:
                if played:
                    echo(f"{played} of {total} games are already in {db}.", err=True)
                bar.add_task("Playing", total=total, completed=played)
            bar.update(bar.task_ids[0], completed=played)

        yield show


def _table(results: Results) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("#", "Agent", "Points", "Won", "Drawn", "Lost", "Forfeits"):
        table.add_column(
            heading, justify="left" if heading == "Agent" else "right", overflow="fold"
        )
    for row in results.standings:
        name = Text.assemble(row.agent, (f" ({row.team})" if row.team else "", "dim"))
        counts = (row.points, row.wins, row.draws, row.losses, row.forfeits)
        table.add_row(str(row.rank), name, *map(str, counts))
    console = Console()
    with console.capture() as capture:
        console.print(table)
    order = " Agents are ranked by how far they got." if len(results.rounds) > 1 else ""
    return f"{capture.get()}\n{results.games} games, kept in {results.db}.{order}"
