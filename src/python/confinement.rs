//! What `plyground._confinement` needs of native code.

use pyo3::prelude::*;

#[cfg(target_os = "linux")]
pub mod linux {
    use std::ffi::{CString, OsString};
    use std::io;
    use std::os::fd::{BorrowedFd, RawFd};
    use std::os::unix::ffi::OsStringExt;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    use crate::confinement::{Launch, Restriction};

    /// What the kernel is to allow the programs that are started through this.
    #[pyclass(name = "_Launcher", module = "plyground._core", frozen)]
    pub struct Launcher {
        readable: Vec<PathBuf>,
        writable: Vec<PathBuf>,
        network: bool,
        user: Option<(u32, u32)>,
    }

    #[pymethods]
    impl Launcher {
        #[new]
        fn new(
            readable: Vec<PathBuf>,
            writable: Vec<PathBuf>,
            network: bool,
            user: Option<(u32, u32)>,
        ) -> Self {
            Self { readable, writable, network, user }
        }

        /// Starts a program, and gives its process's id.
        fn start(
            &self,
            py: Python<'_>,
            arguments: Vec<OsString>,
            environment: Vec<OsString>,
            folder: OsString,
            streams: [RawFd; 3],
        ) -> PyResult<i32> {
            let text = |text: OsString| CString::new(text.into_vec());
            // SAFETY: the caller keeps its pipes open until this returns.
            let own = |number| unsafe { BorrowedFd::borrow_raw(number) }.try_clone_to_owned();
            let launch = Launch {
                arguments: arguments.into_iter().map(text).collect::<Result<_, _>>()?,
                environment: environment.into_iter().map(text).collect::<Result<_, _>>()?,
                folder: text(folder)?,
                streams: [own(streams[0])?, own(streams[1])?, own(streams[2])?],
                user: self.user,
            };
            let start = || {
                let restriction = Restriction::new(&self.readable, &self.writable, self.network);
                launch.start(&restriction.map_err(io::Error::other)?)
            };
            // Unlike pyo3's own conversion, this keeps the error's number.
            py.detach(start).map_err(|error| {
                pyo3::exceptions::PyOSError::new_err((error.raw_os_error(), error.to_string()))
            })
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
#[pyo3(name = "_id", signature = (obj, /))]
pub fn id(obj: &Bound<'_, PyAny>) -> usize {
    obj.as_ptr() as usize
}
