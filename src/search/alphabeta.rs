//! Principal variation search, written once for every game.
//!
//! Pruning may spoil an estimate but never a proof: a node reports a forced loss only after it
//! has searched every candidate, and nothing else makes a score beyond [`PROVEN`].

use arrayvec::ArrayVec;

use super::limits::Budget;
use super::ordering::{History, Picker};
use super::table::{Bound, Entry, Table};
use crate::eval::{Evaluate, PROVEN, Score, Slots, WIN};

pub const MAX_PLY: usize = 128;

pub(super) struct Searcher<'a> {
    pub budget: Budget<'a>,
    table: &'a Table,
    history: History,
    killers: [u16; MAX_PLY],
}

/// A position in the tree.
pub(super) struct Node<G: Evaluate> {
    position: G,
    partial: G::Partial,
    ply: usize,
}

impl<G: Evaluate> Node<G> {
    pub fn root(position: G) -> Self {
        Self { position, partial: position.partial(), ply: 0 }
    }

    #[inline]
    pub fn child(&self, mv: G::Move) -> Self {
        let partial = self.position.partial_after(&self.partial, mv);
        Self { position: self.position.after(mv), partial, ply: self.ply + 1 }
    }

    /// The score when every move lets the opponent win at once.
    fn lost(&self) -> Score {
        -WIN + self.ply as Score + 2
    }
}

impl<'a> Searcher<'a> {
    pub fn new(table: &'a Table, budget: Budget<'a>) -> Self {
        Self { budget, table, history: History::new(), killers: [0; MAX_PLY] }
    }

    /// The score of `node`, or a bound on it outside the window. Meaningless once the budget is spent.
    #[inline]
    pub fn search<G: Evaluate>(
        &mut self,
        node: &Node<G>,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if !self.budget.take() {
            0
        } else if let Some(score) = node.position.verdict() {
            score - score.signum() * node.ply as Score
        } else if node.ply >= MAX_PLY {
            node.position.estimate(&node.partial)
        } else if depth <= 0 && !node.position.is_threatened() {
            self.quiesce(node, alpha, beta)
        } else {
            self.expand(node, depth.max(0), alpha, beta)
        }
    }

    /// The score of the `index`th move of a node, for the player who made it.
    #[inline]
    pub fn search_move<G: Evaluate>(
        &mut self,
        child: &Node<G>,
        index: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if index > 0 {
            let reduction = if depth >= 3 && index >= 3 { 1 + i32::from(index >= 12) } else { 0 };
            let mut score = -self.search(child, depth - 1 - reduction, -alpha - 1, -alpha);
            if score > alpha && reduction > 0 {
                score = -self.search(child, depth - 1, -alpha - 1, -alpha);
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        -self.search(child, depth - 1, -beta, -alpha)
    }

    fn quiesce<G: Evaluate>(&mut self, node: &Node<G>, alpha: Score, beta: Score) -> Score {
        let mut best = node.position.estimate(&node.partial);
        if best < beta {
            node.position.each_forcing_move(|mv| {
                if best < beta {
                    best = best.max(-self.search(&node.child(mv), 0, -beta, -alpha.max(best)));
                }
            });
        }
        best
    }

    fn expand<G: Evaluate>(
        &mut self,
        node: &Node<G>,
        depth: i32,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        let key = node.position.key();
        let entry = self.table.get(key, node.ply);
        if let Some(entry) = entry
            && entry.depth >= depth
            && entry.settles(alpha, beta)
        {
            return entry.score;
        }

        let mut found = Entry {
            code: entry.map_or(0, |entry| entry.code),
            score: node.lost(),
            depth,
            bound: Bound::AtMost,
        };
        let mut picker = Picker::default();
        picker.fill(&node.position, &self.history, found.code, self.killers[node.ply]);
        let mut tried = ArrayVec::<Slots, 32>::new();
        let mut index = 0;
        while let Some((code, slots)) = picker.next() {
            if found.score > -PROVEN && index as i32 > 8 + 8 * depth * depth {
                break;
            }
            let score = self.search_move(&node.child(G::decode(code)), index, depth, alpha, beta);
            if self.budget.spent {
                return 0;
            }
            found.score = found.score.max(score);
            if score > alpha {
                (alpha, found.code, found.bound) = (score, code, Bound::Exact);
            }
            if score >= beta {
                found.bound = Bound::AtLeast;
                self.killers[node.ply] = code;
                let bonus = (32 * depth * depth).min(1024);
                self.history.reward(slots, bonus);
                tried.iter().for_each(|&slots| self.history.reward(slots, -bonus));
                break;
            }
            let _ = tried.try_push(slots);
            index += 1;
        }
        self.table.set(key, node.ply, found);
        found.score
    }
}
