//! The records of a work-graph node.

use dxil_bitcode::ir::Module;
use dxil_container::{
    ComponentType, NodeIoFlags,
    rdat::{
        self, Array, Builder, NodeAttributeKind, NodeAttributeValue, PortAttributeKind,
        PortAttributeValue, Ref,
    },
};

use crate::{
    derive::record::build,
    metadata::{EntryProperties, NodeId, NodeIo},
};

pub(super) fn add(
    builder: &mut Builder,
    module: &Module,
    properties: &EntryProperties,
    group_shared_bytes: u32,
) -> Ref<rdat::NodeInfo> {
    use {NodeAttributeKind as Kind, NodeAttributeValue as Value};
    let id = |builder: &mut Builder, id: &Option<NodeId>| {
        let named = id.as_ref().filter(|id| !id.name.is_empty());
        named.map(|id| add_id(builder, module, id))
    };
    let triple = |builder: &mut Builder, sizes: Option<[u32; 3]>| {
        sizes
            .filter(|&sizes| sizes != [0; 3])
            .map(|sizes| builder.array(&sizes))
    };
    let table_index = properties
        .local_root_arguments_table_index
        .and_then(|index| u32::try_from(index).ok());
    let depth = Some(properties.max_recursion_depth).filter(|&depth| depth != 0);
    let attributes = [
        (Kind::ID, id(builder, &properties.node_id).map(Value::Id)),
        (
            Kind::NUM_THREADS,
            triple(builder, properties.num_threads).map(Value::NumThreads),
        ),
        (
            Kind::LOCAL_ROOT_ARGUMENTS_TABLE_INDEX,
            table_index.map(Value::LocalRootArgumentsTableIndex),
        ),
        (
            Kind::SHARE_INPUT_OF,
            id(builder, &properties.shares_input_of).map(Value::ShareInputOf),
        ),
        (
            Kind::DISPATCH_GRID,
            triple(builder, properties.dispatch_grid).map(Value::DispatchGrid),
        ),
        (
            Kind::MAX_RECURSION_DEPTH,
            depth.map(Value::MaxRecursionDepth),
        ),
        (
            Kind::MAX_DISPATCH_GRID,
            triple(builder, properties.max_dispatch_grid).map(Value::MaxDispatchGrid),
        ),
    ];
    let attributes: Vec<_> = attributes
        .into_iter()
        .filter_map(|(kind, value)| {
            Some(builder.record(build!(rdat::NodeAttribute {
                kind,
                value: value?
            })))
        })
        .collect();
    let info = build!(rdat::NodeInfo {
        launch: properties.launch.unwrap_or_default(),
        group_shared_bytes,
        attributes: builder.array(&attributes),
        inputs: add_ports(builder, module, &properties.node_inputs),
        outputs: add_ports(builder, module, &properties.node_outputs),
    });
    builder.record(info)
}

fn add_id(builder: &mut Builder, module: &Module, id: &NodeId) -> Ref<rdat::NodeId> {
    let record = build!(rdat::NodeId {
        name: builder.string(&module[id.name]),
        index: id.index
    });
    builder.record(record)
}

fn add_ports(
    builder: &mut Builder,
    module: &Module,
    ports: &[NodeIo],
) -> Array<Ref<rdat::NodePort>> {
    let add = |port: &NodeIo| {
        let attributes = port_attributes(builder, module, port).into_iter();
        let attributes: Vec<_> = attributes
            .map(|(kind, value)| builder.record(build!(rdat::PortAttribute { kind, value })))
            .collect();
        let record = build!(rdat::NodePort {
            flags: port.flags,
            attributes: builder.array(&attributes)
        });
        builder.record(record)
    };
    let ports: Vec<_> = ports.iter().map(add).collect();
    builder.array(&ports)
}

fn port_attributes(
    builder: &mut Builder,
    module: &Module,
    port: &NodeIo,
) -> Vec<(PortAttributeKind, PortAttributeValue)> {
    use {PortAttributeKind as Kind, PortAttributeValue as Value};
    let max_records = port
        .max_records
        .filter(|&count| count != 0)
        .map(|count| (Kind::MAX_RECORDS, Value::MaxRecords(count)));
    let is_record = port
        .flags
        .intersects(NodeIoFlags::THREAD_RECORD | NodeIoFlags::GROUP_RECORD);

    let mut attributes = Vec::new();
    if port.flags.contains(NodeIoFlags::OUTPUT) && !is_record {
        let id = add_id(builder, module, &port.output_id.clone().unwrap_or_default());
        let shared = port
            .max_records_shared_with
            .and_then(|other| u32::try_from(other).ok());
        attributes.push((Kind::OUTPUT_ID, Value::OutputId(id)));
        attributes.push((
            Kind::OUTPUT_ARRAY_SIZE,
            Value::OutputArraySize(port.array_size),
        ));
        attributes.extend(max_records.or(shared.map(|other| {
            (
                Kind::MAX_RECORDS_SHARED_WITH,
                Value::MaxRecordsSharedWith(other),
            )
        })));
        if port.allow_sparse_nodes {
            attributes.push((Kind::ALLOW_SPARSE_NODES, Value::AllowSparseNodes(1)));
        }
    } else if port.flags.contains(NodeIoFlags::INPUT) {
        attributes.extend(max_records);
    }

    if let Some(record) = port.record.as_ref().filter(|record| record.size != 0) {
        attributes.push((Kind::RECORD_SIZE, Value::RecordSize(record.size)));
        if let Some(field) = record
            .dispatch_grid
            .as_ref()
            .filter(|field| field.component_type != ComponentType::INVALID)
        {
            let grid = build!(rdat::RecordDispatchGrid {
                offset: field.offset as u16,
                components: (field.component_type.0 << 2 | field.components & 3) as u16,
            });
            attributes.push((Kind::RECORD_DISPATCH_GRID, Value::RecordDispatchGrid(grid)));
        }
        if record.alignment != 0 {
            attributes.push((
                Kind::RECORD_ALIGNMENT,
                Value::RecordAlignment(record.alignment),
            ));
        }
    }
    attributes
}
