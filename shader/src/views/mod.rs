//! A shader as people and programs read it: text, reflection and figures.

pub mod annotate;
pub mod cfg;
pub mod listing;
pub mod reflect;
pub mod sources;
pub mod stats;
pub mod structs;
