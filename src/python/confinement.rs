//! What `plyground._confinement` needs of native code.

use pyo3::prelude::*;

/// The kernel's rules for one process that is about to be started.
#[cfg(target_os = "linux")]
#[pyclass(name = "_Restriction", module = "plyground._core")]
pub struct Restriction(Option<crate::confinement::Restriction>);

#[cfg(target_os = "linux")]
mod linux {
    use std::io;
    use std::path::PathBuf;

    use super::{PyResult, Restriction, pymethods};

    #[pymethods]
    impl Restriction {
        #[new]
        fn new(readable: Vec<PathBuf>, writable: Vec<PathBuf>, network: bool) -> PyResult<Self> {
            let restriction = crate::confinement::Restriction::new(&readable, &writable, network);
            Ok(Self(Some(restriction.map_err(io::Error::other)?)))
        }

        /// For `preexec_fn`. It restricts the process that calls it, for good.
        fn enforce(&mut self) -> PyResult<()> {
            let restriction = self.0.take().ok_or_else(|| io::Error::other("already enforced"))?;
            Ok(restriction.enforce().map_err(io::Error::other)?)
        }
    }
}

/// A second module in the same file, which confined Python loads without the games.
#[pymodule(gil_used = true)]
fn _unaudited(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(id, module)?)
}

/// Python's own `id` calls the audit hook, which more than doubles the time of `copy.deepcopy`.
#[pyfunction]
#[pyo3(signature = (obj, /))]
fn id(obj: &Bound<'_, PyAny>) -> usize {
    obj.as_ptr() as usize
}
