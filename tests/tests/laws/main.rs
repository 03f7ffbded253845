//! The laws that specify the library. Each fast path is checked against a slow, obvious twin.
//! `docs/laws.md` lists them.

mod bad_input;
mod centers;
mod grid;
mod indices;
mod linkage;
mod mixture;
mod selection;
mod som;
mod space;
