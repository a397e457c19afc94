"""The options that `plyground check` and `plyground autograder` share."""

from collections.abc import Callable
from typing import TypeVar

import click

from plyground.cli._arguments import GameName

_Command = TypeVar("_Command", bound=Callable[..., None])


def _weights(
    ctx: click.Context, param: click.Parameter, given: tuple[str, ...]
) -> dict[str, float]:
    weights = {}
    for text in given:
        name, _, number = text.partition("=")
        try:
            weights[name.strip()] = float(number)
        except ValueError:
            raise click.BadParameter(f"write it like loads=2, not {text!r}.") from None
    return weights


_OPTIONS = [
    click.argument(
        "assignment",
        type=GameName(["builders", "se4", "tictactoe"]),
        metavar="ASSIGNMENT",
    ),
    click.option(
        "--weight",
        "weights",
        multiple=True,
        metavar="RULE=N",
        callback=_weights,
        help="Give a rule this weight; 0 leaves it out. May be repeated.",
    ),
    click.option(
        "--states",
        type=click.Choice(["playerA_WON", "X_WON"]),
        help="Accept only this spelling of the Builders states.",
    ),
    click.option("--seed", default=0, show_default=True, help="Chooses the generated games."),
    click.option(
        "--points",
        type=float,
        default=100,
        show_default=True,
        help="Full marks, in a grade book or on Gradescope.",
    ),
    click.option(
        "--visibility",
        type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
        default="visible",
        show_default=True,
        help="When Gradescope shows students the results.",
    ),
]


def grading_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
