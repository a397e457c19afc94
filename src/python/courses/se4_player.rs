//! The se4 assignment's `Player`.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::object::CourseObject;

/// A tic-tac-toe player with a `name` and a one-character `symbol`.
#[pyclass(frozen, subclass, extends = CourseObject, module = "plyground.se4")]
pub struct Player;

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "(name, symbol)")]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _kwargs: Option<&Bound<'_, PyDict>>,
    ) -> PyClassInitializer<Self> {
        CourseObject::extended().add_subclass(Self)
    }

    fn __init__(
        this: &Bound<'_, Self>,
        name: &Bound<'_, PyAny>,
        symbol: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        this.setattr(intern!(this.py(), "name"), name)?;
        this.setattr(intern!(this.py(), "symbol"), symbol)
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        super::constructor_call(this, &["name", "symbol"])
    }
}
