//! Makes puzzles: lays out a board, draws a solution, reads the clues off it, repairs the puzzle until that solution
//! is the only one, and drops the clues that it can spare. A genre's own share is the recipe in its file.

mod board;
mod draft;
mod effort;
mod fault;
mod generated;
mod generator;
mod order;
mod repair;
mod sampler;
mod symmetry;
mod thinning;
mod variables;
mod workshop;

pub use generated::Generated;
pub use generator::Generator;
pub use symmetry::Symmetry;
