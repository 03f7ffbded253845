//! The laws that specify the indices, the choice of k and the comparison of methods.

mod bad_input;
mod indices;
mod seeds;
mod selection;
mod storage;
