import glob
import json
import os
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from plyground.cli import main
from plyground.referee import Referee, TicTacToe

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
PLYGROUND = [sys.executable, "-m", "plyground"]
PYTHON = f'"{sys.executable}"'
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and sessions")

# Takes the first free square, and leaves to the test what is around and in place of send().
SOURCE = """\
import os, sys, time
{imports}
free = "a1 b1 c1 a2 b2 c2 a3 b3 c3".split()
def send(move):
    print(move)
def end(line):
    pass
{setup}
for line in sys.stdin:
    line = line.strip()
    if line.startswith("END"):
        end(line)
        break
    if line in free:
        free.remove(line)
    if line not in ("orange", "O") and free:
        send(free.pop(0))
"""
# Between two such bots, blue wins on the diagonal.
PLAIN_GAME = ("a1", "b1", "c1", "a2", "b2", "c2", "a3")


def bot(folder, setup="", flags="-S"):
    """The command of a new tic-tac-toe bot that runs `setup` first. -S halves its start-up."""
    path = folder / f"bot{len(list(folder.glob('bot*.py')))}.py"
    imports = "; ".join(f"import {name}" for name in ("signal", "subprocess") if name in setup)
    path.write_text(SOURCE.format(imports=imports, setup=textwrap.dedent(setup)), encoding="utf-8")
    return f'{PYTHON} {flags} "{path}"'


def scripted(folder, *lines):
    """The command of a bot for any game that says these lines, whatever it is told."""
    return bot(folder, f"print(*{lines!r}, sep='\\n'); sys.stdin.read(); sys.exit()")


def play(blue, orange, **limits):
    return Referee(TicTacToe(blue, orange), **{"timeout": 30, **limits}).run()


def environment():
    return {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


def plyground(*arguments, cwd, env=None, stdin=""):
    return subprocess.run(
        [*PLYGROUND, *map(str, arguments)],
        cwd=cwd,
        env={**environment(), "PYTHONIOENCODING": "utf-8", **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def invoke(*arguments):
    """The command in this process, which saves starting Python."""
    return CliRunner().invoke(main, list(map(str, arguments)))


def invoke_json(*arguments):
    done = invoke(*arguments, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def plyground_json(*arguments, **options):
    done = plyground(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@contextmanager
def started(command, cwd, **options):
    with subprocess.Popen(command, cwd=cwd, env=environment(), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def found_in(folder, pattern):
    """Like `Path.glob`, which fails if a scratch folder goes while it is being searched."""
    return [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]


def noted_pids(folder):
    """The processes that have written NUMBER.pid into the folder."""
    return [int(path.stem) for path in folder.glob("*.pid")]


def survivors(folder):
    alive = []
    for pid in noted_pids(folder):
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                alive.append(pid)
    return alive
