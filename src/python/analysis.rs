//! `analyse` and `best_move`.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::arguments::{bounded, integer, quoted, wrong_type};
use super::courses;
use super::pickling::{Recipe, recipe};
use super::position::Position;
use crate::search::{self, Level, Limits, MAX_DEPTH, Search};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const MAX_THREADS: i64 = 64;

/// Watches for Ctrl-C while Rust works without the GIL.
pub struct Signals {
    last_look: Instant,
    raised: Option<PyErr>,
}

impl Signals {
    /// Taking the GIL can mean waiting for another thread, so it is done rarely.
    const INTERVAL: Duration = Duration::from_millis(100);

    pub fn detach<T: Send>(
        py: Python<'_>,
        work: impl FnOnce(&mut Self) -> T + Send,
    ) -> PyResult<T> {
        let mut signals = Self { last_look: Instant::now(), raised: None };
        let result = py.detach(|| work(&mut signals));
        signals.raised.map_or(Ok(result), Err)
    }

    pub fn interrupted(&mut self) -> bool {
        if self.raised.is_none() && self.last_look.elapsed() >= Self::INTERVAL {
            self.raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            self.last_look = Instant::now();
        }
        self.raised.is_some()
    }
}

/// What a search found. Moves are in the form that the analysed object takes.
#[pyclass(frozen, generic, get_all, module = "plyground")]
pub struct Analysis {
    /// The move to play.
    best_move: Py<PyAny>,
    /// For the player to move: positive is good.
    score: i32,
    /// Whether the sign of the score is the certain result with best play.
    proven: bool,
    /// The best move, then the play that is expected to follow.
    line: Vec<Py<PyAny>>,
    /// How many moves ahead the search looked.
    depth: u32,
    /// How many positions it looked at.
    nodes: u64,
}

impl Analysis {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let Self { best_move, score, proven, line, depth, nodes } = self;
        (best_move, score, proven, line, depth, nodes).into_pyobject(py)
    }
}

#[pymethods]
impl Analysis {
    #[new]
    fn new(
        best_move: Py<PyAny>,
        score: i32,
        proven: bool,
        line: Vec<Py<PyAny>>,
        depth: u32,
        nodes: u64,
    ) -> Self {
        Self { best_move, score, proven, line, depth, nodes }
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.fields(py)?.eq(other.fields(py)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(py.get_type::<Self>(), self.fields(py)?, None)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let Self { score, depth, nodes, .. } = self;
        let best_move = self.best_move.bind(py).repr()?;
        let proven = if self.proven { "True" } else { "False" };
        Ok(format!(
            "Analysis(best_move={best_move}, score={score}, proven={proven}, depth={depth}, nodes={nodes})"
        ))
    }
}

/// The checked arguments of a search.
pub struct Options {
    limits: Limits,
    level: Level,
    seed: u64,
}

impl Options {
    /// Searches `position`. `convert` gets each move of the line, and the position it is made in.
    pub fn analyse<'py, G: Search, M: IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        mut position: G,
        convert: impl Fn(G, G::Move) -> PyResult<M>,
    ) -> PyResult<Analysis> {
        let found = Signals::detach(py, |signals| {
            search::analyse(position, &self.limits, self.level, self.seed, &mut || {
                signals.interrupted()
            })
        })?;
        let search::Analysis { line: moves, score, proven, depth, nodes } =
            found.ok_or_else(|| {
                PyValueError::new_err("the game is over, so there is no move to find")
            })?;
        let mut line = Vec::new();
        for mv in moves {
            line.push(convert(position, mv)?.into_py_any(py)?);
            position = position.after(mv);
        }
        Ok(Analysis { best_move: line[0].clone_ref(py), score, proven, line, depth, nodes })
    }
}

type Optional<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

fn count(value: Optional, name: &str, most: i64) -> PyResult<Option<u64>> {
    value.map(|value| Ok(bounded(value, name, 1..=most)? as u64)).transpose()
}

fn thread_count(threads: &Bound<'_, PyAny>) -> PyResult<usize> {
    Ok(bounded(threads, "threads", 1..=MAX_THREADS)? as usize)
}

fn duration(seconds: &Bound<'_, PyAny>) -> PyResult<Duration> {
    let number = match seconds.extract::<f64>() {
        Err(error) if error.is_instance_of::<PyTypeError>(seconds.py()) => {
            return Err(wrong_type(seconds, "seconds must be a number"));
        }
        number => number.ok().filter(|&number| number > 0.0),
    };
    number.and_then(|number| Duration::try_from_secs_f64(number).ok()).ok_or_else(|| {
        let seconds = quoted(seconds);
        PyValueError::new_err(format!("seconds must be a finite number above 0, not {seconds}"))
    })
}

/// The low 64 bits of any integer, or a fresh seed.
fn seed_from(seed: Optional) -> PyResult<u64> {
    let Some(seed) = seed else { return Ok(RandomState::new().hash_one(())) };
    integer(seed, "seed")?;
    seed.call_method0("__index__")?.bitand(u64::MAX)?.extract()
}

fn level_named(name: &str) -> PyResult<Level> {
    Level::named(name).ok_or_else(|| {
        let names = Level::ALL.map(|level| level.name).join(", ");
        PyValueError::new_err(format!("there is no level called {name:?}; choose one of {names}"))
    })
}

/// Search `game` for the player to move, and return an Analysis.
///
/// The search ends at the first of `seconds`, `depth` and `nodes` that it reaches, or after one
/// second if none is given. With a depth or node limit on one thread it is repeatable. `level` is
/// one of LEVELS, and `seed` fixes what a weak level overlooks.
#[pyfunction]
#[pyo3(signature = (game, seconds=None, *, depth=None, nodes=None, level=None, seed=None, threads=1))]
pub fn analyse(
    game: &Bound<'_, PyAny>,
    seconds: Optional,
    depth: Optional,
    nodes: Optional,
    level: Option<&str>,
    seed: Optional,
    #[pyo3(from_py_with = thread_count)] threads: usize,
) -> PyResult<Analysis> {
    let level = level.map_or(Ok(Level::FULL), level_named)?;
    let unlimited = depth.is_none() && nodes.is_none() && level.nodes.is_none();
    let limits = Limits {
        time: seconds.map(duration).transpose()?.or(unlimited.then_some(DEFAULT_TIME)),
        depth: count(depth, "depth", MAX_DEPTH.into())?.map(|depth| depth as u32),
        nodes: count(nodes, "nodes", i64::MAX)?,
        helpers: threads - 1,
    };
    let options = Options { limits, level, seed: seed_from(seed)? };

    if let Ok(position) = game.cast::<Position>() {
        return position.get().0.analyse(game.py(), &options);
    }
    courses::analyse(game, &options).unwrap_or_else(|| {
        Err(wrong_type(
            game,
            "game must be a Position, BuildersGame, Board, TicTacToe or rest.Game",
        ))
    })
}

/// The best move in `game`, in that object's own form of a move. See `analyse` for the arguments.
#[pyfunction]
#[pyo3(signature = (game, seconds=None, *, depth=None, nodes=None, level=None, seed=None, threads=1))]
pub fn best_move(
    game: &Bound<'_, PyAny>,
    seconds: Optional,
    depth: Optional,
    nodes: Optional,
    level: Option<&str>,
    seed: Optional,
    #[pyo3(from_py_with = thread_count)] threads: usize,
) -> PyResult<Py<PyAny>> {
    Ok(analyse(game, seconds, depth, nodes, level, seed, threads)?.best_move)
}
