//! The one form in which every class of the extension is pickled.

use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};

/// Raise this when a class is saved differently, and keep reading the older forms.
const FORMAT: u32 = 1;

/// The first two items of a `__reduce__` result.
pub type Recipe<'py> = (Bound<'py, PyAny>, Bound<'py, PyTuple>);

/// How to make `class.__new__(class, *args)` again, and give it its `native` state.
pub fn recipe<'py>(
    class: Bound<'py, PyType>,
    args: impl IntoPyObject<'py>,
    native: Option<Bound<'py, PyAny>>,
) -> PyResult<Recipe<'py>> {
    static UNPICKLE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = class.py();
    let function = UNPICKLE.import(py, "plyground._core", "_unpickle")?.clone();
    Ok((function, (FORMAT, class, args, native).into_pyobject(py)?))
}

/// Stored pickles call this by name, so it must stay for good.
#[pyfunction(name = "_unpickle", signature = (format, *saved))]
pub fn unpickle<'py>(format: u32, saved: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
    if format > FORMAT {
        return Err(PyValueError::new_err(format!(
            "this pickle has format {format}, and this plyground reads up to {FORMAT}; \
             upgrade plyground to open it"
        )));
    }
    let py = saved.py();
    let (class, mut args, native): (Bound<PyAny>, Vec<Bound<PyAny>>, Option<Bound<PyAny>>) =
        saved.extract()?;
    args.insert(0, class.clone());
    let object = class.call_method1(intern!(py, "__new__"), PyTuple::new(py, args)?)?;
    if let Some(native) = native {
        object.call_method1(intern!(py, "_set_native_state"), (native,))?;
    }
    Ok(object)
}
