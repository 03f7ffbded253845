//! One module for each command.

pub mod apply;
pub mod cluster;
pub mod compare;
pub mod features;
pub mod inspect;
pub mod score;
pub mod shifts;
pub mod ssa;
pub mod trends;
pub mod zones;
