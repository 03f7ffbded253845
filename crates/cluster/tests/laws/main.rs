//! The laws that specify clustering. Each fast path is checked against a slow, obvious twin.

mod bad_input;
mod centers;
mod limits;
mod linkage;
mod matrices;
mod methods;
mod mixture;
mod som;
mod space;
mod storage;
