//! Which move to try next.

use arrayvec::ArrayVec;

use crate::eval::{Evaluate, HISTORY_SLOTS, Slots};

/// More than any position has: Builders opens with 300 moves, and Lasker Morris stays below 400.
const MOST_MOVES: usize = 512;

/// No history entry grows past this.
const HISTORY_LIMIT: i32 = 4096;

/// How well each kind of move has done so far in this search.
pub struct History(Box<[i16; HISTORY_SLOTS]>);

impl History {
    pub fn new() -> Self {
        Self(Box::new([0; HISTORY_SLOTS]))
    }

    #[inline]
    fn of(&self, slots: Slots) -> i32 {
        slots.iter().map(|&slot| i32::from(self.0[usize::from(slot) % HISTORY_SLOTS])).sum()
    }

    #[inline]
    pub fn reward(&mut self, slots: Slots, bonus: i32) {
        for slot in slots {
            let entry = &mut self.0[usize::from(slot) % HISTORY_SLOTS];
            *entry += (bonus - i32::from(*entry) * bonus.abs() / HISTORY_LIMIT) as i16;
        }
    }
}

/// A position's candidates, handed out best first. Most nodes need only a few, so it never sorts.
#[derive(Default)]
pub struct Picker {
    /// The rank in the high half, and an index into `moves` in the low half.
    waiting: ArrayVec<i32, MOST_MOVES>,
    moves: ArrayVec<(u16, Slots), MOST_MOVES>,
}

impl Picker {
    #[inline]
    pub fn fill<G: Evaluate>(&mut self, position: &G, history: &History, first: u16, killer: u16) {
        position.each_candidate(|candidate| {
            let code = G::encode(candidate.mv);
            let rank = match code {
                _ if code == first => 32_000,
                _ if code == killer => 31_000,
                _ => candidate.promise + history.of(candidate.slots),
            };
            self.waiting.push(rank << 16 | self.moves.len() as i32);
            self.moves.push((code, candidate.slots));
        });
    }

    #[inline]
    pub fn next(&mut self) -> Option<(u16, Slots)> {
        let best = self.waiting.iter().copied().max()?;
        let index = (best & 0xffff) as usize;
        self.waiting[index] = i32::MIN;
        (best != i32::MIN).then(|| self.moves[index])
    }
}
