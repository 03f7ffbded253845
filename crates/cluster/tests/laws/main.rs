//! The laws that specify clustering. Each fast path is checked against a slow, obvious twin.

mod limits;
mod methods;
mod storage;
