//! Tic-tac-toe boards that are Python lists. Tests assign and change those lists freely, so they
//! are read into bitboards on every call.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::rules::tictactoe::{Square, completed};

pub fn blank(py: Python<'_>) -> &Bound<'_, PyAny> {
    intern!(py, " ")
}

/// Nine cells, in reading order.
pub struct Cells<'py>([Bound<'py, PyAny>; 9]);

/// What `plyground.render` draws: the cells as text, the last move and the completed lines.
pub type Marks = (Vec<String>, Option<usize>, Vec<usize>);

impl<'py> Cells<'py> {
    #[inline]
    pub fn of_list(board: &Bound<'py, PyAny>) -> PyResult<Self> {
        items(board, "board must be a list of 9 cells").map(Self)
    }

    #[inline]
    pub fn of_rows(board: &Bound<'py, PyAny>) -> PyResult<Self> {
        const SHAPE: &str = "board must be a list of 3 rows, each a list of 3 cells";
        let [top, middle, bottom] = items(board, SHAPE)?;
        let ([a, b, c], [d, e, f], [g, h, i]) =
            (items(&top, SHAPE)?, items(&middle, SHAPE)?, items(&bottom, SHAPE)?);
        Ok(Self([a, b, c, d, e, f, g, h, i]))
    }

    pub fn get(&self, square: Square) -> &Bound<'py, PyAny> {
        &self.0[square.index()]
    }

    /// The squares that hold `symbol`.
    #[inline]
    pub fn marks(&self, symbol: &Bound<'py, PyAny>) -> PyResult<u16> {
        let mut marks = 0;
        for (index, cell) in self.0.iter().enumerate() {
            marks |= u16::from(equal(cell, symbol)?) << index;
        }
        Ok(marks)
    }

    pub fn empty(&self) -> PyResult<u16> {
        self.marks(blank(self.0[0].py()))
    }

    /// The squares of each symbol on the board, in order of first appearance.
    pub fn groups(&self) -> PyResult<Vec<u16>> {
        let (mut seen, mut groups) = (self.empty()?, Vec::new());
        for square in Square::all() {
            if !square.is_in(seen) {
                let marks = self.marks(self.get(square))? & !seen;
                groups.push(marks);
                seen |= marks;
            }
        }
        Ok(groups)
    }

    pub fn texts(&self) -> PyResult<Vec<String>> {
        self.0.iter().map(|cell| Ok(cell.str()?.to_string_lossy().into())).collect()
    }

    pub fn picture(&self, last: &LastMove) -> PyResult<Marks> {
        let lines = self.groups()?.iter().fold(0, |lines, &marks| lines | completed(marks));
        Ok((self.texts()?, last.on(self)?.map(Square::index), indices(lines)))
    }
}

pub fn indices(squares: u16) -> Vec<usize> {
    Square::each(squares).map(Square::index).collect()
}

/// Python's `==`. The usual three cells are one object each, so most answers need no call.
#[inline]
pub fn equal(one: &Bound<'_, PyAny>, other: &Bound<'_, PyAny>) -> PyResult<bool> {
    let py = one.py();
    let usual = |cell: &Bound<'_, PyAny>| {
        cell.is(blank(py)) || cell.is(intern!(py, "X")) || cell.is(intern!(py, "O"))
    };
    Ok(one.is(other) || !(usual(one) && usual(other)) && one.eq(other)?)
}

#[inline]
fn items<'py, const N: usize>(
    sequence: &Bound<'py, PyAny>,
    shape: &str,
) -> PyResult<[Bound<'py, PyAny>; N]> {
    let mut items = arrayvec::ArrayVec::new();
    if let Ok(list) = sequence.cast_exact::<PyList>()
        && list.len() == N
    {
        for index in 0..N {
            items.push(list.get_item(index)?);
        }
    } else if sequence.len().is_ok_and(|length| length == N) {
        for index in 0..N {
            items.push(sequence.get_item(index)?);
        }
    }
    items.into_inner().map_err(|_| PyValueError::new_err(shape.to_owned()))
}

/// The `repr` of a game whose board `read` cannot make sense of, or else what `draw` gives.
pub fn repr<'py>(
    game: &Bound<'py, PyAny>,
    read: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<Cells<'py>>,
    draw: impl FnOnce(Vec<String>) -> String,
) -> PyResult<Bound<'py, PyString>> {
    let py = game.py();
    let board = game.getattr_opt("board")?.unwrap_or_else(|| py.None().into_bound(py));
    let text = match read(&board) {
        Ok(cells) => draw(cells.texts()?),
        Err(_) => format!("<{} with board={}>", game.get_type().name()?, board.repr()?),
    };
    Ok(PyString::new(py, &text))
}

/// The square that was marked last. It is kept out of `vars()`, which is the assignment's.
#[derive(Default)]
pub struct LastMove(AtomicU8);

impl LastMove {
    pub fn get(&self) -> Option<usize> {
        usize::from(self.0.load(Relaxed)).checked_sub(1)
    }

    pub fn set(&self, index: Option<usize>) {
        self.0.store(index.filter(|&index| index < 9).map_or(0, |index| index as u8 + 1), Relaxed);
    }

    /// The square, unless its mark has been taken back.
    pub fn on(&self, cells: &Cells<'_>) -> PyResult<Option<Square>> {
        let empty = cells.empty()?;
        Ok(self.get().map(Square::new).filter(|square| !square.is_in(empty)))
    }
}
