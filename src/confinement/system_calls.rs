//! The system calls that reach past Landlock, and the seccomp filter that stops them.

use libc::{c_int, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// An argument's index, and what it is compared with.
type Condition = (u8, SeccompCmpOp, c_int);
/// A system call that is stopped if all the conditions hold. It may be listed several times.
type Call = (c_long, Vec<Condition>);

// These have one number on every processor, and libc does not name them for all.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;

/// Its place in the kernel's `seccomp_data`.
const FIRST_ARGUMENT: u32 = 16;

pub fn filter(network: bool, unix_sockets: bool) -> Result<BpfProgram, BackendError> {
    let mut first = compiled(refused(network, unix_sockets), libc::EACCES)?;
    // Each filter is slow to install, so what the first allows goes to the second.
    let allow = step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW);
    for (to_the_end, instruction) in (0..).zip(first.iter_mut().rev()) {
        if *instruction == allow {
            *instruction = step(libc::BPF_JMP | libc::BPF_JA, 0, to_the_end);
        }
    }
    // Reading an argument first keeps the kernel from working out every call's fate in advance,
    // which takes longer than it saves in a game.
    let uncached = vec![step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, FIRST_ARGUMENT)];
    Ok([uncached, without_x32(), first, compiled(ignored(), 0)?].concat())
}

/// Ways to the network and to other processes.
fn refused(network: bool, unix_sockets: bool) -> Vec<Call> {
    let families = [
        (libc::AF_UNIX, unix_sockets),
        (libc::AF_INET, network),
        (libc::AF_INET6, network),
        (libc::AF_NETLINK, network),
    ];
    let allowed = families.into_iter().filter(|&(_, is_allowed)| is_allowed);
    let another_process = |index| vec![(index, Ne, 0)];
    let mut calls = vec![
        (libc::SYS_socket, allowed.map(|(family, _)| (0, Ne, family)).collect()),
        (libc::SYS_prlimit64, another_process(0)),
        (libc::SYS_sched_setaffinity, another_process(0)),
        (libc::SYS_sched_setattr, another_process(0)),
        (libc::SYS_sched_setscheduler, another_process(0)),
        (libc::SYS_setpriority, another_process(1)),
        (libc::SYS_setpriority, vec![(0, Eq, libc::PRIO_USER as c_int)]),
    ];
    if !unix_sockets {
        // One of a pair of datagram sockets can be pointed at any name. A stream's type is odd.
        calls.push((libc::SYS_socketpair, vec![(1, MaskedEq(1), 0)]));
        calls.push((libc::SYS_socketpair, vec![(1, MaskedEq(0xf), libc::SOCK_RAW)]));
    }
    calls.extend(always(&[
        libc::SYS_io_uring_setup, // It opens sockets without a system call.
        libc::SYS_truncate,       // Landlock knows it only from Linux 6.2.
        libc::SYS_add_key,
        libc::SYS_keyctl,
        libc::SYS_request_key,
        libc::SYS_mq_open,
        libc::SYS_mq_unlink,
        libc::SYS_msgctl,
        libc::SYS_msgget,
        libc::SYS_msgrcv,
        libc::SYS_msgsnd,
        libc::SYS_semctl,
        libc::SYS_semget,
        libc::SYS_semop,
        libc::SYS_semtimedop,
        libc::SYS_shmat,
        libc::SYS_shmctl,
        libc::SYS_shmget,
    ]));
    calls
}

/// These do nothing, and say that they worked. Landlock cannot tell whose file gets a new mode,
/// owner or date, and a refusal would break every `shutil.copy`.
fn ignored() -> Vec<Call> {
    // Under the umask that confined code has, a linker gives its program this mode.
    let other_mode = |index| vec![(index, Ne, 0o700)];
    let mut calls = vec![
        (libc::SYS_fchmod, other_mode(1)),
        (libc::SYS_fchmodat, other_mode(2)),
        (FCHMODAT2, other_mode(2)),
    ];
    calls.extend(always(&[
        libc::SYS_setsid, // So that no process can hide from the clean-up.
        libc::SYS_fchown,
        libc::SYS_fchownat,
        libc::SYS_utimensat,
        libc::SYS_setxattr,
        libc::SYS_fsetxattr,
        libc::SYS_lsetxattr,
        SETXATTRAT,
        libc::SYS_removexattr,
        libc::SYS_fremovexattr,
        libc::SYS_lremovexattr,
        REMOVEXATTRAT,
    ]));
    #[cfg(target_arch = "x86_64")]
    {
        use libc::{SYS_chown, SYS_futimesat, SYS_lchown, SYS_utime, SYS_utimes};
        calls.push((libc::SYS_chmod, other_mode(1)));
        calls.extend(always(&[SYS_chown, SYS_lchown, SYS_futimesat, SYS_utime, SYS_utimes]));
    }
    calls
}

fn always(numbers: &[c_long]) -> impl Iterator<Item = Call> {
    numbers.iter().map(|&number| (number, Vec::new()))
}

fn compiled(calls: Vec<Call>, error: c_int) -> Result<BpfProgram, BackendError> {
    let mut rules = std::collections::BTreeMap::<i64, Vec<SeccompRule>>::new();
    for (number, conditions) in calls {
        let of_this_call = rules.entry(number as _).or_default();
        if !conditions.is_empty() {
            let conditions = conditions.into_iter().map(|(index, operator, value)| {
                SeccompCondition::new(index, SeccompCmpArgLen::Dword, operator, value as u64)
            });
            of_this_call.push(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?);
        }
    }
    let (stop, processor) = (SeccompAction::Errno(error as u32), std::env::consts::ARCH);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, stop, processor.try_into()?)?;
    filter.try_into()
}

/// x86-64 may offer every call under a second number, for which seccompiler has no rule.
fn without_x32() -> BpfProgram {
    const X32_BIT: u32 = 1 << 30;
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, X32_BIT),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
    ]
}

fn step(code: u32, if_false: u8, k: u32) -> seccompiler::sock_filter {
    seccompiler::sock_filter { code: code as u16, jt: 0, jf: if_false, k }
}
