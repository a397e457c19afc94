"""How well the search plays Lasker Morris against a depth-4 alpha-beta and a random player.

The full measurement is `lasker.py --alpha-beta 100 --random 100`.
"""

import argparse
import math
import random
from collections import Counter
from collections.abc import Callable

from plyground import Position, best_move
from plyground._core import _MILLS

Opponent = Callable[[Position, random.Random], str]

DEPTH = 4
WIN = 10_000
STONE = 100
LINE_VALUES = {(2, 0): 10, (3, 0): 20, (0, 2): -10, (0, 3): -20}


def evaluate(position: Position) -> int:
    """Stones, mills and open pairs, for the side to move: what a good student would count."""
    me, pieces, hands = position.turn, position.pieces, position.hands
    assert hands
    owners = list(pieces.values())
    score = STONE * (hands[me] + owners.count(me) - hands[1 - me] - owners.count(1 - me))
    for mill in _MILLS:
        line = [pieces.get(point) for point in mill]
        score += LINE_VALUES.get((line.count(me), line.count(1 - me)), 0)
    return score


def captures_first(moves: list[str]) -> list[str]:
    return sorted(moves, key=lambda move: move.endswith("r0"))


def negamax(position: Position, depth: int, alpha: float, beta: float) -> float:
    if outcome := position.outcome:
        if outcome.winner is None:
            return 0
        return WIN + depth if outcome.winner == position.turn else -WIN - depth
    if depth == 0:
        return evaluate(position)
    for move in captures_first(position.legal_moves()):
        alpha = max(alpha, -negamax(position.play(move), depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


def alpha_beta(position: Position, chance: random.Random) -> str:
    """The best move at `DEPTH` plies. Chance picks among equals, so that games differ."""
    moves = position.legal_moves()
    chance.shuffle(moves)
    best, alpha = moves[0], -math.inf
    for move in captures_first(moves):
        score = -negamax(position.play(move), DEPTH - 1, -math.inf, -alpha)
        if score > alpha:
            best, alpha = move, score
    return best


def at_random(position: Position, chance: random.Random) -> str:
    return chance.choice(position.legal_moves())


def play(opponent: Opponent, number: int, seconds: float) -> str:
    """The search's result in game `number`. It has the first move in every other game."""
    side, chance = number % 2, random.Random(number)
    position = Position("laskermorris")
    while (outcome := position.outcome) is None:
        is_ours = position.turn == side
        position = position.play(
            best_move(position, seconds) if is_ours else opponent(position, chance)
        )
    return {side: "won", None: "drawn"}.get(outcome.winner, "lost")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alpha-beta", type=int, default=2, metavar="GAMES")
    parser.add_argument("--random", type=int, default=10, metavar="GAMES")
    parser.add_argument("--seconds", type=float, default=0.1, help="the search's time for a move")
    options = parser.parse_args()
    print(f"Lasker Morris at {options.seconds:g} s a move")
    print(f"  {'against':<20}  games    won  drawn   lost")
    for name, opponent, games in (
        (f"depth-{DEPTH} alpha-beta", alpha_beta, options.alpha_beta),
        ("random", at_random, options.random),
    ):
        results = Counter(play(opponent, number, options.seconds) for number in range(games))
        counts = "".join(f"{results[result]:7}" for result in ("won", "drawn", "lost"))
        print(f"  {name:<20}{games:7}{counts}", flush=True)


if __name__ == "__main__":
    main()
