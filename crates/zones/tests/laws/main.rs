//! The laws that specify this crate.

mod anomalies;
mod applying;
mod chain;
mod faults;
mod model;
mod planted;
mod regions;
mod series;
mod shifts;
mod stations;
mod trends;
mod trust;
