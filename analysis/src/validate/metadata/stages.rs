//! The properties that each stage states: thread groups, counts, topologies and node inputs.

use std::ops::RangeInclusive;

use dxil_container::{NodeIoFlags, NodeLaunchType, PrimitiveTopology, ShaderKind};

use super::entry::{Entry, fail};
use super::tessellation;
use crate::validate::Rule;

pub(super) fn check(entry: &Entry) {
    match entry.stage {
        stage if stage == ShaderKind::COMPUTE || entry.is_node() => {
            check_threads(entry, [1024, 1024, 64], 1024)
        }
        ShaderKind::MESH | ShaderKind::AMPLIFICATION => check_threads(entry, [128; 3], 128),
        ShaderKind::HULL => tessellation::check_hull(entry),
        ShaderKind::DOMAIN => tessellation::check_domain(entry),
        ShaderKind::GEOMETRY => check_geometry(entry),
        _ => {}
    }
    if entry.is_node() {
        check_node_inputs(entry);
    } else if entry.stage == ShaderKind::MESH {
        check_mesh(entry);
    }
    match entry
        .function
        .map(|function| entry.cx.module[function].body())
    {
        Some(Some(_)) => {}
        Some(None) if entry.stage == ShaderKind::HULL => tessellation::check_pass_through(entry),
        Some(None) => fail!(entry, META_ENTRY_FUNCTION, "the entry point has no body"),
        None => fail!(
            entry,
            META_ENTRY_FUNCTION,
            "the entry point names no function"
        ),
    }
}

impl Entry<'_> {
    /// Checks that the number of `what` is among those `allowed`.
    pub(super) fn check_count(
        &self,
        rule: Rule,
        what: &str,
        count: impl Into<u64>,
        allowed: RangeInclusive<u64>,
    ) {
        let count = count.into();
        if !allowed.contains(&count) {
            let (least, most) = allowed.into_inner();
            report!(
                self.cx,
                rule,
                self.place(),
                "the number of {what} is {count}, and must be {}",
                if least == 0 {
                    format!("at most {most}")
                } else {
                    format!("from {least} to {most}")
                }
            );
        }
    }
}

fn check_threads(entry: &Entry, most: [u64; 3], most_in_all: u64) {
    let threads = entry.threads().map(u64::from);
    for (axis, what) in ["threads in X", "threads in Y", "threads in Z"]
        .into_iter()
        .enumerate()
    {
        entry.check_count(
            Rule::SM_THREAD_GROUP_CHANNEL_RANGE,
            what,
            threads[axis],
            1..=most[axis],
        );
    }
    let in_all = threads.into_iter().fold(1, u64::saturating_mul);
    entry.check_count(
        Rule::SM_MAX_THEAD_GROUP,
        "threads in a group",
        in_all,
        0..=most_in_all,
    );
}

fn check_mesh(entry: &Entry) {
    let state = entry.properties.mesh.clone().unwrap_or_default();
    entry.check_count(
        Rule::SM_MESH_SHADER_MAX_VERTEX_COUNT,
        "vertices",
        state.max_vertex_count,
        0..=256,
    );
    entry.check_count(
        Rule::SM_MESH_SHADER_MAX_PRIMITIVE_COUNT,
        "primitives",
        state.max_primitive_count,
        0..=256,
    );
}

fn check_geometry(entry: &Entry) {
    let state = entry.properties.geometry.clone().unwrap_or_default();
    entry.check_count(
        Rule::SM_GS_OUTPUT_VERTEX_COUNT_RANGE,
        "vertices",
        state.max_vertex_count,
        0..=1024,
    );
    entry.check_count(
        Rule::SM_GS_INSTANCE_COUNT_RANGE,
        "instances",
        state.instance_count,
        1..=32,
    );
    let topology = entry.output_topology();
    if !matches!(
        topology,
        PrimitiveTopology::POINT_LIST
            | PrimitiveTopology::LINE_STRIP
            | PrimitiveTopology::TRIANGLE_STRIP
    ) {
        fail!(
            entry,
            SM_GS_VALID_OUTPUT_PRIMITIVE_TOPOLOGY,
            "the output topology is {topology}, and must be PointList, LineStrip or TriangleStrip"
        );
    }
    let primitive = state.input_primitive;
    if primitive.name().is_none() && primitive.control_points().is_none() {
        fail!(
            entry,
            SM_GS_VALID_INPUT_PRIMITIVE,
            "the input primitive {primitive} is unknown"
        );
    }
}

fn check_node_inputs(entry: &Entry) {
    const GRANULARITY: NodeIoFlags =
        NodeIoFlags(NodeIoFlags::THREAD_RECORD.0 | NodeIoFlags::GROUP_RECORD.0);
    let (inputs, launch) = (&entry.properties.node_inputs, entry.launch());
    entry.check_count(
        Rule::DECL_MULTIPLE_NODE_INPUTS,
        "input records",
        inputs.len() as u64,
        0..=1,
    );
    let (granularity, expected) = match launch {
        NodeLaunchType::BROADCASTING => (Some(GRANULARITY), "DispatchNodeInputRecord"),
        NodeLaunchType::COALESCING => (Some(NodeIoFlags::GROUP_RECORD), "GroupNodeInputRecords"),
        NodeLaunchType::THREAD => (Some(NodeIoFlags::THREAD_RECORD), "ThreadNodeInputRecord"),
        _ => (None, "no record"),
    };
    for flags in inputs.iter().map(|input| input.flags) {
        if Some(flags & GRANULARITY) != granularity
            && !flags.contains(NodeIoFlags::INPUT | NodeIoFlags::EMPTY_RECORD)
        {
            fail!(
                entry,
                DECL_NODE_LAUNCH_INPUT_TYPE,
                "the input is {}, and {launch} launch takes {expected}",
                flags.kind()
            );
        }
    }
}
