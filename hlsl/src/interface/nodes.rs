//! The inputs and outputs of a work graph's node. Only the code tells the type of a record, so they
//! are declared after it has been read.

use super::data::Packing;
use super::inferred::Accesses;
use super::{Data, Header, Unit, attributes};
use crate::names::Symbol;
use crate::types::{Class, Scalar};
use dxil_base::Result;
use dxil_container::{NodeIoFlags, NodeIoKind};
use dxil_shader::metadata::{EntryProperties, NodeIo, NodeRecordType};

#[derive(Debug)]
pub struct Port {
    pub name: Symbol,
    pub io: NodeIo,
    pub record: Option<Data>,
}

/// The inputs, then the outputs.
#[derive(Debug, Default)]
pub struct NodePorts {
    pub ports: Vec<Port>,
    pub input_count: usize,
}

impl Header {
    pub(super) fn add_node_ports(
        &mut self,
        unit: &mut Unit,
        properties: &EntryProperties,
    ) -> Result<()> {
        self.node.input_count = properties.node_inputs.len();
        for io in properties
            .node_inputs
            .iter()
            .chain(&properties.node_outputs)
        {
            let wanted = io
                .output_id
                .as_ref()
                .map_or(&b"input"[..], |id| &unit.module[id.name]);
            let name = self.claim(unit, wanted);
            self.node.ports.push(Port {
                name,
                io: io.clone(),
                record: None,
            });
        }
        Ok(())
    }

    /// The struct of a port's records, which is made up if the code never looks inside one.
    pub fn node_record(&mut self, unit: &mut Unit, port: usize) -> Option<Data> {
        let port = &mut self.node.ports[port];
        let stated = port.io.record.as_ref().filter(|record| record.size > 0)?;
        // Ports whose structs have other attributes cannot share one.
        let name = match port.io.flags.contains(NodeIoFlags::TRACK_RW_INPUT_SHARING) {
            true => "TrackedRecord",
            false => "Record",
        };
        Some(
            port.record
                .get_or_insert_with(|| opaque_record(unit, name, stated))
                .clone(),
        )
    }

    pub fn declare_node_ports(&mut self, unit: &mut Unit) -> Result<()> {
        let mut declarations = Vec::new();
        for at in 0..self.node.ports.len() {
            let record = self.node_record(unit, at);
            let Port { name, io, .. } = &self.node.ports[at];
            let mut words = self.port_attributes(unit, io, *name);
            if io.flags.contains(NodeIoFlags::GLOBALLY_COHERENT) {
                words.push("globallycoherent".into());
            }
            let object = match io.flags.kind() {
                NodeIoKind::EMPTY_INPUT => "EmptyNodeInput",
                NodeIoKind::EMPTY_OUTPUT => "EmptyNodeOutput",
                NodeIoKind::EMPTY_OUTPUT_ARRAY => "EmptyNodeOutputArray",
                kind if let Some(name) = kind.name().filter(|_| record.is_some()) => name,
                kind => refuse!("a node's input or output of the kind {kind}"),
            };
            words.push(match &record {
                Some(record) => format!("{object}<{}>", record.ty(&unit.records).text(&unit.names)),
                None => object.into(),
            });
            words.push(unit.names[*name].into());
            declarations.push(words.join(" "));
            record
                .into_iter()
                .for_each(|record| mark_record(unit, &record, io));
        }
        self.declarations.splice(..0, declarations);
        Ok(())
    }

    fn port_attributes(&self, unit: &Unit, io: &NodeIo, name: Symbol) -> Vec<String> {
        let outputs = &self.node.ports[self.node.input_count..];
        let sharer = io
            .max_records_shared_with
            .and_then(|index| outputs.get(usize::try_from(index).ok()?));
        let is_array = io.flags.contains(NodeIoFlags::NODE_ARRAY);
        let is_unbounded = is_array && io.array_size == u32::MAX;
        let all = [
            io.max_records
                .filter(|&most| most > 0)
                .map(|most| format!("[MaxRecords({most})]")),
            sharer.map(|port| format!("[MaxRecordsSharedWith({})]", &unit.names[port.name])),
            attributes::node_id(unit, &io.output_id, &unit.names[name])
                .map(|id| format!("[NodeID({id})]")),
            (is_array && !is_unbounded).then(|| format!("[NodeArraySize({})]", io.array_size)),
            is_unbounded.then(|| "[UnboundedSparseNodes]".into()),
            (io.allow_sparse_nodes && !is_unbounded).then(|| "[AllowSparseNodes]".into()),
        ];
        all.into_iter().flatten().collect()
    }
}

/// A struct of the stated size and alignment, with the grid where it is said to be.
fn opaque_record(unit: &mut Unit, name: &str, stated: &NodeRecordType) -> Data {
    let mut accesses = Accesses::default();
    let mut grid_bytes = 0..0;
    if let Some(grid) = &stated.dispatch_grid {
        let scalar = Scalar::of_component(grid.component_type).unwrap_or(Scalar::UINT);
        let offset = |lane: u32| {
            grid.offset
                .saturating_add(lane * u32::from(scalar.bits / 8))
        };
        accesses
            .fixed
            .extend((0..grid.components.min(3)).map(|lane| (offset(lane), scalar)));
        grid_bytes = grid.offset..offset(grid.components.min(3));
    }
    if stated.alignment == 8 {
        let free = (0..stated.size)
            .step_by(8)
            .find(|&start| start >= grid_bytes.end || start + 8 <= grid_bytes.start);
        accesses
            .fixed
            .extend(free.map(|start| (start, Scalar::new(Class::Uint, 64))));
    }
    let members = unit.inferred_members(&accesses, stated.size, Packing::Tight, "member", false);
    Data::Record(unit.record(name.as_bytes(), members))
}

/// Puts on a struct what the port says of it.
fn mark_record(unit: &mut Unit, record: &Data, io: &NodeIo) {
    let &Data::Record(mut id) = record else {
        return;
    };
    if io.flags.contains(NodeIoFlags::TRACK_RW_INPUT_SHARING) {
        unit.records[id].attribute = "[NodeTrackRWInputSharing] ";
    }
    let Some(mut offset) = io
        .record
        .as_ref()
        .and_then(|stated| Some(stated.dispatch_grid.as_ref()?.offset))
    else {
        return;
    };
    while let Some(member) = unit.records[id]
        .members
        .iter_mut()
        .rfind(|member| member.offset <= offset)
    {
        offset -= member.offset;
        match member.data {
            Data::Record(inner) => id = inner,
            _ if offset == 0 => return member.annotation = Some(unit.names.add("SV_DispatchGrid")),
            _ => break,
        }
    }
    unit.differs("no member of a node's record is where its SV_DispatchGrid is".into());
}
