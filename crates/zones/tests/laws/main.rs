//! The laws that specify this crate.

mod chain;
mod model;
mod regions;
mod series;
mod trust;
