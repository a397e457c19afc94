"""The options that say what students' code may reach."""

import click

from plyground.cli._arguments import all_of

_allowances = all_of(
    click.option(
        "--allow-read",
        multiple=True,
        metavar="PATH",
        type=click.Path(),
        help="Let the code read this file or folder. May be repeated.",
    ),
    click.option(
        "--allow-env",
        multiple=True,
        metavar="NAME",
        help="Give the code this environment variable. May be repeated.",
    ),
    click.option("--allow-network", is_flag=True, help="Let the code use the network."),
)
confined_by_default = all_of(
    _allowances,
    click.option("--unconfined", is_flag=True, help="Run the code with all your own rights."),
)
confined_on_request = all_of(
    click.option("--confine", is_flag=True, help="Confine the code as a tournament would."),
    _allowances,
)
