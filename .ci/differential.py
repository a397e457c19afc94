"""Plays the same calls on plyground's BuildersGame and on the assignment's solution.

Usage: differential.py PATH/TO/builders_solution.py
"""

import io
import random
import runpy
import sys
from collections import Counter
from contextlib import redirect_stdout
from typing import Any

from plyground import BuildersGame

GAMES = 600
NEAR_MISSES = 6
STRAY_NUMBERS = [-1, 5, 256, 257, -256, 2**32, 2**64 + 1, -(10**30), 1e300, float("nan")]
PLAYERS = ["x", "o", "X", "z", "", None, 0, ["x"]]


def view(game: Any) -> tuple[str, str]:
    with redirect_stdout(io.StringIO()) as board:
        game.print_board()
    return game.get_current_state(), board.getvalue()


def near_miss(call: tuple[Any, ...], rng: random.Random) -> tuple[Any, ...]:
    """`call` with one argument changed. It may still be legal."""
    index = rng.randrange(len(call))
    changed: object
    if isinstance(call[index], str):
        changed = rng.choice(PLAYERS)
    elif rng.random() < 0.15:
        changed = rng.choice(STRAY_NUMBERS)
    else:
        changed = call[index] + rng.choice([-2, -1, 1, 2])
    return (*call[:index], changed, *call[index + 1 :])


def compare_game(solution: Any, seed: int) -> tuple[str, str, int]:
    """Return who won, how, and the number of calls compared."""
    rng = random.Random(seed)
    ours = BuildersGame()
    calls: list[tuple[Any, ...]] = []

    def compare(call: tuple[Any, ...]) -> None:
        calls.append(call)
        method = "make_move" if len(call) == 6 else "initial_placement"
        expected, got = getattr(solution, method)(*call), getattr(ours, method)(*call)
        if got is not expected or view(ours) != view(solution):
            sys.exit(f"seed {seed}: expected {expected!r}, got {got!r}, after {calls}")

    earlier: list[tuple[Any, ...]] = [(0, 0, 1, 1, 0, 0)]
    while legal := ours.legal_moves():
        for _ in range(NEAR_MISSES):
            compare(near_miss(rng.choice(legal), rng))
        compare(rng.choice(earlier))
        earlier.append(rng.choice(legal))
        compare(earlier[-1])
    for call in earlier:
        compare(call)
    outcome = ours.to_position().outcome
    assert outcome is not None
    return ours.get_current_state(), outcome.reason, len(calls)


def main(solution_file: str) -> None:
    solution = runpy.run_path(solution_file)["BuildersGame"]
    games = [compare_game(solution(), seed) for seed in range(GAMES)]
    endings = Counter((state, reason) for state, reason, _ in games)
    print(f"{GAMES} games and {sum(calls for *_, calls in games)} calls agree: {dict(endings)}")
    if len(endings) < 4:
        sys.exit("each player must win both by climbing and by blocking")


if __name__ == "__main__":
    main(*sys.argv[1:])
