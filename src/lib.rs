//! The rules of plyground's games, and the searches that play them.
//!
//! ```
//! use plyground::game::Game;
//! use plyground::rules::tictactoe::TicTacToe;
//!
//! let position = TicTacToe::default().play("b2".parse()?)?;
//! assert_eq!(position.legal_moves().len(), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate is the inside of the Python package, whose API is the stable one.

pub mod eval;
pub mod game;
pub mod notation;
#[cfg(feature = "python")]
mod python;
pub mod rules;
pub mod search;
pub mod square;
pub mod steer;
pub mod vector;
