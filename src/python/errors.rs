//! The exceptions that a refused move raises.

use pyo3::create_exception;
use pyo3::exceptions::PyValueError;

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
