//! The laws that specify the indices, the choice of k and the comparison of methods.

mod seeds;
mod storage;
