"""`plyground rate`."""

import json
from pathlib import Path
from typing import Any

import click

from plyground import GAMES
from plyground.cli._arguments import GameName, OutputFile
from plyground.cli._confinement import confined_on_request
from plyground.cli._shared import clean_exit, echo, progress_bar, save_review, warn


@click.command(
    short_help="Measure your bot against the engine's levels.",
    context_settings={"ignore_unknown_options": True},
)
@click.argument("game", type=GameName(GAMES))
@click.argument("bot", metavar="COMMAND", nargs=-1, required=True)
@click.option(
    "--games",
    type=int,
    metavar="N",
    default=20,
    show_default=True,
    help="The most games against one level.",
)
@click.option(
    "--seed", type=int, metavar="N", default=0, show_default=True, help="Fixes the levels' moves."
)
@click.option("-j", "--jobs", type=int, metavar="N", help="Games at once.  [default: one a core]")
@click.option("-t", "--timeout", type=float, metavar="S", help="Seconds for a move.  [default: 5]")
@click.option(
    "--startup", type=float, metavar="S", help="Extra seconds for a first move.  [default: 5]"
)
@click.option(
    "--html", type=OutputFile(".html"), help="Save the review of a lost game as a replay."
)
@confined_on_request
@click.option("--json", "as_json", is_flag=True, help="Print the rating as JSON and nothing else.")
def command(
    game: str,
    bot: tuple[str, ...],
    games: int,
    seed: int,
    jobs: int | None,
    timeout: float | None,
    startup: float | None,
    html: Path | None,
    as_json: bool,
    **confinement: Any,
) -> None:
    """Find the strongest level that the bot COMMAND holds its own against. For example:

    \b
      plyground rate builders "python bot.py"
    """
    from plyground.rating import rate

    if len(bot) > 1:
        raise click.UsageError(
            f"{bot[1]} is no option of rate. If it is part of the bot's command, write: "
            f'plyground rate {game} "{" ".join(bot)}"'
        )
    with clean_exit():
        with progress_bar() as bar:
            task = bar.add_task("Starting", total=None)

            def on_game(opponent: str) -> None:
                bar.update(task, advance=1, description=f"Against {opponent}")

            rating = rate(
                game,
                bot[0],
                games=games,
                seed=seed,
                jobs=jobs,
                timeout=timeout,
                startup=startup,
                on_game=on_game,
                on_warning=warn,
                **confinement,
            )
        echo(json.dumps(rating.to_dict(), indent=2) if as_json else repr(rating))
        if html and rating.review:
            save_review(rating.review, html)
        elif html:
            echo(f"The bot lost no game on the board, so {html} was not written.", err=True)
