//! The laws that specify the library. Each fast path is checked against a slow, obvious twin.
//! `docs/laws.md` lists them.

mod features;
mod gaps;
mod regions;
mod ssa;
mod ssa_models;
mod trust;
