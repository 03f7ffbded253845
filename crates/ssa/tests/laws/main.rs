//! The laws that specify this crate. Each fast path is checked against a slow, obvious twin.

mod cases;
mod models;
mod steps;
mod storage;
