import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from plyground import GAMES, IllegalMoveError, InvalidMoveError, Outcome, Position

VECTORS = Path(__file__).parent.parent / "vectors"


def builders_notation(numbers):
    pairs = zip(numbers[::2], numbers[1::2], strict=True)
    return " ".join(f"{'abcde'[col]}{5 - row}" for row, col in pairs)


def test_tictactoe_has_the_known_counts():
    start = Position("tictactoe")
    counts = [start.perft(depth) for depth in range(11)]
    assert counts == [1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]
    positions, layer = set(), {start}
    while layer:
        positions |= layer
        layer = {position.play(move) for position in layer for move in position.legal_moves()}
    assert len(positions) == 5478
    assert sum(position.outcome is None for position in positions) == 4520


def test_the_builders_vectors():
    for vector in json.loads((VECTORS / "builders_perft.json").read_text()):
        moves = map(builders_notation, [vector["x"], vector["o"], *vector["moves"]])
        position = Position("builders", moves)
        assert [position.perft(depth) for depth in (1, 2, 3)] == vector["perft"]


def test_the_lasker_morris_vectors():
    for vector in json.loads((VECTORS / "lasker_perft.json").read_text()):
        position = Position("laskermorris", vector["moves"])
        assert [position.perft(depth) for depth in (1, 2, 3)] == vector["perft"]


@pytest.mark.parametrize("game", GAMES)
def test_whole_games(game):
    rng = random.Random(1)
    for _ in range(5):
        position, played, seen = Position(game), [], set()
        while moves := position.legal_moves():
            assert (position.outcome, position.turn) == (None, len(played) % 2)
            assert len(set(moves)) == len(moves) == position.perft(1)
            for stale in sorted(seen - set(moves))[:20]:
                with pytest.raises(IllegalMoveError, match=f"^{stale} is illegal: ."):
                    position.play(stale)
            seen.update(moves)
            played.append(rng.choice(moves))
            before, position = position, position.play(f" {played[-1].upper()}\r\n")
            assert before.legal_moves() == moves
        assert (position.game, position.moves) == (game, played)
        with pytest.raises(IllegalMoveError, match="the game is over"):
            position.play(played[-1])
        pickled = pickle.loads(pickle.dumps(position))
        for clone in (copy.copy(position), copy.deepcopy(position), pickled, eval(repr(position))):
            assert (clone, hash(clone), clone.moves) == (position, hash(position), played)
            assert clone.outcome == pickle.loads(pickle.dumps(position.outcome))


def test_positions_are_equal_whatever_the_order_of_moves():
    one, other = (Position("tictactoe", moves.split()) for moves in ["a1 b2 c3", "c3 b2 a1"])
    assert len({one, other}) == 1
    assert one != Position("tictactoe", ["b2", "a1", "c3"])
    assert one != "a1"
    assert Position("tictactoe") != Position("builders")
    assert Position("builders", ["c4\tc3"]).moves == ["c3 c4"]


def test_what_a_picture_needs():
    won = Position("tictactoe", ["a1", "a2", "b2", "a3", "c3"])
    assert won.outcome == Outcome(0, "line")
    assert won.squares[:4] == ["a3", "b3", "c3", "a2"]
    assert won.pieces == {"a1": 0, "b2": 0, "c3": 0, "a2": 1, "a3": 1}
    assert (won.winning_squares, won.heights, won.hands) == (["c3", "b2", "a1"], None, None)
    assert str(won) == "3 O . X\n2 O X .\n1 X . .\n  a b c"
    heights = Position("builders", ["c3 c4", "b2 d4", "c3 d3 d2"]).heights
    assert (len(heights), heights["d2"], sum(heights.values())) == (25, 1, 1)
    assert Position("laskermorris", ["h1 d2 r0"]).hands == (9, 10)


def test_a_position_cannot_be_changed():
    position = Position("tictactoe", ["b2"])
    position.moves.clear()
    position.legal_moves().clear()
    with pytest.raises(AttributeError):
        position.turn = 0
    assert (position.moves, len(position.legal_moves())) == (["b2"], 8)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("text", ["", "z9", "a1 " * 10**5, "b2b2", "é1", "\ud800", "a\0"], ids=len)
def test_text_that_is_no_move(game, text):
    with pytest.raises(InvalidMoveError, match=r"is not a move: .*such as") as raised:
        Position(game).play(text)
    assert isinstance(raised.value, ValueError)
    assert len(str(raised.value)) < 300
    assert type(pickle.loads(pickle.dumps(raised.value))) is InvalidMoveError


def test_other_mistakes_are_explained():
    with pytest.raises(ValueError, match="choose one of tictactoe, builders, laskermorris"):
        Position("chess")
    with pytest.raises(TypeError, match="brackets"):
        Position("tictactoe", "b2")
    with pytest.raises(TypeError, match="a move is a string"):
        Position("tictactoe").play(4)
    for depth in (-1, 10**30):
        with pytest.raises(ValueError, match="depth must be"):
            Position("tictactoe").perft(depth)
    assert Position("tictactoe", np.array(["b2"])).perft(np.int8(1)) == 8
