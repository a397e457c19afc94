import copy
import itertools
import json
import random

import numpy as np
import pytest
from assignments.helpers import TESTS, placed_builders, printed
from plyground import BuildersGame, Position

CASES = json.loads((TESTS / "vectors/builders_cases.json").read_text())
PERFT = json.loads((TESTS / "vectors/builders_perft.json").read_text())


def call(game, args):
    return (game.make_move if len(args) == 6 else game.initial_placement)(*args)


def random_game(seed, cls=BuildersGame):
    rng, game = random.Random(seed), cls()
    while moves := game.legal_moves():
        assert call(game, rng.choice(moves)) is True
    return game


def about_to_climb():
    """The first seeded game in which the mover can step onto level 3, and that move."""
    for seed in itertools.count():
        rng, game = random.Random(seed), placed_builders()
        while moves := game.legal_moves():
            position = game.to_position()
            heights = [position.heights[square] for square in position.squares]
            for move in moves:
                if heights[move[2] * 5 + move[3]] == 3:
                    return game, move
            game.make_move(*rng.choice(moves))
    raise AssertionError


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_the_vectors_of_calls(case):
    game = BuildersGame()
    for args, expected in zip(case["calls"], case["returns"], strict=True):
        why = game.why_illegal if len(args) == 6 else game.why_illegal_placement
        assert (why(*args) is None) is expected
        assert call(game, args) is expected
    assert game.get_current_state() == case["state"]


def test_the_vectors_of_move_counts():
    for vector in PERFT:
        game = BuildersGame()
        for args in [[*vector["x"], "x"], [*vector["o"], "o"], *vector["moves"]]:
            assert call(game, args)
        children = [copy.copy(game) for _ in game.legal_moves()]
        assert all(map(call, children, game.legal_moves()))
        replies = sum(len(child.legal_moves()) for child in children)
        assert [len(children), replies, game.to_position().perft(3)] == vector["perft"]


def test_legal_moves_are_exactly_the_accepted_ones():
    game, _ = about_to_climb()
    everything = itertools.product(range(-1, 6), repeat=6)
    accepted = [move for move in everything if game.why_illegal(*move) is None]
    assert sorted(game.legal_moves()) == accepted


def test_placements_are_listed_until_both_players_have_placed():
    game = BuildersGame()
    assert len(game.legal_moves()) == 25 * 24 // 2
    assert game.initial_placement(*game.legal_moves()[0])
    assert {move[4] for move in game.legal_moves()} == {"o"}
    assert len(game.legal_moves()) == 23 * 22 // 2


def test_print_board_shows_levels_and_builders():
    game = placed_builders()
    game.make_move(2, 2, 1, 1, 1, 0)
    game.make_move(0, 1, 1, 0, 2, 0)
    assert printed(game.print_board).splitlines() == [
        "0. 0. 0. 0. 0.",
        "1o 0x 0x 0. 0.",
        "1. 0. 0. 0. 0.",
        "0. 0. 0. 0. 0.",
        "0. 0. 0o 0. 0.",
    ]
    assert "1  1o 0x 0x 0. 0." in repr(game)


@pytest.mark.parametrize(
    "number", [-1, 5, 256, 258, 2**32 + 2, 2**64 + 2, -(10**40), 1e300, float("nan"), np.int64(-3)]
)
def test_numbers_off_the_board_are_refused(number):
    for index in range(6):
        game, move = placed_builders(), [2, 2, 3, 2, 2, 2]
        move[index] = number
        assert game.make_move(*move) is False
        assert "off the board" in game.why_illegal(*move)
        assert game.to_position() == placed_builders().to_position()
    for index in range(4):
        squares = [2, 2, 1, 2]
        squares[index] = number
        assert BuildersGame().initial_placement(*squares, "x") is False


@pytest.mark.parametrize("player", ["o", "X", "z", "", "xx", None, 0, ["x"], b"x", "\ud800"])
def test_only_x_may_place_first(player):
    assert BuildersGame().initial_placement(0, 0, 0, 1, player) is False
    assert "'x'" in BuildersGame().why_illegal_placement(0, 0, 0, 1, player)


@pytest.mark.parametrize("value", ["3", None, 3.0, 2.5, [3]])
def test_a_target_that_is_not_an_integer_is_a_type_error(value):
    game = placed_builders()
    with pytest.raises(TypeError, match="to_row must be an integer"):
        game.make_move(2, 2, value, 2, 3, 3)
    assert game.to_position() == placed_builders().to_position()


def test_odd_arguments_that_the_solution_answers_get_its_answers():
    assert placed_builders().make_move("2", None, 3, 2, 3, 3) is False
    assert placed_builders().make_move(2, 2, 9, "2", 3, 3) is False
    assert random_game(0).make_move(*"abcdef") is False
    assert BuildersGame().initial_placement(*"abcd", "o") is False
    assert BuildersGame().initial_placement(2.0, 2.0, True, 2, "x") is True


def test_numpy_integers_and_keywords():
    game = BuildersGame()
    assert game.initial_placement(*np.array([2, 2, 1, 2], dtype=np.uint8), player=np.str_("x"))
    assert game.initial_placement(row1=0, col1=1, row2=4, col2=2, player="o")
    assert game.make_move(from_row=2, from_col=2, to_row=3, to_col=2, build_row=3, build_col=3)
    assert game.make_move(*np.array([4, 2, 4, 3, 3, 4]))


def test_a_winning_climb_still_needs_a_legal_build():
    game, move = about_to_climb()
    assert game.make_move(*move[:4], *move[2:4]) is False
    assert game.get_current_state() == "UNFINISHED"
    assert game.make_move(*move) is True
    assert game.get_current_state() in ("playerA_WON", "playerB_WON")
    assert game.legal_moves() == []
    assert "over" in game.why_illegal(*move)


def test_a_subclass_renames_the_states():
    class OtherEdition(BuildersGame):
        PLAYER_A_WON = "X_WON"
        PLAYER_B_WON = "O_WON"

    assert OtherEdition().get_current_state() == "UNFINISHED"
    names = {
        (random_game(seed).get_current_state(), random_game(seed, OtherEdition).get_current_state())
        for seed in range(20)
    }
    assert names == {("playerA_WON", "X_WON"), ("playerB_WON", "O_WON")}


def test_to_position_keeps_the_history_and_is_a_snapshot():
    game = placed_builders()
    before = game.to_position()
    game.make_move(2, 2, 2, 3, 3, 3)
    assert before == Position("builders", ["c3 c4", "b5 c1"])
    assert game.to_position().moves == [*before.moves, "c3 d3 d2"]


def test_calling_init_again_starts_a_new_game():
    game = placed_builders()
    game.__init__()
    assert game.to_position() == Position("builders")


def test_an_argument_may_call_back_into_the_game():
    game = placed_builders()

    class Meddler:
        def __index__(self):
            assert game.make_move(2, 2, 3, 2, 3, 3)
            return 2

    assert game.make_move(Meddler(), 2, 3, 2, 3, 3) is False
    assert len(game.to_position().moves) == 3
