//! The names, inputs and outputs of work-graph nodes.

use super::codec::*;
use dxil_base::Result;
use dxil_bitcode::ir::{MetadataId, Text};
use dxil_container::{ComponentType, NodeIoFlags};

record! {
    /// What identifies a node.
    pub struct NodeId {
        /// The name.
        name: Text,
        /// The index among the nodes of that name.
        index: u32,
    }

    /// Where a record holds its `SV_DispatchGrid`.
    pub struct DispatchGridField {
        /// The offset in bytes.
        offset: u32,
        /// The type of each component.
        component_type: ComponentType,
        /// The number of components.
        components: u32,
        /// Any further operands.
        extra: Vec<Option<MetadataId>> as extra,
    }
}

tagged! {
    /// An input or output of a node.
    pub struct NodeIo {
        /// The type in HLSL, and its attributes.
        1 => flags: NodeIoFlags,
        /// The record, unless it is empty.
        2 => record: Option<NodeRecordType>,
        /// The most records.
        3 => max_records: Option<u32>,
        /// The length of an array of outputs; `u32::MAX` if it has none.
        5 => array_size: u32,
        /// The index of the output whose budget of records this one shares.
        4 => max_records_shared_with: Option<i32>,
        /// Whether the graph may lack the nodes that this output names.
        6 => allow_sparse_nodes: bool,
        /// The node that an output goes to.
        0 => output_id: Option<NodeId>,
    }

    /// The record that nodes pass.
    pub struct NodeRecordType {
        /// The size in bytes.
        0 => size: u32,
        /// The field that holds the grid.
        1 => dispatch_grid: Option<DispatchGridField>,
        /// The alignment in bytes, or 0 if it is not stated.
        2 => alignment: u32,
    }
}
