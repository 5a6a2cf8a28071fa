//! Facts that follow from the model. Each is worked out here and nowhere else.

pub mod call_graph;
pub mod derive;
pub mod handles;
