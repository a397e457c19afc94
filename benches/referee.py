"""What refereeing costs on top of starting two instant tic-tac-toe bots.

Set CS4341_REFEREE to the course's `cs4341-referee` program to compare with it.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
from plyground import Position
from plyground.record import GameRecord
from plyground.tournament import run_tournament
from plyground.tournament._match import Played

BOT = [sys.executable, str(Path(__file__).parents[1] / "examples/bots/plain_tictactoe_bot.py")]
COMMAND = " ".join(f'"{word}"' for word in BOT)
GAMES_PER_BASELINE = 5
DISTINCT_GAMES = 5000


def start_bots() -> float:
    """The seconds for two bots to start side by side, read END and exit."""
    began = time.perf_counter()
    bots = [subprocess.Popen(BOT, stdin=subprocess.PIPE, bufsize=0) for _ in range(2)]
    for bot in bots:
        assert bot.stdin
        bot.stdin.write(b"END\n")
    for bot in bots:
        bot.communicate()
    return time.perf_counter() - began


def referee_once(program: list[str]) -> float:
    # Without -nv, the course's referee would listen on every network interface.
    call = [*program, "tictactoe", "-p", COMMAND, "-nv"]
    began = time.perf_counter()
    printed = subprocess.run(call, capture_output=True, check=True).stdout
    seconds = time.perf_counter() - began
    assert b"winner: orange" in printed.lower(), printed
    return seconds


def one_command(runs: int) -> None:
    programs = {"plyground referee": [sys.executable, "-m", "plyground", "referee"]}
    if peer := os.environ.get("CS4341_REFEREE"):
        programs["cs4341-referee"] = [peer]
    rounds = [[start_bots(), *map(referee_once, programs.values())] for _ in range(runs)]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print(f"One game as a command, median of {runs}")
    for name, seconds in zip(["starting the bots", *programs], medians, strict=True):
        print(f"  {name:<20}{seconds * 1000:8.0f} ms")
    if peer:
        print(f"  plyground is {medians[2] / medians[1]:.1f}x faster")
    else:
        print("  (set CS4341_REFEREE to compare with the course's referee)")


def tournament(agents: int, format_: str) -> None:
    baselines, memory = [], []

    def between_games(played: int, total: int) -> None:
        # With one job nothing else runs now, and both timings see the same load on the machine.
        if played % GAMES_PER_BASELINE == 0:
            baselines.append(start_bots())
            memory.append(psutil.Process().memory_info().rss)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bench.toml")
        entries = "".join(f"bot{number} = {json.dumps(COMMAND)}\n" for number in range(agents))
        file.write_text(f'game = "tictactoe"\nsettings.format = "{format_}"\n[agents]\n{entries}')
        began = time.perf_counter()
        results = run_tournament(file, jobs=1, on_progress=between_games)
        game = (time.perf_counter() - began - sum(baselines)) / results.games
    assert not any(row.forfeits for row in results.standings)
    bots = statistics.mean(baselines)
    print(
        f"  {agents:6}{results.games:7}{game * 1000:11.1f}{bots * 1000:14.1f}"
        f"{game / bots:7.2f}{max(memory) / 1e6:9.1f}"
    )


def big_report(agents: int) -> None:
    """`--html` for a round robin whose games are drawn from a pool of random ones."""
    chance = random.Random(0)
    games = []
    for _ in range(DISTINCT_GAMES):
        position = Position("laskermorris")
        while position.outcome is None:
            position = position.play(chance.choice(position.legal_moves()))
        times = tuple(round(chance.random(), 3) for _ in position.moves)
        games.append(replace(GameRecord.from_position(position), seconds=times))
    with tempfile.TemporaryDirectory() as folder:
        file, report = Path(folder, "big.toml"), Path(folder, "big.html")
        entries = "".join(f"bot{number} = {json.dumps(COMMAND)}\n" for number in range(agents))
        file.write_text(f'game = "laskermorris"\n[agents]\n{entries}')

        def decide(match: Any) -> Played:
            names = tuple(agent.name for agent in match.agents)
            return Played(replace(chance.choice(games), players=names), "kernel")

        with mock.patch("plyground.tournament._workers.play_match", decide):
            played = run_tournament(file, jobs=256).games
        command = [sys.executable, "-m", "plyground", "tournament", file, "--html", report]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            peak = seconds = 0.0
            with suppress(psutil.Error):
                while run.poll() is None:
                    peak, seconds = max(peak, run.memory_info().rss), sum(run.cpu_times()[:2])
                    time.sleep(0.05)
        assert run.returncode == 0
        print(
            f"\nThe report on {agents} agents and {played:,} games: {seconds:.1f} CPU seconds,"
            f" {peak / 1e6:.0f} MB of memory, {report.stat().st_size / 1e6:.1f} MB written"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7, help="of the single command")
    parser.add_argument("--format", choices=["groups", "round-robin"], default="groups")
    options = parser.parse_args()
    one_command(options.runs)
    print(f"\nTournaments ({options.format}), one game at a time")
    print("  agents  games  ms a game  ms for bots   ratio  peak MB")
    for agents in (30, 100):
        tournament(agents, options.format)
    big_report(300)


if __name__ == "__main__":
    main()
