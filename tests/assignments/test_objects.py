"""The Rust classes behave as Python classes do."""

import copy
import gc
import inspect
import pickle
import pydoc
import sys
import threading
import weakref
from unittest import mock

import numpy as np
import pytest
from assignments.helpers import placed_builders, python
from hypothesis import given, settings
from hypothesis import strategies as st
from plyground import Board, BuildersGame, Player, SmartComputerPlayer, TicTacToe, rest, tictactoe

ADA = Player("Ada", "X")

# The arguments of each class, and two calls in a row that change an object of it.
EXAMPLES = {
    BuildersGame: (
        (),
        lambda game: game.initial_placement(0, 0, 0, 1, "x"),
        lambda game: game.initial_placement(4, 4, 4, 3, "o"),
    ),
    Board: ((), lambda board: board.move(0, 0, ADA), lambda board: board.move(1, 1, ADA)),
    TicTacToe: ((), lambda game: game.make_move(0, "X"), lambda game: game.make_move(4, "O")),
    rest.Game: ((), lambda game: game.execute_move("0x"), lambda game: game.execute_move("4o")),
    Player: (("Ada", "X"), repr, lambda player: setattr(player, "name", "Bob")),
    tictactoe.Player: (("X",), repr, lambda player: setattr(player, "letter", "O")),
    SmartComputerPlayer: (("X",), repr, lambda player: setattr(player, "letter", "O")),
    rest.Move: (("4x",), repr, lambda move: setattr(move, "note", "good")),
}
every_class = pytest.mark.parametrize("cls", EXAMPLES, ids=lambda cls: f"{cls!r}"[18:-2])
COPIERS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda obj: pickle.loads(pickle.dumps(obj)),
    "oldest pickle": lambda obj: pickle.loads(pickle.dumps(obj, 0)),
}
every_copier = pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)


def example(cls):
    args, first_change, _ = EXAMPLES[cls]
    obj = cls(*args)
    first_change(obj)
    return obj


def view(obj):
    return type(obj), repr(obj), repr(vars(obj)), hasattr(obj, "_marks") and obj._marks()


def public_methods(cls):
    return [name for name, member in inspect.getmembers(cls, inspect.isroutine) if name[0] != "_"]


class Timed(BuildersGame):
    __slots__ = ("seconds",)

    def __init__(self, seconds, *, label):
        super().__init__()
        self.seconds, self.label = seconds, label


class Locked(BuildersGame):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()

    def __getstate__(self):
        return {**vars(self), "lock": None}

    def __setstate__(self, state):
        vars(self).update(state, lock=threading.Lock())


@every_class
@every_copier
def test_a_copy_is_equal_and_independent(cls, copier):
    original = example(cls)
    original.extra = "kept"
    before, clone = view(original), copier(original)
    assert view(clone) == before
    EXAMPLES[cls][2](clone)
    assert view(clone) != before
    assert view(original) == before


@every_copier
def test_a_copy_keeps_a_subclass_its_slots_and_its_own_pickling(copier):
    timed, locked = Timed(30, label="final"), placed_builders(Locked)
    timed.initial_placement(0, 0, 0, 1, "x")
    assert (view(copier(timed)), copier(timed).seconds) == (view(timed), 30)
    assert copier(locked).lock is not locked.lock
    assert copier(locked).to_position() == locked.to_position()


def test_a_shallow_copy_shares_extra_attributes_and_a_deep_one_keeps_cycles():
    game = TicTacToe()
    game.notes, game.same_board, game.itself = [], game.board, game
    assert copy.copy(game).notes is game.notes
    deep = copy.deepcopy(game)
    assert deep.itself is deep
    assert deep.same_board is deep.board


@every_class
def test_a_subclass_may_have_its_own_signature_and_a_mixin(cls):
    class Mixin:
        def greet(self):
            return f"hello {self.name}"

    class Named(Mixin, cls):
        def __init__(self, one, two, three, name):
            super().__init__(*EXAMPLES[cls][0])
            self.name = name

    assert Named(1, 2, 3, name="Eve").greet() == "hello Eve"


