//! The kernel's layer of confinement on Linux: Landlock for files and signals, and seccomp for the
//! rest. A kernel enforces as much as it knows, and the caller finds out how much by trying.

mod launch;
mod system_calls;

use std::io;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, make_bitflags, path_beneath_rules,
};
use seccompiler::BpfProgram;

pub use launch::Launch;

/// The newest version of Landlock that this code was tried with.
const LANDLOCK: ABI = ABI::V9;

/// The rules for one [`Launch`].
pub struct Restriction {
    ruleset: RulesetCreated,
    filter: BpfProgram,
}

impl Restriction {
    /// Each path stands for all that lies beneath it. One that does not exist is passed over.
    pub fn new(
        readable: &[PathBuf],
        writable: &[PathBuf],
        network: bool,
    ) -> Result<Self, RulesetError> {
        let devices = make_bitflags!(AccessFs::{MakeChar | MakeBlock | IoctlDev});
        // Python's multiprocessing keeps its locks in /dev/shm, and has no need to list them.
        let locks =
            make_bitflags!(AccessFs::{MakeReg | ReadFile | WriteFile | Truncate | RemoveFile});
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(LANDLOCK))?
            .scope(Scope::from_all(LANDLOCK))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(LANDLOCK) & !devices))?
            .add_rules(path_beneath_rules(["/dev/shm"], locks))?;
        // On a processor that seccompiler does not know, there is only Landlock.
        let filter = system_calls::filter(network, covers_unix_sockets()).unwrap_or_default();
        Ok(Self { ruleset, filter })
    }

    /// Restricts this thread and all that it starts, for good.
    fn enforce(&self) -> io::Result<()> {
        drop_capabilities();
        // Only now does this path mean the child.
        let itself = path_beneath_rules(["/proc/self"], AccessFs::from_read(LANDLOCK));
        let ruleset = self.ruleset.try_clone()?.add_rules(itself);
        ruleset.and_then(RulesetCreated::restrict_self).map_err(io::Error::other)?;
        // A kernel without seccomp still gets Landlock.
        let _ = seccompiler::apply_filter(&self.filter);
        Ok(())
    }
}

/// Whether Landlock can keep a process from other programs' named sockets, such as Docker's.
fn covers_unix_sockets() -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(AccessFs::ResolveUnix).is_ok()
}

/// Root keeps only its right to pass files' modes, as its Python may be in another user's home.
/// Landlock sets `no_new_privs`, so starting a program brings no capability back.
fn drop_capabilities() {
    const VERSION_3: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    for kept in [DAC_OVERRIDE, 0] {
        let mut header = [VERSION_3, 0];
        let sets = [kept, kept, 0, 0, 0, 0];
        // SAFETY: capset(2) takes a version and a thread, and the effective, permitted and
        // inheritable sets in two halves. It fails, and changes nothing, if `kept` is not held.
        if unsafe { libc::syscall(libc::SYS_capset, header.as_mut_ptr(), sets.as_ptr()) } == 0 {
            return;
        }
    }
}
