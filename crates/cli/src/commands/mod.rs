//! One module for each command.

pub mod cluster;
pub mod compare;
pub mod features;
pub mod inspect;
pub mod score;
pub mod ssa;
pub mod zones;