@every_class
def test_wrong_arguments_are_refused(cls):
    with pytest.raises(TypeError, match="argument"):
        cls(*EXAMPLES[cls][0], None, None)


@every_class
def test_methods_can_be_patched_on_the_object_and_on_the_class(cls):
    obj = example(cls)
    for name in public_methods(cls):
        for target in (obj, cls):
            with mock.patch.object(target, name, return_value="patched"):
                assert getattr(obj, name)() == "patched"
            assert inspect.isbuiltin(getattr(obj, name))


@every_class
def test_a_cycle_is_collected(cls):
    obj = example(cls)
    obj.itself = obj
    reference = weakref.ref(obj)
    del obj
    gc.collect()
    assert reference() is None


@every_class
def test_help_shows_signatures_and_docstrings(cls):
    assert len(inspect.signature(cls).parameters) == len(EXAMPLES[cls][0]) + (cls is rest.Game)
    assert cls.__doc__
    page = pydoc.plain(pydoc.render_doc(cls))
    for name in public_methods(cls):
        assert getattr(cls, name).__doc__
        assert f"{name}{inspect.signature(getattr(cls, name))}" in page


@every_class
def test_an_object_whose_init_never_ran_still_has_a_repr(cls):
    assert cls.__name__ in repr(cls.__new__(cls))


def test_calls_leak_no_references():
    game, board, symbol = TicTacToe(), Board(), object()
    game.board[0] = board.board[0][0] = symbol
    player, smart = Player("Ada", symbol), SmartComputerPlayer("X")
    watched = [symbol, game.board, vars(game), board.board[0], vars(smart)]
    before = list(map(sys.getrefcount, watched))
    for _ in range(100):
        game.make_move(1, symbol), smart.get_move(game), board.winner(player), repr(game)
        game.board[1] = " "
    assert list(map(sys.getrefcount, watched)) == before


def test_a_cell_may_empty_the_board_while_it_is_compared():
    game = TicTacToe()

    class Vandal:
        def __eq__(self, other):
            game.board.clear()
            return False

    game.board[0] = Vandal()
    with pytest.raises(IndexError):
        game.make_move(4, "X")


def test_cells_that_equal_both_letters_do_not_spoil_later_answers():
    code = """
from plyground import SmartComputerPlayer
class Both:
    def __eq__(self, other): return other != " "
smart = SmartComputerPlayer("X")
smart.minimax([Both(), *"XX OO   "], "X")
print(smart.minimax([*" XX OO   "], "X"))
"""
    assert python("-c", code).stdout == "{'position': 0, 'score': 5}\n"


SCALARS = st.sampled_from(
    [
        *[None, True, 1.0, 2.5, float("inf"), 1j, b"x", object(), mock.ANY, np.arange(3), ADA],
        *[-1, 0, 1, 2, 4, 8, 9, 2**63, -(10**5000)],
        *["", " ", "X", "O", "x", "o", "4x", "0o", "\ud800", "é" * 100],
    ]
)
JUNK = st.one_of(
    SCALARS,
    st.lists(SCALARS, min_size=9, max_size=9),
    st.lists(st.lists(SCALARS, min_size=3, max_size=3), min_size=2, max_size=3),
)


@every_class
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_no_call_panics_and_a_refused_one_changes_nothing(cls, data):
    obj = placed_builders() if cls is BuildersGame else example(cls)
    for name in vars(obj):
        if data.draw(st.booleans()):
            setattr(obj, name, copy.copy(data.draw(JUNK)))
    name = data.draw(st.sampled_from([*public_methods(cls), "__repr__", "__copy__"]))
    method = getattr(obj, name)
    args = [data.draw(JUNK) for _ in inspect.signature(method).parameters]

    def snapshot():
        def identities(value):
            return list(map(identities, value)) if isinstance(value, list) else id(value)

        return obj._native_state(), identities(list(vars(obj).values()))

    before = snapshot()
    try:
        refused = method(*args) is False
    except (TypeError, ValueError, IndexError, AttributeError):
        refused = True
    assert not refused or snapshot() == before
