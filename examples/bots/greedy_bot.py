"""A Lasker Morris bot that looks two moves ahead and counts stones."""

from plyground import Position
from plyground.referee import run_bot


def value(position: Position, me: int) -> int:
    if position.outcome is not None:
        return {me: 100, None: 0}.get(position.outcome.winner, -100)
    hands = position.hands or (0, 0)
    owners = list(position.pieces.values())
    return hands[me] + owners.count(me) - hands[1 - me] - owners.count(1 - me)


def choose(position: Position) -> str:
    def worst_case(move: str) -> int:
        after = position.play(move)
        replies = [after.play(reply) for reply in after.legal_moves()] or [after]
        return min(value(reply, position.turn) for reply in replies)

    return max(position.legal_moves(), key=worst_case)


if __name__ == "__main__":
    run_bot("laskermorris", choose)
