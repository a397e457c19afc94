//! Named strengths, so that a beginner has someone to beat.

/// Levels are limited by nodes, not time, so they play the same on any machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub name: &'static str,
    /// The most nodes that a move may take.
    pub nodes: Option<u64>,
    /// The share of its sensible moves that the player thinks of at all.
    pub notices: f64,
}

impl Level {
    /// Any legal move, even when another would win.
    pub const RANDOM: Level = Level { name: "random", nodes: Some(1), notices: 0.0 };
    pub const FULL: Level = Level { name: "full", nodes: None, notices: 1.0 };

    /// Weakest first.
    pub const ALL: [Level; 6] = [
        Level::RANDOM,
        Level { name: "beginner", nodes: Some(10), notices: 0.05 },
        Level { name: "easy", nodes: Some(50), notices: 0.3 },
        Level { name: "medium", nodes: Some(500), notices: 0.7 },
        Level { name: "hard", nodes: Some(10_000), notices: 1.0 },
        Level::FULL,
    ];

    pub fn named(name: &str) -> Option<Level> {
        Level::ALL.into_iter().find(|level| level.name == name)
    }
}
