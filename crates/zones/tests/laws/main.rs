//! The laws that specify this crate.

mod chain;
mod faults;
mod model;
mod planted;
mod regions;
mod series;
mod stations;
mod trust;
