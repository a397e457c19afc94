"""A match between two engines, from random openings that each plays from both sides.

An engine is `plyground`; or `peer`, the santorini-ai program that SANTORINI_ENGINE names; or
plyground with settings: `level=easy`, `threads=2`, `nodes=5000`, `seconds=0.2`, or
`python=other/.venv/bin/python` for another build. Join several settings with commas.
"""

import argparse
import math
import os
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from _engines import PEER_VARIABLE, Engine, Reply, start
from plyground import GAMES, Position


@dataclass
class Tally:
    """The first engine's points for each opening, and each engine's replies with their times."""

    pairs: list[tuple[float, float]] = field(default_factory=list)
    replies: tuple[list[tuple[Reply, float]], ...] = field(default_factory=lambda: ([], []))


def opening(game: str, plies: int, seed: str) -> Position:
    chooser = random.Random(seed)
    position = Position(game)
    for _ in range(plies):
        unfinished = [m for m in position.legal_moves() if position.play(m).outcome is None]
        position = position.play(chooser.choice(unfinished))
    return position


def play_game(
    position: Position, engines: list[Engine], first_side: int, seconds: float, tally: Tally
) -> float:
    """The points of the first engine, which plays `first_side`."""
    seeds = random.Random(repr(position))
    while position.outcome is None:
        mover, started = position.turn ^ first_side, time.perf_counter()
        reply = engines[mover].choose(position, seconds, seeds.getrandbits(32))
        tally.replies[mover].append((reply, time.perf_counter() - started))
        position = position.play(reply.move)
    winner = position.outcome.winner
    return 0.5 if winner is None else float(winner == first_side)


def play_openings(openings: list[Position], options: argparse.Namespace, tally: Tally) -> None:
    with ExitStack() as stack:
        engines = [stack.enter_context(closing(start(e))) for e in (options.first, options.second)]
        for position in openings:
            points = [play_game(position, engines, side, options.seconds, tally) for side in (0, 1)]
            tally.pairs.append((points[0], points[1]))
            if options.progress:
                print(score_line(tally.pairs), file=sys.stderr)


def interval(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    """Wilson's 95% interval. An opening's two games are not independent, so their observed
    variance decides how many games the match is worth."""
    scores = [sum(pair) / 2 for pair in pairs]
    mean, variance = statistics.fmean(scores), statistics.pvariance(scores)
    games = len(scores) * (mean * (1 - mean) / variance if variance else 1)
    weight = 1.96**2 / games
    spread = math.sqrt(weight * mean * (1 - mean) + weight**2 / 4)
    return (mean + weight / 2 - spread) / (1 + weight), (mean + weight / 2 + spread) / (1 + weight)


def score_line(pairs: list[tuple[float, float]]) -> str:
    games = [points for pair in pairs for points in pair]
    low, high = interval(pairs)
    return (
        f"{games.count(1)} won, {games.count(0.5)} drawn, {games.count(0)} lost: "
        f"{statistics.fmean(games):.1%} (95% interval {low:.1%} to {high:.1%})"
    )


def effort_line(replies: list[tuple[Reply, float]]) -> str:
    speed = sum(r.nodes for r, _ in replies) / sum(r.seconds_counted for r, _ in replies)
    seconds = statistics.median(seconds for _, seconds in replies)
    depth = statistics.median(reply.depth for reply, _ in replies)
    return f"median move {seconds:.3f} s at depth {depth:g}, {speed / 1e6:.2f} million nodes/s"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", default="plyground")
    parser.add_argument("second", nargs="?", default="peer")
    parser.add_argument("--game", choices=GAMES, default="builders")
    parser.add_argument("--openings", type=int, default=10, help="each is played twice")
    parser.add_argument("--plies", type=int, default=4, help="random moves in an opening")
    parser.add_argument("--seconds", type=float, default=0.1, help="for each move")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="games at once; one core each")
    parser.add_argument("--progress", action="store_true", help="show the score as it changes")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if "peer" in (options.first, options.second) and PEER_VARIABLE not in os.environ:
        print(f"Skipped: set {PEER_VARIABLE} to the path of santorini-ai's uci program.")
        return
    seeds = (f"{options.seed}/{number}" for number in range(options.openings))
    openings, tally = [opening(options.game, options.plies, seed) for seed in seeds], Tally()
    with ThreadPoolExecutor(options.jobs) as pool:
        shares = [openings[job :: options.jobs] for job in range(options.jobs)]
        list(pool.map(lambda share: play_openings(share, options, tally), shares))
    print(f"{options.first} against {options.second}: {score_line(tally.pairs)}")
    for name, replies in zip((options.first, options.second), tally.replies, strict=True):
        print(f"  {name}: {effort_line(replies)}")


if __name__ == "__main__":
    main()
