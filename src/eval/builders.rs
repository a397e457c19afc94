//! Builders for the search: threats, move ordering and the estimate.

use super::{Candidate, Evaluate, Score, WIN, mix};
use crate::game::{Game, Side};
use crate::rules::builders::{ALL, Builders, Move, Square, around, bit};

impl Builders {
    /// The level-3 squares that `side` could step onto.
    #[inline]
    fn winning_steps(&self, side: Side) -> u32 {
        around(self.builders(side) & self.above(1)) & self.at_level(3)
    }

    /// Where the player to move can build without losing at once.
    #[inline]
    fn safe_builds(&self) -> u32 {
        let reach = around(self.builders(!self.turn()) & self.above(1));
        match reach & self.at_level(3) {
            0 => ALL & !(reach & self.at_level(2)),
            threat if threat.is_power_of_two() => threat,
            _ => 0,
        }
    }
}

impl Evaluate for Builders {
    type Partial = ();

    #[inline]
    fn key(&self) -> u64 {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let builders = pair(self.builders(self.turn()), self.builders(!self.turn()));
        let hash = mix(0x243f_6a88_85a3_08d3, pair(self.above(0), self.above(1)));
        mix(mix(hash, pair(self.above(2), self.above(3))), builders)
    }

    #[inline]
    fn encode(mv: Move) -> u16 {
        (match mv {
            Move::Place(one, other) => 1 << 15 | one.index() << 10 | other.index() << 5,
            Move::Step { from, to, build } => from.index() << 10 | to.index() << 5 | build.index(),
        }) as u16
    }

    #[inline]
    fn decode(code: u16) -> Move {
        let square = |shift: u16| Square::new(usize::from(code >> shift & 31));
        match code >> 15 {
            0 => Move::Step { from: square(10), to: square(5), build: square(0) },
            _ => Move::Place(square(10), square(5)),
        }
    }

    fn partial(&self) {}

    fn partial_after(&self, (): &(), _: Move) {}

    fn estimate(&self, (): &()) -> Score {
        let worth = |square: Square| {
            [0, 100, 300][self.height(square) as usize]
                + 8 * around(bit(square)).count_ones() as i32
        };
        let side = |side| Square::each(self.builders(side)).map(worth).sum::<i32>();
        side(self.turn()) - side(!self.turn())
    }

    #[inline]
    fn verdict(&self) -> Option<Score> {
        if self.outcome().is_some() {
            Some(-WIN)
        } else {
            (self.winning_steps(self.turn()) != 0).then_some(WIN - 1)
        }
    }

    #[inline]
    fn is_threatened(&self) -> bool {
        self.winning_steps(!self.turn()) != 0
    }

    #[inline]
    fn each_candidate(&self, mut visit: impl FnMut(Candidate<Move>)) {
        let safe = self.safe_builds();
        self.each_move(|mv| match mv {
            Move::Step { build, .. } if !build.is_in(safe) => {}
            _ => visit(Candidate { mv, promise: 0, slots: [Self::encode(mv) & 0x7fff; 3] }),
        });
    }

    fn each_forcing_move(&self, _: impl FnMut(Move)) {}
}
