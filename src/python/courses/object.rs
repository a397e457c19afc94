//! What makes a Rust class behave as a Python class does: a `__dict__`, copies and pickles.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use super::shortcuts::vars;
use crate::python::pickling;

/// The base of the assignments' classes.
#[pyclass(frozen, subclass, dict, weakref, name = "_CourseObject", module = "plyground._core")]
pub struct CourseObject;

impl CourseObject {
    pub fn extended() -> PyClassInitializer<Self> {
        Self.into()
    }
}

#[pymethods]
impl CourseObject {
    /// What a copy or a pickle needs besides the attributes.
    fn _native_state(&self) {}

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (function, args) = recipe(this)?;
        (function, args, attributes(this)?).into_pyobject(this.py())
    }

    /// A copy with a board of its own, so that a move in one game never shows in the other.
    fn __copy__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let py = this.py();
        let (function, args) = recipe(this)?;
        let copy = function.call1(args)?;
        set_attributes(&copy, attributes(this)?)?;
        for name in [intern!(py, "board"), intern!(py, "moves")] {
            if let Some(shared) = vars(&copy)?.get_item(name)? {
                vars(&copy)?.set_item(name, unshared(&shared)?)?;
            }
        }
        Ok(copy)
    }
}

fn recipe<'py>(object: &Bound<'py, PyAny>) -> PyResult<pickling::Recipe<'py>> {
    let native = object.call_method0(intern!(object.py(), "_native_state"))?;
    pickling::recipe(object.get_type(), PyTuple::empty(object.py()), Some(native))
}

/// The state that `pickle` would take from a Python object.
fn attributes<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = object.py();
    if let Some(getstate) = object.getattr_opt(intern!(py, "__getstate__"))? {
        return getstate.call0();
    }
    // Python 3.10 has no `object.__getstate__`.
    let slots = PyDict::new(py);
    let names = py.import("copyreg")?.call_method1("_slotnames", (object.get_type(),))?;
    for name in names.extract::<Vec<String>>()? {
        if let Some(value) = object.getattr_opt(&name)? {
            slots.set_item(name, value)?;
        }
    }
    if slots.is_empty() {
        return Ok(vars(object)?.into_any());
    }
    Ok((vars(object)?, slots).into_pyobject(py)?.into_any())
}

/// Does with `state` what `pickle` would.
fn set_attributes(object: &Bound<'_, PyAny>, state: Bound<'_, PyAny>) -> PyResult<()> {
    if state.is_none() {
        return Ok(());
    }
    if let Some(setstate) = object.getattr_opt(intern!(object.py(), "__setstate__"))? {
        return setstate.call1((state,)).map(drop);
    }
    let (dict, slots): (Option<Bound<PyDict>>, Option<Bound<PyDict>>) =
        if state.is_instance_of::<PyTuple>() { state.extract()? } else { (state.extract()?, None) };
    if let Some(dict) = dict {
        vars(object)?.update(dict.as_mapping())?;
    }
    for slot in slots.iter().flat_map(|slots| slots.items()) {
        let (name, value): (String, Bound<PyAny>) = slot.extract()?;
        object.setattr(name, value)?;
    }
    Ok(())
}

/// A copy of a list, or of a list of lists, that holds the same cells.
fn unshared<'py>(board: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let Ok(list) = board.cast_exact::<PyList>() else {
        return board.py().import("copy")?.call_method1("copy", (board,));
    };
    let copy_row = |item: Bound<'py, PyAny>| match item.cast::<PyList>() {
        Ok(row) => row.get_slice(0, row.len()).into_any(),
        Err(_) => item,
    };
    Ok(PyList::new(board.py(), list.iter().map(copy_row).collect::<Vec<_>>())?.into_any())
}
