"""What confinement adds to a check and to a tournament's game, in alternating runs."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from check import CHECKS, ROOT
from plyground.tournament import run_tournament

CHECK_RUNS = 7
TOURNAMENT_RUNS = 15
GAMES_PER_COLOUR = 25


def seconds(run: Callable[[bool], object], runs: int) -> tuple[float, float]:
    """The median without confinement, and the median of what it adds within a pair of runs."""
    pairs = []
    for number in range(runs):
        pair = {}
        for unconfined in (True, False) if number % 2 else (False, True):
            began = time.perf_counter()
            run(unconfined)
            pair[unconfined] = time.perf_counter() - began
        pairs.append((pair[True], pair[False] - pair[True]))
    plain, added = map(statistics.median, zip(*pairs, strict=True))
    return plain, added


def check(assignment: str, path: Path, unconfined: bool) -> None:
    command = [sys.executable, "-m", "plyground", "check", assignment, str(path)]
    subprocess.run(command + ["--unconfined"] * unconfined, stdout=subprocess.DEVNULL, check=True)


def tournament(file: Path, unconfined: bool) -> None:
    results = run_tournament(file, jobs=1, unconfined=unconfined)
    assert not any(row.forfeits for row in results.standings)
    results.db.unlink()


def games() -> None:
    with tempfile.TemporaryDirectory() as folder:
        lines = ['game = "tictactoe"', f"settings.games = {GAMES_PER_COLOUR}", "[agents]"]
        for name in ("ada", "bob"):
            Path(folder, name).mkdir()
            bot = shutil.copy(ROOT / "examples/bots/plain_tictactoe_bot.py", Path(folder, name))
            lines.append(f"{name} = {json.dumps(str(bot))}")
        (file := Path(folder, "bench.toml")).write_text("\n".join(lines))
        plain, added = seconds(partial(tournament, file), TOURNAMENT_RUNS)
    each = 1000 / (2 * GAMES_PER_COLOUR)
    print(f"A tournament's game: {plain * each:.1f} ms unconfined, {added * each:+.1f} ms confined")


def checks() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for assignment, name, path in CHECKS:
        if path.exists():
            plain, added = seconds(partial(check, assignment, path), CHECK_RUNS)
            print(
                f"{assignment:11}{name:27}{plain:6.2f} s unconfined, {added / plain:+.1%} confined"
            )


if __name__ == "__main__":
    games()
    checks()
