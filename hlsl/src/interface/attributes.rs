//! The attributes of an entry point.

use super::Unit;
use crate::names::quoted;
use dxil_base::Result;
use dxil_container::{
    MeshOutputTopology, ShaderKind, TessellatorOutputPrimitive, TessellatorPartitioning,
};
use dxil_shader::metadata::{EntryPoint, EntryProperties, HullState, NodeId, ShaderFlags};

/// What a hull shader has if it states none.
const DEFAULT_MAX_TESS_FACTOR: f32 = 64.0;

fn list(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers
        .into_iter()
        .map(|number| number.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// A value of one of DXIL's enums as the string that HLSL has for it.
fn keyword(value: impl ToString) -> String {
    quoted(value.to_string().to_lowercase().as_bytes())
}

pub fn of(unit: &mut Unit, stage: ShaderKind, entry: &EntryPoint) -> Result<Vec<String>> {
    let properties = &entry.properties;
    if let Some(unknown) = properties.unknown.first() {
        unit.differs(format!(
            "the entry point has the unknown property {}",
            unknown.tag
        ));
    }
    let mut all = Vec::new();
    if unit.is_library() {
        all.push(format!(
            "shader({})",
            keyword(stage.keyword().unwrap_or_default())
        ));
    }
    if stage == ShaderKind::NODE {
        add_node(unit, entry, &mut all);
    }
    if properties
        .flags
        .contains(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL)
        && stage == ShaderKind::PIXEL
    {
        all.push("earlydepthstencil".into());
    }
    if let Some(geometry) = &properties.geometry {
        all.push(format!("maxvertexcount({})", geometry.max_vertex_count));
        all.extend(
            (geometry.instance_count > 1).then(|| format!("instance({})", geometry.instance_count)),
        );
    }
    if let Some(domain) = &properties.domain {
        all.push(format!("domain({})", keyword(domain.domain)));
    }
    if let Some(hull) = &properties.hull {
        add_hull(unit, hull, &mut all)?;
    }
    if let Some(mesh) = &properties.mesh {
        let is_line = mesh.output_topology == MeshOutputTopology::LINE;
        all.push(format!(
            "outputtopology({})",
            keyword(if is_line { "line" } else { "triangle" })
        ));
    }
    all.extend(
        properties
            .threads()
            .map(|threads| format!("numthreads({})", list(threads))),
    );
    let wave_sizes = list(
        properties
            .wave_sizes()
            .into_iter()
            .take_while(|&size| size != 0),
    );
    all.extend((!wave_sizes.is_empty()).then(|| format!("WaveSize({wave_sizes})")));
    all.extend(
        properties
            .group_shared_limit
            .map(|limit| format!("GroupSharedLimit({limit})")),
    );
    Ok(all)
}

fn add_hull(unit: &mut Unit, hull: &HullState, all: &mut Vec<String>) -> Result<()> {
    let Some(function) = hull.patch_constant_function else {
        refuse!("a hull shader without a patch constant function");
    };
    let partitioning = match hull.partitioning {
        TessellatorPartitioning::FRACTIONAL_ODD => keyword("fractional_odd"),
        TessellatorPartitioning::FRACTIONAL_EVEN => keyword("fractional_even"),
        other => keyword(other),
    };
    let topology = match hull.output_primitive {
        TessellatorOutputPrimitive::TRIANGLE_CW => keyword("triangle_cw"),
        TessellatorOutputPrimitive::TRIANGLE_CCW => keyword("triangle_ccw"),
        other => keyword(other),
    };
    all.extend([
        format!("domain({})", keyword(hull.domain)),
        format!("partitioning({partitioning})"),
        format!("outputtopology({topology})"),
        format!("outputcontrolpoints({})", hull.output_control_points),
        format!("patchconstantfunc(\"{}\")", unit.function_name(function)),
    ]);
    all.extend(
        (hull.max_tess_factor != DEFAULT_MAX_TESS_FACTOR)
            .then(|| format!("maxtessfactor({:?})", hull.max_tess_factor)),
    );
    Ok(())
}

/// The arguments of `NodeID`, unless the id is empty or is the one that `name` has anyway.
pub fn node_id(unit: &Unit, id: &Option<NodeId>, name: &str) -> Option<String> {
    let id = id.as_ref()?;
    match (&unit.module[id.name], id.index) {
        ([], _) => None,
        (stated, 0) => (stated != name.as_bytes()).then(|| quoted(stated)),
        (stated, index) => Some(format!("{}, {index}", quoted(stated))),
    }
}

fn add_node(unit: &Unit, entry: &EntryPoint, all: &mut Vec<String>) {
    let properties: &EntryProperties = &entry.properties;
    all.extend(
        properties
            .launch
            .map(|launch| format!("NodeLaunch({})", keyword(launch))),
    );
    all.extend(
        properties
            .is_program_entry
            .then(|| "NodeIsProgramEntry".into()),
    );
    all.extend(
        node_id(unit, &properties.node_id, unit.entry_name(entry))
            .map(|id| format!("NodeID({id})")),
    );
    all.extend(
        node_id(unit, &properties.shares_input_of, "").map(|id| format!("NodeShareInputOf({id})")),
    );
    let table_index = properties
        .local_root_arguments_table_index
        .filter(|&index| index >= 0);
    all.extend(table_index.map(|index| format!("NodeLocalRootArgumentsTableIndex({index})")));
    all.extend(
        properties
            .dispatch_grid
            .map(|grid| format!("NodeDispatchGrid({})", list(grid))),
    );
    all.extend(
        properties
            .max_dispatch_grid
            .map(|grid| format!("NodeMaxDispatchGrid({})", list(grid))),
    );
    all.extend(
        (properties.max_recursion_depth > 0)
            .then(|| format!("NodeMaxRecursionDepth({})", properties.max_recursion_depth)),
    );
}
