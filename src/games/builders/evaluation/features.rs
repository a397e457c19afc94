//! What the network sees of a position: the towers, the builders, and who can get at which tower.

use super::policy;
use crate::game::Game;
use crate::games::builders::{Builders, Move, Square, around, beside, neighbours};
use crate::network::{Features, PLANE, combination, count, digits};

/// Four planes for the levels that a tower has reached come first. Then each side's builders have
/// a plane for each of levels 0, 1 and 2.
const BUILDERS: usize = PLANE * 4;
const UNPLACED: usize = PLANE * 10;
/// For each side and level, where a builder can step.
const FREEDOM: usize = UNPLACED + 1;
/// The levels of one of our builders and one of theirs, and how far apart they are.
const PAIRS: usize = FREEDOM + 6 * 3 * 3 * 6;
/// A tower's level, the level of each side's highest builder beside it, and the highest level on
/// which each side could be beside it after a step.
const NEIGHBOURS: usize = PAIRS + 3 * 3 * 11;
/// A tower's level, how many builders of each side can step onto it, and how many can build on it.
const CLAIMANTS: usize = NEIGHBOURS + 3 * 4 * 4 * 4 * 4;

impl Features for Builders {
    const INPUTS: usize = CLAIMANTS + 3 * 3 * 3 * 3 * 3;
    const SQUARE_INPUTS: usize = UNPLACED;
    const OUTPUTS: usize = policy::OUTPUTS;
    const SHAPES: usize = policy::SHAPES;
    const SYMMETRIES: usize = 8;

    fn mirror(symmetry: usize, square: usize) -> usize {
        let flip = |line: usize, bit: usize| if symmetry & bit == 0 { line } else { 4 - line };
        let (row, col) = (flip(square / 5, 1), flip(square % 5, 2));
        if symmetry & 4 == 0 { row * 5 + col } else { col * 5 + row }
    }

    #[inline(always)]
    fn each_input(&self, mut visit: impl FnMut(usize)) {
        each_level(self, &mut visit);
        each_relation(self, visit);
    }

    #[inline(always)]
    fn describe_moves<T: Copy + Default>(
        &self,
        part: impl FnMut(usize, usize) -> T,
        visit: impl FnMut(Move, [T; 3], usize),
    ) {
        if !self.is_placing() {
            policy::describe(self, part, visit);
        }
    }
}

/// The input that building on `square`, now at `height`, turns on.
#[inline(always)]
pub fn level(square: Square, height: usize) -> usize {
    PLANE * height + square.index()
}

/// Visits an input for each level that has been built.
#[inline(always)]
pub fn each_level(position: &Builders, mut visit: impl FnMut(usize)) {
    for height in 0..4 {
        for square in Square::each(position.above(height)) {
            visit(level(square, height));
        }
    }
}

/// Visits the inputs that any move may change, as the player to move sees them.
#[inline(always)]
pub fn each_relation(position: &Builders, mut visit: impl FnMut(usize)) {
    let sides = [position.builders(position.turn()), position.builders(!position.turn())];
    if sides[0] == 0 {
        visit(UNPLACED);
        return Square::each(sides[1]).for_each(|at| visit(BUILDERS + PLANE * 3 + at.index()));
    }
    let free = !position.occupied();
    let above = [!0, position.above(0), position.above(1), position.above(2), position.above(3)];
    let (mut squares, mut heights, mut steps) = ([0; 4], [0; 4], [0; 4]);
    for builder in 0..4 {
        let set = sides[builder / 2];
        let index = if builder % 2 == 0 { set.trailing_zeros() } else { 31 - set.leading_zeros() };
        let height = (above[1] >> index & 1) + (above[2] >> index & 1);
        let step = neighbours(Square::new(index as usize)) & free & !above[height as usize + 2];
        let up = step & above[height as usize + 1];
        let level = step & above[height as usize] & !up;
        let room = [0, 1, 2, 3, 4, 4, 5, 5, 5][step.count_ones() as usize];
        let kind = (builder as u32 / 2 * 3 + height, 6);
        visit(BUILDERS + combination([kind, (index, PLANE as u32)]));
        visit(FREEDOM + combination([kind, count(up, 3), count(level, 3), (room, 6)]));
        (squares[builder], heights[builder], steps[builder]) = (index as usize, height, step);
    }
    for (ours, theirs) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
        let distance = (DISTANCES[squares[ours]][squares[theirs]].into(), 11);
        visit(PAIRS + combination([(heights[ours], 3), (heights[theirs], 3), distance]));
    }
    each_contest(position, sides, steps, visit);
}

/// Visits two inputs for each tower without a dome, which say who can get at it.
#[inline(always)]
fn each_contest(
    position: &Builders,
    sides: [u32; 2],
    steps: [u32; 4],
    mut visit: impl FnMut(usize),
) {
    let [one, two, three] = [position.above(0), position.above(1), position.above(2)];
    let [ours, theirs] = sides;
    let [our_steps, their_steps] = [steps[0] | steps[1], steps[2] | steps[3]];
    let near = |builders: u32| [around(builders), around(builders & one), around(builders & two)];
    let soon_near = |steps: u32| [beside(steps), beside(steps & one), beside(steps & two)];
    let nearness = digits([near(ours), near(theirs), soon_near(our_steps), soon_near(their_steps)]);
    let [a, b, c, d] = steps;
    let claims = digits([[a, b], [c, d], [beside(a), beside(b)], [beside(c), beside(d)]]);
    for tower in Square::each(one & !position.above(3)) {
        let level = usize::from(tower.is_in(two)) + usize::from(tower.is_in(three));
        visit(NEIGHBOURS + 256 * level + usize::from(nearness[tower.index()]));
        visit(CLAIMANTS + 81 * level + usize::from(claims[tower.index()]));
    }
}

/// Classes of distance: 0 for none, 1 and 2 for neighbours, 3 to 5 for two steps, and up to 10.
pub static DISTANCES: [[u8; 25]; 25] = {
    let mut table = [[0; 25]; 25];
    let mut pair = 0;
    while pair < 25 * 25 {
        let (one, other) = (Square::new(pair / 25), Square::new(pair % 25));
        let (rows, cols) = (one.row().abs_diff(other.row()), one.col().abs_diff(other.col()));
        let (long, short) = if rows > cols { (rows, cols) } else { (cols, rows) };
        let class = if long == 4 { 10 } else { long * (long + 1) / 2 + short };
        table[one.index()][other.index()] = class as u8;
        pair += 1;
    }
    table
};
