//! The laws that specify the library. Each fast path is checked against a slow, obvious twin.
//! `docs/laws.md` lists them.

mod bad_input;
mod centers;
mod features;
mod gaps;
mod indices;
mod linkage;
mod mixture;
mod regions;
mod selection;
mod som;
mod space;
mod trust;
