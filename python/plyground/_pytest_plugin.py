"""`pytest --plyground` runs a course's own tests against plyground's classes."""

import pytest

from plyground import __version__
from plyground._names import MODULES, bind_names, names_are_bound, unbind_names

_NAMES = ", ".join(MODULES)


def pytest_addoption(parser: "pytest.Parser") -> None:
    parser.getgroup("plyground").addoption(
        "--plyground",
        action="store_true",
        help=f"import {_NAMES} from plyground, ahead of any local file",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: "pytest.Config") -> None:
    # The earliest hook there is, because a conftest.py may import the names too.
    if early_config.known_args_namespace.plyground and not names_are_bound():
        bind_names()
        early_config.add_cleanup(unbind_names)


def pytest_report_header() -> list[str]:
    if not names_are_bound():
        return []
    return [f"plyground {__version__}: {_NAMES} are bound to plyground, not to local files"]
