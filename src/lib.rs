//! The rules of plyground's games, and the searches that play them.
//!
//! ```
//! use plyground::game::Game;
//! use plyground::games::tictactoe::TicTacToe;
//!
//! let position = TicTacToe::default().play("b2".parse()?)?;
//! assert_eq!(position.legal_moves().len(), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate is the inside of the Python package, whose API is the stable one.

#[cfg(target_os = "linux")]
pub mod confinement;
pub mod game;
pub mod games;
pub mod network;
pub mod notation;
#[cfg(feature = "python")]
mod python;
pub mod search;
pub mod square;
