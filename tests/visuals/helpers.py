import os
import random
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from xml.etree import ElementTree

import psutil
import pytest
from plyground import Position

PATIENCE = 60
HOSTILE = "</script><img src=x onerror=alert(1)>&\"'"
X_WINS = ["a3", "a2", "b3", "b2", "c3"]
PLYGROUND = [sys.executable, "-m", "plyground"]


def unavailable(reason):
    """A browser test that cannot run is skipped, except in CI, where that would hide it."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def random_game(game, seed):
    """Every position of one game, the first and the last included."""
    choose = random.Random(seed).choice
    positions = [Position(game)]
    while positions[-1].outcome is None:
        positions.append(positions[-1].play(choose(positions[-1].legal_moves())))
    return positions


def elements(svg, name):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{name}"))


def words(svg):
    return [element.text for element in elements(svg, "text")]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return found


@contextmanager
def running(command, env=(), **options):
    """A process that is stopped afterwards, with whatever it started."""
    env = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"} | dict(env)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | options
    with subprocess.Popen(command, env=env, text=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                family = psutil.Process(process.pid).children(recursive=True)
                process.kill()
                for child in family:
                    with suppress(psutil.NoSuchProcess):
                        child.kill()


def url_printed_by(process):
    return next(word for word in process.stdout.readline().split() if word.startswith("http://"))


def square(scope, name):
    return scope.locator(f"[data-square={name}]")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)
