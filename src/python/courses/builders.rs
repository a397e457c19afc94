//! The Builders assignment's `BuildersGame`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::arguments::integer;
use super::object::CourseObject;
use super::print_lines;
use crate::game::{Game, Side};
use crate::python::analysis::{Analysis, Options};
use crate::python::history::{self, read_move};
use crate::python::position::Position;
use crate::rules::builders::{Builders, Illegal, Move, Square};

const LETTERS: [&str; 2] = ["x", "o"];

type Argument<'a, 'py> = &'a Bound<'py, PyAny>;

#[derive(Default)]
struct State {
    position: Builders,
    moves: Vec<Move>,
}

enum Refusal {
    Rule(Illegal),
    OffBoard(&'static str),
    NotTurnOf(Side),
    /// An argument is of the wrong type.
    Error(PyErr),
}

impl From<PyErr> for Refusal {
    fn from(error: PyErr) -> Self {
        Self::Error(error)
    }
}

/// A two-player game on a 5x5 grid. Player A is "x" and player B is "o".
///
/// Rows and columns go from 0 to 4, and row 0 is the top row. The class attributes UNFINISHED,
/// PLAYER_A_WON and PLAYER_B_WON name the states, so a subclass can rename them.
#[pyclass(frozen, subclass, extends = CourseObject, module = "plyground.builders")]
#[derive(Default)]
pub struct BuildersGame(Mutex<State>);

#[pymethods]
impl BuildersGame {
    #[classattr]
    const UNFINISHED: &str = "UNFINISHED";
    #[classattr]
    const PLAYER_A_WON: &str = "playerA_WON";
    #[classattr]
    const PLAYER_B_WON: &str = "playerB_WON";

    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "()")]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        CourseObject::extended().add_subclass(Self::default())
    }

    fn __init__(&self) {
        *self.state() = State::default();
    }

    /// Return "playerA_WON", "playerB_WON" or "UNFINISHED".
    fn get_current_state<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let py = this.py();
        this.getattr(match this.get().position().outcome().and_then(|outcome| outcome.winner) {
            None => intern!(py, "UNFINISHED"),
            Some(Side::First) => intern!(py, "PLAYER_A_WON"),
            Some(Side::Second) => intern!(py, "PLAYER_B_WON"),
        })
    }

    /// Print each square's level, followed by the letter of its builder or by a dot.
    fn print_board(&self, py: Python<'_>) -> PyResult<()> {
        print_lines(py, rows(self.position()))
    }

    /// Place both builders of `player`, "x" or "o", and return True; or return False if refused.
    fn initial_placement(
        &self,
        row1: Argument,
        col1: Argument,
        row2: Argument,
        col2: Argument,
        player: Argument,
    ) -> PyResult<bool> {
        self.play(self.placement([row1, col1, row2, col2], player))
    }

    /// Move a builder one step, build next to it and return True; or return False if refused.
    fn make_move(
        &self,
        from_row: Argument,
        from_col: Argument,
        to_row: Argument,
        to_col: Argument,
        build_row: Argument,
        build_col: Argument,
    ) -> PyResult<bool> {
        self.play(self.step([from_row, from_col, to_row, to_col, build_row, build_col]))
    }

    /// Return why make_move would refuse these arguments, or None if it would not.
    fn why_illegal(
        &self,
        from_row: Argument,
        from_col: Argument,
        to_row: Argument,
        to_col: Argument,
        build_row: Argument,
        build_col: Argument,
    ) -> PyResult<Option<String>> {
        self.explain(self.step([from_row, from_col, to_row, to_col, build_row, build_col]))
    }

    /// Return why initial_placement would refuse these arguments, or None if it would not.
    fn why_illegal_placement(
        &self,
        row1: Argument,
        col1: Argument,
        row2: Argument,
        col2: Argument,
        player: Argument,
    ) -> PyResult<Option<String>> {
        self.explain(self.placement([row1, col1, row2, col2], player))
    }

    /// Return the arguments of every call that would be accepted now.
    ///
    /// They are initial_placement's five, once for each pair of squares, until both players have
    /// placed, and then make_move's six. A finished game has none.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let position = self.position();
        position.legal_moves().into_iter().map(|mv| arguments(py, position, mv)).collect()
    }

    /// Return the game so far as a Position.
    fn to_position(&self) -> Position {
        Position(history::replay::<Builders>(&self.state().moves))
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let position = this.get().position();
        let status = match position.outcome() {
            Some(_) => Self::get_current_state(this)?.to_string(),
            None if position.is_placing() => format!("{} to place", LETTERS[position.turn()]),
            None => format!("{} to move", LETTERS[position.turn()]),
        };
        let rows: String =
            (0..).zip(rows(position)).map(|(n, row)| format!("\n{n}  {row}")).collect();
        Ok(format!("{}: {status}\n   0  1  2  3  4{rows}", this.get_type().name()?))
    }

    fn _repr_svg_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        crate::python::svg(this)
    }

    fn _native_state(&self) -> Vec<String> {
        self.state().moves.iter().map(Move::to_string).collect()
    }

    fn _set_native_state(&self, state: Vec<String>) -> PyResult<()> {
        let mut replayed = State::default();
        for text in state {
            let mv = read_move(&replayed.position, &text)?;
            replayed.position = replayed.position.after(mv);
            replayed.moves.push(mv);
        }
        *self.state() = replayed;
        Ok(())
    }
}

