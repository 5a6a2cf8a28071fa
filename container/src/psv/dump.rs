//! PSV0 as DXC prints it.

use dxil_base::{put, text::Put};

use super::{BindingFlags, Element, Psv, Resource, Source, StageInfo, Target};
use crate::{SemanticKind, ShaderKind};

/// Writes the lines of the runtime information, each behind the same comment mark.
struct Lines<'o> {
    comment: &'o str,
    out: &'o mut Vec<u8>,
}

impl Lines<'_> {
    fn start(&mut self, label: &str) -> &mut Vec<u8> {
        self.out.put(self.comment).put(" ").put(label)
    }

    fn text(&mut self, label: &str, text: impl AsRef<[u8]>) {
        self.start(label).put(text).put("\n");
    }

    fn number(&mut self, label: &str, number: impl Into<u64>) {
        self.start(label).put_int(number.into()).put("\n");
    }

    /// A value of an enumeration, whose `words` are listed by value with gaps left empty.
    fn word(&mut self, label: &str, value: u32, words: &[&str]) {
        let word = words.get(value as usize).filter(|word| !word.is_empty());
        self.text(label, word.unwrap_or(&"invalid"));
    }

    fn stage(&mut self, stage: StageInfo) {
        const POSITION: &str = "OutputPositionPresent=";
        match stage {
            StageInfo::Vertex { writes_position } => self.number(POSITION, writes_position),
            StageInfo::Hull {
                input_control_points,
                output_control_points,
                domain,
                output_primitive,
                ..
            } => {
                self.number("InputControlPointCount=", input_control_points);
                self.number("OutputControlPointCount=", output_control_points);
                self.word("Domain=", domain.0, &["", "isoline", "tri", "quad"]);
                self.word(
                    "OutputPrimitive=",
                    output_primitive.0,
                    &["", "point", "line", "triangle_cw", "triangle_ccw"],
                );
            }
            StageInfo::Domain {
                input_control_points,
                writes_position,
                ..
            } => {
                self.number("InputControlPointCount=", input_control_points);
                self.number(POSITION, writes_position);
            }
            StageInfo::Geometry {
                input_primitive,
                output_topology,
                stream_mask,
                writes_position,
                ..
            } => {
                const PRIMITIVES: [&str; 8] = [
                    "",
                    "point",
                    "line",
                    "triangle",
                    "",
                    "",
                    "lineadj",
                    "triangleadj",
                ];
                match input_primitive.control_points() {
                    Some(count) => self.number("InputPrimitive=patch", count),
                    None => self.word("InputPrimitive=", input_primitive.0, &PRIMITIVES),
                }
                self.word(
                    "OutputTopology=",
                    output_topology.0,
                    &["", "point", "", "line", "", "triangle"],
                );
                self.number("OutputStreamMask=", stream_mask);
                self.number(POSITION, writes_position);
            }
            StageInfo::Pixel {
                writes_depth,
                sample_frequency,
            } => {
                self.number("DepthOutput=", writes_depth);
                self.number("SampleFrequency=", sample_frequency);
            }
            StageInfo::Mesh { topology, .. } => self.word(
                "MeshOutputTopology=",
                topology.0,
                &["undefined", "line", "triangle"],
            ),
            StageInfo::Amplification { .. } | StageInfo::None => {}
        }
    }
}

