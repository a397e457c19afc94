//! When a search stops.

use std::time::{Duration, Instant};

/// A search stops at the first limit that it reaches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub time: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Threads that search beside the caller's. With any, the search is not repeatable.
    pub helpers: usize,
}

/// Asked thousands of times a second; returns whether to stop now.
pub type Interrupt<'a> = &'a mut dyn FnMut() -> bool;

/// Counts one thread's nodes, and knows when they must end.
pub(super) struct Budget<'a> {
    pub nodes: u64,
    pub spent: bool,
    next_check: u64,
    most_nodes: u64,
    deadline: Option<Instant>,
    interrupt: Interrupt<'a>,
}

const NODES_PER_CHECK: u64 = 256;

impl<'a> Budget<'a> {
    pub fn new(limits: &Limits, started: Instant, interrupt: Interrupt<'a>) -> Self {
        Self {
            nodes: 0,
            spent: false,
            next_check: 0,
            most_nodes: limits.nodes.unwrap_or(u64::MAX),
            deadline: limits.time.and_then(|time| started.checked_add(time)),
            interrupt,
        }
    }

    /// Takes one node from the budget, or returns false.
    #[inline]
    pub fn take(&mut self) -> bool {
        if self.nodes >= self.next_check && !self.may_go_on() {
            return false;
        }
        self.nodes += 1;
        true
    }

    #[cold]
    fn may_go_on(&mut self) -> bool {
        self.spent = self.spent
            || self.nodes >= self.most_nodes
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || (self.interrupt)();
        if !self.spent {
            self.next_check = self.most_nodes.min(self.nodes + NODES_PER_CHECK);
        }
        !self.spent
    }
}
