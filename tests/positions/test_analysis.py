import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from assignments.helpers import (
    placed_builders,
    plain_minimax,
    se4_board,
    tictactoe,
    unfinished_positions,
)
from plyground import (
    GAMES,
    LEVELS,
    Board,
    BuildersGame,
    Player,
    Position,
    _core,
    analyse,
    best_move,
    rest,
)

MIDGAME = Position("builders", ["c3 c4", "b2 d4", "c3 d3 d2"])


def test_tictactoe_is_exact():
    for board, letter in unfinished_positions().items():
        analysis, game = analyse(tictactoe(board)), tictactoe(board)
        value = plain_minimax(board, letter)[1]
        assert (analysis.score, analysis.proven) == (value if letter == "X" else -value, True)
        for ply, square in enumerate(analysis.line):
            assert game.make_move(square, "XO"[(ply + (letter == "O")) % 2])
        assert plain_minimax("".join(game.board), "X") == (None, value)


def test_each_object_is_answered_in_its_own_form_of_a_move():
    assert best_move(Position("tictactoe", ["a3", "b2", "b3"])) == "c3"
    assert best_move(tictactoe("XX./.O./...")) == 2
    assert best_move(se4_board("XX./.O./...")) == (0, 2)
    line = analyse(rest.Game(["0o", "4x", "1o"])).line
    assert [str(move) for move in line[:2]] == ["2x", "6o"]

    game = BuildersGame()
    for _ in range(2):
        assert game.initial_placement(*best_move(game, nodes=1000))
    before, analysis = game.to_position(), analyse(game, depth=3)
    assert game.to_position() == before
    assert analysis.best_move == analysis.line[0]
    assert all(game.make_move(*move) for move in analysis.line)
    assert game.to_position().moves[2:] == analyse(before, depth=3).line


def test_a_board_infers_whose_turn_it_is():
    assert best_move(se4_board("OO./XX./...")) == (1, 2)
    assert best_move(se4_board("@@./##./@..")) == (1, 2)
    board = Board()
    for row, col, symbol in [(0, 0, "O"), (1, 0, "X"), (0, 1, "O"), (1, 1, "X")]:
        board.move(row, col, Player("Ada", symbol))
    assert best_move(board) == (0, 2)
    for unclear in (se4_board("XO#/.../..."), tictactoe("X#./.../...")):
        with pytest.raises(ValueError, match="whose turn"):
            best_move(unclear)


def test_a_finished_game_has_no_analysis():
    moves = ["0x", "3o", "1x", "4o", "2x"]
    for game in (tictactoe("XXX/OO./..."), se4_board("XOX/XOO/OXX"), rest.Game(moves)):
        with pytest.raises(ValueError, match="the game is over"):
            analyse(game)


@pytest.mark.parametrize("position", [MIDGAME, Position("laskermorris")], ids=lambda p: p.game)
def test_depth_and_node_limits_are_kept_and_repeatable(position):
    by_depth, by_nodes = analyse(position, depth=4), analyse(position, nodes=5000)
    assert (by_depth.depth, by_depth.proven) == (4, False)
    assert 0 < by_nodes.nodes <= 5000
    analyse(position, seconds=0.05)
    assert analyse(position, depth=4) == by_depth != by_nodes
    assert analyse(position, nodes=5000) == by_nodes == pickle.loads(pickle.dumps(by_nodes))


@pytest.mark.parametrize(
    "limit", [{"seconds": 1e-9}, {"nodes": 1}, {"depth": 1}, {"seconds": 0.01, "threads": 2}]
)
def test_the_smallest_limits_still_give_a_legal_move(limit):
    for game in GAMES:
        assert best_move(Position(game), **limit) in Position(game).legal_moves()


def test_the_time_limit_ends_a_search_that_nothing_else_would():
    started = time.thread_time()
    assert not analyse(MIDGAME, 0.2, depth=100).proven
    assert time.thread_time() - started < 0.4


def test_other_threads_run_during_a_search():
    game, answers = placed_builders(), []
    search = threading.Thread(target=lambda: answers.append(best_move(game, seconds=0.5)))
    search.start()
    turns = 0
    while search.is_alive():
        time.sleep(0.001)
        turns += bool(game.legal_moves())
    assert turns > 10
    assert game.make_move(*answers[0])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize(
    "work", ["analyse(position, 60)", "best_move(position, 60, threads=2)", "position.perft(20)"]
)
def test_ctrl_c_ends_the_work_within_half_a_second(work):
    # Processor time, so that a loaded machine cannot fail the test.
    code = f"""
import time
from plyground import *
position, started = {MIDGAME!r}, time.thread_time()
try:
    print(flush=True)
    {work}
except KeyboardInterrupt:
    print(time.thread_time() - started)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            reading = time.monotonic()
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            waited = time.monotonic() - reading
            assert float(child.communicate(timeout=30)[0]) < waited + 0.5
        finally:
            child.kill()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_cancellation_ends_the_searches_that_it_governs_and_no_others(threads):
    cancellation = _core.Cancellation()
    with ThreadPoolExecutor(1, initializer=cancellation.govern_this_thread) as pool:
        running, waiting = (pool.submit(analyse, MIDGAME, 30, threads=threads) for _ in range(2))
        time.sleep(0.05)
        cancellation.cancel()
        assert type(running.exception()) is type(waiting.exception()) is InterruptedError
        assert analyse(MIDGAME, depth=3).depth == 3
        pool.submit(_core.Cancellation().govern_this_thread)
        assert pool.submit(analyse, MIDGAME, depth=3).result().depth == 3


@pytest.mark.parametrize("game", GAMES)
def test_a_level_and_a_seed_repeat_a_legal_move(game):
    position = Position(game)
    for level in LEVELS[:-1]:
        moves = [best_move(position, level=level, seed=seed) for seed in (1, 2, 3, 4, 1)]
        assert set(moves) <= set(position.legal_moves())
        assert moves[0] == moves[-1]
    assert len({best_move(position, level="random") for _ in range(30)}) > 1


@pytest.mark.parametrize("game", ["builders", "laskermorris"])
def test_the_medium_level_beats_random_moves(game):
    rng, wins = random.Random(1), 0
    for seed in range(10):
        position = Position(game)
        while position.outcome is None:
            if position.turn == seed % 2:
                position = position.play(best_move(position, level="medium", seed=seed))
            else:
                position = position.play(rng.choice(position.legal_moves()))
        wins += position.outcome.winner == seed % 2
    assert wins >= 8


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("seconds", value) for value in (0, -1, float("nan"), float("inf"), 10**400)],
        *[("depth", value) for value in (0, 101, 10**30)],
        *[("nodes", 0), ("nodes", -(10**30)), ("threads", 0), ("threads", 65), ("level", "expert")],
    ],
    ids=lambda value: str(value)[:9],
)
def test_a_limit_out_of_range_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        analyse(MIDGAME, **{name: value})


@pytest.mark.parametrize("name", ["seconds", "depth", "nodes", "threads", "seed"])
def test_a_limit_of_the_wrong_type_is_named(name):
    with pytest.raises(TypeError, match=f"{name} must be"):
        analyse(MIDGAME, **{name: "3"})


def test_any_integer_is_a_seed_and_only_games_are_searched():
    assert best_move(MIDGAME, level="easy", seed=-(10**50)) in MIDGAME.legal_moves()
    with pytest.raises(TypeError, match="must be a Position"):
        best_move("builders")