impl BuildersGame {
    /// Never held while Python code can run, as that code may call this game again.
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn position(&self) -> Builders {
        self.state().position
    }

    #[inline]
    fn play(&self, call: Result<Move, Refusal>) -> PyResult<bool> {
        let mv = match call {
            Ok(mv) => mv,
            Err(Refusal::Error(error)) => return Err(error),
            Err(_) => return Ok(false),
        };
        let mut state = self.state();
        let Ok(position) = state.position.play(mv) else { return Ok(false) };
        state.position = position;
        state.moves.push(mv);
        Ok(true)
    }

    fn explain(&self, call: Result<Move, Refusal>) -> PyResult<Option<String>> {
        Ok(match call.and_then(|mv| self.position().check(mv).map_err(Refusal::Rule)) {
            Ok(()) => None,
            Err(Refusal::Rule(rule)) => Some(in_rows_and_columns(&rule.to_string())),
            Err(Refusal::OffBoard(name)) => {
                Some(format!("{name} is off the board; rows and columns go from 0 to 4"))
            }
            Err(Refusal::NotTurnOf(side)) => {
                Some(format!("it is the turn of player '{}'", LETTERS[side]))
            }
            Err(Refusal::Error(error)) => return Err(error),
        })
    }

    /// Arguments are read in the order of the assignment's solution, and as leniently, so that a
    /// call which it answers with False never raises here.
    fn placement(&self, numbers: [Argument; 4], player: Argument) -> Result<Move, Refusal> {
        let position = self.position();
        if !position.is_placing() {
            return Err(Refusal::Rule(Illegal::AlreadyPlaced));
        }
        if !player.eq(LETTERS[position.turn()])? {
            return Err(Refusal::NotTurnOf(position.turn()));
        }
        let [row1, col1, row2, col2] = numbers;
        let one = square(lenient(row1, "row1")?, lenient(col1, "col1")?);
        Ok(Move::place(one, square(lenient(row2, "row2")?, lenient(col2, "col2")?)))
    }

    #[inline]
    fn step(&self, numbers: [Argument; 6]) -> Result<Move, Refusal> {
        let [from_row, from_col, to_row, to_col, build_row, build_col] = numbers;
        let read = || {
            let to = square(coordinate(to_row, "to_row")?, coordinate(to_col, "to_col")?);
            let build =
                square(coordinate(build_row, "build_row")?, coordinate(build_col, "build_col")?);
            let from = square(origin(from_row, "from_row")?, origin(from_col, "from_col")?);
            Ok(Move::Step { from, to, build })
        };
        read().map_err(|refusal| match self.position().outcome() {
            Some(_) => Refusal::Rule(Illegal::GameOver),
            None => refusal,
        })
    }
}

fn square(row: usize, col: usize) -> Square {
    Square::new(row * 5 + col)
}

/// A row or column. Any number outside the board is off it, even one that is not an integer.
#[inline]
fn coordinate(value: Argument, name: &'static str) -> Result<usize, Refusal> {
    match integer(value, name) {
        Ok(number @ 0..5) => Ok(number as usize),
        Err(error)
            if value.extract().ok().is_none_or(|number| (0.0..5.0).contains::<f64>(&number)) =>
        {
            Err(error.into())
        }
        _ => Err(Refusal::OffBoard(name)),
    }
}

/// A placement also takes a whole float, such as 2.0.
fn lenient(value: Argument, name: &'static str) -> Result<usize, Refusal> {
    coordinate(value, name)
        .or_else(|refusal| (0..5).find(|number| value.eq(number).unwrap_or(false)).ok_or(refusal))
}

/// The square that a builder leaves is only looked up, so what is no number is no builder's square.
#[inline]
fn origin(value: Argument, name: &'static str) -> Result<usize, Refusal> {
    coordinate(value, name).map_err(|refusal| match refusal {
        Refusal::Error(error)
            if error.is_instance_of::<PyTypeError>(value.py())
                && value.extract::<f64>().is_err() =>
        {
            Refusal::OffBoard(name)
        }
        refusal => refusal,
    })
}

/// Rewrites the squares that a rule names, such as c3, as this class takes them: (2, 2).
fn in_rows_and_columns(rule: &str) -> String {
    Square::all().fold(rule.into(), |text, square| {
        text.replace(&square.to_string(), &format!("({}, {})", square.row(), square.col()))
    })
}

fn rows(position: Builders) -> [String; 5] {
    let cell = |square| {
        let builder = position.owner(square).map_or(".", |side| LETTERS[side]);
        format!("{}{builder}", position.height(square))
    };
    [0, 1, 2, 3, 4].map(|row| [0, 1, 2, 3, 4].map(|col| cell(square(row, col))).join(" "))
}

/// A move as the arguments of `initial_placement` or `make_move`.
fn arguments(py: Python<'_>, position: Builders, mv: Move) -> PyResult<Bound<'_, PyTuple>> {
    match mv {
        Move::Place(one, other) => {
            let player = LETTERS[position.turn()];
            (one.row(), one.col(), other.row(), other.col(), player).into_pyobject(py)
        }
        Move::Step { from, to, build } => {
            (from.row(), from.col(), to.row(), to.col(), build.row(), build.col()).into_pyobject(py)
        }
    }
}

pub fn analyse(game: &Bound<'_, BuildersGame>, options: &Options) -> PyResult<Analysis> {
    let py = game.py();
    options.analyse(py, game.get().position(), |position, mv| arguments(py, position, mv))
}
