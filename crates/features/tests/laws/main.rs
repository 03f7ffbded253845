//! The laws that specify this crate. Each fast path is checked against a slow, obvious twin.

mod breaks;
mod features;
mod gaps;
mod intervals;
mod koppen;
mod normals;
mod screening;
mod series;
mod sites;
mod sources;
mod table;
mod trends;
mod units;
