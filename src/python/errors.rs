//! The exceptions that a refused move raises.

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, create_exception};

use crate::notation::InvalidMove;

create_exception!(
    plyground,
    InvalidMoveError,
    PyValueError,
    "The text is not a move in this game's notation."
);
create_exception!(
    plyground,
    IllegalMoveError,
    PyValueError,
    "The rules forbid the move in this position."
);

impl From<InvalidMove> for PyErr {
    fn from(error: InvalidMove) -> Self {
        InvalidMoveError::new_err(error.to_string())
    }
}
