//! What each type is stored as, and what must hold of it.

mod comparison;
mod gap;
mod indices;
mod selection;
