//! Starts a program under a [`Restriction`].
//!
//! Python's `subprocess` can do that only through `preexec_fn`, which is unsafe among threads and
//! copies the whole process first. This shares the process's memory, as `posix_spawn` does.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::Duration;
use std::{io, mem, ptr, thread};

use super::Restriction;

const STACK_BYTES: usize = 256 * 1024;
const LAST_SIGNAL: c_int = 64;
const BUSY_TRIES: u32 = 5000;

/// A program, which gets a session of its own and no open file but its `streams`.
pub struct Launch {
    /// The first is the program's absolute path.
    pub arguments: Vec<CString>,
    /// Each is `NAME=value`.
    pub environment: Vec<CString>,
    pub folder: CString,
    /// Standard input, output and error, under descriptors above 2.
    pub streams: [OwnedFd; 3],
    /// The user and the group that root is to become.
    pub user: Option<(u32, u32)>,
}

impl Launch {
    /// Gives the id of the new process.
    pub fn start(&self, restriction: &Restriction) -> io::Result<libc::pid_t> {
        let (arguments, environment) = (pointers(&self.arguments), pointers(&self.environment));
        let mut failure = None;
        let pid = in_child(&mut || {
            let Err(error) = self.become_program(restriction, &arguments, &environment);
            failure = Some(error);
        })?;
        let Some(error) = failure else { return Ok(pid) };
        // SAFETY: this collects our own child, which has exited.
        unsafe { libc::waitpid(pid, ptr::null_mut(), 0) };
        Err(error)
    }

    fn become_program(
        &self,
        restriction: &Restriction,
        arguments: &[*const c_char],
        environment: &[*const c_char],
    ) -> io::Result<Infallible> {
        // SAFETY: every pointer is to a C string of `self`, or to a list of them that ends in null.
        // The calls change only the child, which has its own descriptors, folder and identity.
        unsafe {
            checked(libc::setsid())?;
            for (number, stream) in (0..).zip(&self.streams) {
                checked(libc::dup2(stream.as_raw_fd(), number))?;
            }
            if let Some((user, group)) = self.user {
                // libc's own functions would change every thread of the parent too.
                checked(libc::syscall(libc::SYS_setgroups, 0, 0))?;
                checked(libc::syscall(libc::SYS_setresgid, group, group, group))?;
                checked(libc::syscall(libc::SYS_setresuid, user, user, user))?;
            }
            checked(libc::chdir(self.folder.as_ptr()))?;
            libc::umask(0o077);
            restriction.enforce()?;
            if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
                // Before Linux 5.9.
                (3..libc::FD_SETSIZE as c_int).for_each(|number| _ = libc::close(number));
            }
            reset_signals();
            // Another thread's child holds a program that we have just copied open for a moment.
            for _ in 0..BUSY_TRIES {
                libc::execve(arguments[0], arguments.as_ptr(), environment.as_ptr());
                if io::Error::last_os_error().raw_os_error() != Some(libc::ETXTBSY) {
                    break;
                }
                thread::sleep(Duration::from_millis(1));
            }
        }
        Err(io::Error::last_os_error())
    }
}

/// Runs `body` in a new process, and waits until that has started a program or has exited.
fn in_child(mut body: &mut dyn FnMut()) -> io::Result<libc::pid_t> {
    extern "C" fn run(body: *mut c_void) -> c_int {
        // SAFETY: `in_child` passes this, and does not go on while the child can use it.
        unsafe { (*body.cast::<&mut dyn FnMut()>())() };
        127
    }
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    let top = stack.spare_capacity_mut().as_mut_ptr_range().end;
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child stands in for this thread, which is suspended, on a stack of its own.
    // Signals are blocked, so that none of the parent's handlers runs in it.
    unsafe {
        let (mut all, mut before) = (mem::zeroed(), mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let pid = libc::clone(run, top.cast(), flags, (&raw mut body).cast());
        let outcome = checked(pid).map(|()| pid);
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        outcome
    }
}

/// Python handles some signals and ignores others, and a program expects neither.
fn reset_signals() {
    // SAFETY: the child has its own table of handlers, and an empty set is all zeroes.
    unsafe {
        for signal in 1..=LAST_SIGNAL {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &mem::zeroed(), ptr::null_mut());
    }
}

fn pointers(texts: &[CString]) -> Vec<*const c_char> {
    texts.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect()
}

fn checked(result: impl Into<c_long>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
