//! Iterative deepening at the root, on one thread or several.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::alphabeta::{MAX_PLY, Node, Searcher};
use super::limits::{Budget, Interrupt, Limits};
use super::table::Table;
use super::{Analysis, MAX_DEPTH};
use crate::eval::{Evaluate, PROVEN, WIN};

/// Finds the best of `moves`, which are legal and not empty.
pub fn search<G: Evaluate>(
    position: G,
    moves: &[G::Move],
    limits: &Limits,
    table: &Table,
    interrupt: Interrupt<'_>,
) -> Analysis<G::Move> {
    let started = Instant::now();
    let finished = AtomicBool::new(false);
    let run = |interrupt: Interrupt<'_>| {
        let mut searcher = Searcher::new(table, Budget::new(limits, started, interrupt));
        deepen(&mut searcher, position, moves.to_vec(), limits)
    };
    let mut analysis = std::thread::scope(|scope| {
        // Helpers search the same tree, and help by filling the table.
        let helper = || run(&mut || finished.load(Relaxed)).nodes;
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, helper).ok();
        let helpers: Vec<_> = (0..limits.helpers).filter_map(spawn).collect();
        let mut analysis = run(interrupt);
        finished.store(true, Relaxed);
        analysis.nodes += helpers.into_iter().filter_map(|helper| helper.join().ok()).sum::<u64>();
        analysis
    });
    analysis.line = line(position, analysis.line[0], table, analysis.depth);
    analysis
}

fn deepen<G: Evaluate>(
    searcher: &mut Searcher<'_>,
    position: G,
    mut moves: Vec<G::Move>,
    limits: &Limits,
) -> Analysis<G::Move> {
    let root = Node::root(position);
    let (mut score, mut reached) = (position.estimate(&position.partial()), 0);
    'deepening: for depth in 1..=limits.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH) {
        let mut alpha = -WIN;
        for index in 0..moves.len() {
            let result =
                searcher.search_move(&root.child(moves[index]), index, depth as i32, alpha, WIN);
            if searcher.budget.spent {
                break 'deepening;
            }
            if result > alpha {
                alpha = result;
                moves[..=index].rotate_right(1);
                // A loss is proven only when the iteration ends without a better move.
                score = result.max(1 - PROVEN);
            }
        }
        (score, reached) = (alpha, depth);
        if score.abs() >= PROVEN {
            break;
        }
    }
    Analysis {
        line: vec![moves[0]],
        score,
        proven: score.abs() >= PROVEN,
        depth: reached,
        nodes: searcher.budget.nodes,
    }
}

/// Follows the table's best moves from `first`.
fn line<G: Evaluate>(mut position: G, first: G::Move, table: &Table, depth: u32) -> Vec<G::Move> {
    let mut line = Vec::new();
    let mut next = Some(first);
    while let Some(mv) = next
        && line.len() < MAX_PLY
    {
        line.push(mv);
        position = position.after(mv);
        let remembered = || {
            let entry = table.get(position.key(), 0).filter(|entry| entry.code != 0)?;
            let wanted = line.len() < depth as usize || entry.score.abs() >= PROVEN;
            Some(G::decode(entry.code)).filter(|&mv| wanted && position.check(mv).is_ok())
        };
        next = position.winning_move().or_else(remembered);
    }
    line
}