impl Psv<'_> {
    /// Appends what `dxa -dumppsv` prints.
    pub fn dump(&self, out: &mut Vec<u8>) {
        out.put("DxilPipelineStateValidation:\n");
        self.dump_runtime_info(ShaderKind::LIBRARY, "", out);
        put!(out, "ResourceCount : {}\n ", self.resources.len());
        for resource in &self.resources {
            dump_resource(resource, self.has_resource_kinds(), out);
        }
        let has_signatures = !matches!(
            self.info.kind,
            ShaderKind::COMPUTE | ShaderKind::AMPLIFICATION
        );
        if self.info.version() >= 1 && has_signatures {
            self.elements()
                .for_each(|element| dump_element(element, out));
            for (source, target) in self.info.possible_dependencies() {
                self.dump_dependency(source, target, out);
            }
        }
    }

    /// Appends the `PSVRuntimeInfo` section, with `comment` at the start of each line. Version 0
    /// does not name its stage, and takes `assumed`.
    pub fn dump_runtime_info(&self, assumed: ShaderKind, comment: &str, out: &mut Vec<u8>) {
        let (info, version) = (&self.info, self.info.version());
        let kind = if version == 0 { assumed } else { info.kind };
        let stage = info.stage(assumed);
        let threaded = matches!(
            kind,
            ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION
        );

        out.put(comment).put("PSVRuntimeInfo:\n");
        let mut lines = Lines { comment, out };
        if threaded || stage != StageInfo::None {
            lines.text(kind.name().unwrap_or_default(), " Shader");
        }
        if version >= 1 || kind != ShaderKind::MESH {
            lines.stage(stage);
        }
        if threaded && version >= 2 {
            let [x, y, z] = info.threads;
            lines
                .start("NumThreads=(")
                .put_int(x)
                .put(",")
                .put_int(y)
                .put(",")
                .put_int(z)
                .put(")\n");
        }
        if threaded && version >= 4 {
            lines.number("NumBytesGroupSharedMemory: ", info.group_shared_bytes);
        }
        let [least, most] = info.wave_lanes;
        if least == most {
            lines.number("WaveSize=", least);
        } else {
            lines.number("MinimumExpectedWaveLaneCount: ", least);
            lines.number("MaximumExpectedWaveLaneCount: ", most);
        }
        if version >= 1 {
            lines.text(
                "UsesViewID: ",
                if info.uses_view_id == 0 {
                    "false"
                } else {
                    "true"
                },
            );
            lines.number("SigInputElements: ", self.inputs.len() as u64);
            lines.number("SigOutputElements: ", self.outputs.len() as u64);
            lines.number(
                "SigPatchConstOrPrimElements: ",
                self.patch_constants.len() as u64,
            );
            lines.number("SigInputVectors: ", info.input_vectors);
            for (stream, vectors) in info.output_vectors.into_iter().enumerate() {
                lines
                    .start("SigOutputVectors[")
                    .put_int(stream)
                    .put("]: ")
                    .put_int(vectors)
                    .put("\n");
            }
        }
        if version >= 3 {
            lines.text("EntryFunctionName: ", info.entry_name);
        }
    }

    fn dump_dependency(&self, source: Source, target: Target, out: &mut Vec<u8>) {
        const TABLE: &str = "as a table of bitmasks";
        let (heading, inputs, outputs) = match (source, target) {
            (Source::ViewId, Target::Outputs(stream)) => (
                format!("Outputs affected by ViewID as a bitmask for stream {stream}:\n "),
                "ViewID",
                format!("Outputs[{stream}]"),
            ),
            (Source::ViewId, Target::PatchConstants) => (
                "PCOutputs affected by ViewID as a bitmask:\n".into(),
                "ViewID",
                "PCOutputs".into(),
            ),
            (Source::Inputs, Target::Outputs(stream)) => (
                format!("Outputs affected by inputs {TABLE} for stream {stream}:\n"),
                "Inputs",
                format!("Outputs[{stream}]"),
            ),
            (Source::Inputs, Target::PatchConstants) => (
                format!("Patch constant outputs affected by inputs {TABLE}:\n"),
                "Inputs",
                "PatchConstantOutputs".into(),
            ),
            (Source::PatchConstants, _) => (
                format!("Outputs affected by patch constant inputs {TABLE}:\n"),
                "PatchConstantInputs",
                "Outputs".into(),
            ),
        };
        out.put(heading);
        let table = self
            .dependencies
            .iter()
            .find(|table| (table.source, table.target) == (source, target));
        let masks = table.map_or(&[][..], |table| &table.masks);
        let components = 4 * usize::from(self.info.vectors(target));
        if source == Source::ViewId {
            put!(out, "  {inputs} influencing {outputs} :");
            return dump_mask(masks, components, out);
        }
        put!(out, "{inputs} contributing to computation of {outputs}:");
        out.put(if table.is_some() { "\n" } else { "  None\n" });
        for (row, mask) in masks.chunks(components.div_ceil(32).max(1)).enumerate() {
            put!(out, "  {inputs}[{row}] influencing {outputs} :");
            dump_mask(mask, components, out);
        }
    }
}

fn dump_mask(mask: &[u32], components: usize, out: &mut Vec<u8>) {
    let start = out.len();
    for bit in 0..components.min(32 * mask.len()) {
        if mask[bit / 32] >> (bit % 32) & 1 != 0 {
            out.put(" ").put_int(bit).put(" ");
        }
    }
    out.put(if out.len() == start { "  None\n" } else { "\n" });
}

fn dump_resource(resource: &Resource, has_kind: bool, out: &mut Vec<u8>) {
    let Resource {
        space,
        lower_bound,
        upper_bound,
        flags,
        ..
    } = *resource;
    let binding_type = resource.binding_type.name().unwrap_or("Unknown");
    put!(
        out,
        "PSVResourceBindInfo:\n  Space: {space}\n  LowerBound: {lower_bound}\n"
    );
    put!(
        out,
        "  UpperBound: {upper_bound}\n  ResType: {binding_type}\n"
    );
    if has_kind {
        if let Some(kind) = resource.kind.name() {
            put!(out, "  ResKind: {kind}\n");
        }
        out.put("  ResFlags: ");
        if flags.is_empty() {
            out.put("None");
        } else if flags.contains(BindingFlags::USED_BY_ATOMIC64) {
            out.put("UsedByAtomic64 ");
        }
        out.put("\n");
    }
}

fn dump_element(element: &Element, out: &mut Vec<u8>) {
    out.put("PSVSignatureElement:\n  SemanticName: ")
        .put(element.name)
        .put("\n  SemanticIndex: ");
    for &index in &element.indices {
        out.put_int(index).put(" ");
    }
    let place = |value: u8| {
        if element.allocated {
            i32::from(value)
        } else {
            -1
        }
    };
    put!(out, "\n  IsAllocated: {}\n", u8::from(element.allocated));
    put!(
        out,
        "  StartRow: {}\n  StartCol: {}\n",
        place(element.start_row),
        place(element.start_column)
    );
    put!(
        out,
        "  Rows: {}\n  Cols: {}\n",
        element.indices.len(),
        element.columns
    );
    // DXC's list for this part ends two kinds early, and prints not even a newline for later ones.
    match element.kind {
        SemanticKind::START_VERTEX_LOCATION => put!(out, "  SemanticKind: Invalid\n"),
        kind if kind < SemanticKind::START_VERTEX_LOCATION => put!(out, "  SemanticKind: {kind}\n"),
        _ => put!(out, "  SemanticKind: "),
    }
    put!(
        out,
        "  InterpolationMode: {}\n  OutputStream: {}\n",
        element.interpolation.0,
        element.stream
    );
    put!(
        out,
        "  ComponentType: {}\n  DynamicIndexMask: {}\n",
        element.component_type.0,
        element.dynamic_index_mask
    );
}
