//! The parameters and result of each stage's entry point.

use super::data::Packing;
use super::signatures::Members;
use super::{Data, Header, Unit, attributes};
use crate::names::legal;
use crate::types::{Scalar, Ty};
use dxil_base::{Result, text::printable};
use dxil_bitcode::ir::GlobalId;
use dxil_container::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, SemanticKind, ShaderKind,
};
use dxil_shader::metadata::{EntryPoint, GeometryState, SignatureElement};
use dxil_shader::semantics::{SignatureKind, SignaturePoint, system_value_name};
use dxil_shader::unmangled;

use SignatureKind::{Input, Output, PatchConstant};

/// The header of one entry point, while it is put together.
struct Builder<'u, 'a> {
    unit: &'u mut Unit<'a>,
    header: Header,
    stage: ShaderKind,
    entry: &'a EntryPoint,
    result: String,
    /// The name that the struct of the result must have.
    result_name: Option<String>,
}

impl<'a> Unit<'a> {
    fn builder(&mut self, stage: ShaderKind, entry: &'a EntryPoint) -> Builder<'_, 'a> {
        Builder {
            unit: self,
            header: Header::default(),
            stage,
            entry,
            result: "void".into(),
            result_name: None,
        }
    }

    pub(super) fn entry_header(
        &mut self,
        stage: ShaderKind,
        entry: &'a EntryPoint,
    ) -> Result<Header> {
        let mut builder = self.builder(stage, entry);
        builder.add_stage()?;
        let Builder {
            mut header, result, ..
        } = builder;
        header.start = format!("{result} {}", self.entry_name(entry));
        header.attributes = attributes::of(self, stage, entry)?;
        let name = printable(unmangled(&self.module[entry.name]));
        header.attributes.extend(
            self.root_signatures
                .macro_of(&name)
                .map(|name| format!("RootSignature({name})")),
        );
        Ok(header)
    }

    pub(super) fn patch_constant_header(
        &mut self,
        id: GlobalId,
        entry: &'a EntryPoint,
    ) -> Result<Header> {
        // A library exports it by a name that holds its types: `?name@@YA?AUResult@@XZ` takes nothing.
        let (mangled, is_exported) = (
            self.module.name(id),
            self.is_library() && !self.module[id].linkage.is_local(),
        );
        let exported = mangled.strip_suffix(b"@@XZ").and_then(|start| {
            start
                .rsplit(|&byte| byte == b'@')
                .next()?
                .strip_prefix(b"YA?AU")
        });
        if is_exported && exported.is_none() {
            self.differs(format!(
                "the export {} has other parameters here",
                printable(unmangled(mangled))
            ));
        }
        let mut builder = self.builder(ShaderKind::HULL, entry);
        builder.result_name = exported.map(legal);
        if let Some(hull) = entry
            .properties
            .hull
            .as_ref()
            .filter(|_| exported.is_none())
        {
            builder.add_patch(Input, "InputPatch", hull.input_control_points, "patch")?;
            builder.add_patch(
                Output,
                "const OutputPatch",
                hull.output_control_points,
                "controlPoints",
            )?;
        }
        builder.add_result(PatchConstant)?;
        let Builder {
            mut header, result, ..
        } = builder;
        header.start = format!("{result} {}", self.function_name(id));
        Ok(header)
    }

    /// The header and body of a hull shader that has no function, since it changes no control point.
    pub fn pass_through(
        &mut self,
        stage: ShaderKind,
        entry: &'a EntryPoint,
    ) -> Result<(Header, String)> {
        let mut header = self.entry_header(stage, entry)?;
        let (Some(Some(input)), ShaderKind::HULL) = (header.elements[0].first().copied(), stage)
        else {
            refuse!("an entry point without a function");
        };
        let (point, _) = header.system_value(self, "SV_OutputControlPointID", Ty::UINT);
        let result = header
            .locals
            .first()
            .map_or(Ty::Void, |&(_, ty)| ty)
            .text(&self.names);
        Ok((
            header,
            format!(
                "    return ({result}){}[{}];\n",
                &self.names[input.holder], &self.names[point]
            ),
        ))
    }
}

impl Builder<'_, '_> {
    fn add_stage(&mut self) -> Result<()> {
        let properties = &self.entry.properties;
        match self.stage {
            ShaderKind::VERTEX | ShaderKind::PIXEL => {
                self.add_struct(Input, "", None, "input")?;
                self.add_result(Output)
            }
            ShaderKind::HULL if let Some(hull) = &properties.hull => {
                self.add_patch(Input, "InputPatch", hull.input_control_points, "patch")?;
                self.add_result(Output)
            }
            ShaderKind::DOMAIN if let Some(domain) = &properties.domain => {
                self.add_struct(PatchConstant, "", None, "constants")?;
                self.add_patch(
                    Input,
                    "const OutputPatch",
                    domain.input_control_points,
                    "patch",
                )?;
                self.add_result(Output)
            }
            ShaderKind::GEOMETRY if let Some(geometry) = &properties.geometry => {
                self.add_geometry(geometry)
            }
            ShaderKind::MESH if let Some(mesh) = &properties.mesh => {
                self.header.mesh_payload_size = mesh.payload_size;
                self.add_struct(
                    Output,
                    "out vertices ",
                    Some(mesh.max_vertex_count),
                    "outVertices",
                )?;
                self.add_struct(
                    PatchConstant,
                    "out primitives ",
                    Some(mesh.max_primitive_count),
                    "outPrimitives",
                )?;
                let ty = Ty::vector(
                    Scalar::UINT,
                    if mesh.output_topology == MeshOutputTopology::LINE {
                        2
                    } else {
                        3
                    },
                );
                let data = Data::number(ty, &self.unit.names).array(
                    mesh.max_primitive_count,
                    Packing::Tight,
                    &self.unit.records,
                );
                self.header.indices = Some((
                    self.header
                        .add_parameter(self.unit, "out indices ", &data, "outIndices"),
                    ty,
                ));
                Ok(())
            }
            ShaderKind::COMPUTE | ShaderKind::AMPLIFICATION => Ok(()),
            ShaderKind::NODE => self.header.add_node_ports(self.unit, properties),
            stage if let Some(id) = self.entry.function.filter(|_| stage.is_ray_tracing()) => self
                .unit
                .add_parameters(
                    &mut self.header,
                    id,
                    &[("inout ", "payload"), ("", "attributes")],
                )
                .map(drop),
            stage => {
                refuse!("an entry point of the stage {stage} that lacks that stage's properties")
            }
        }
    }

    fn members(
        &mut self,
        signature: SignatureKind,
        is_chosen: impl Fn(&SignatureElement) -> bool,
    ) -> Result<Members> {
        self.unit.signature_members(
            self.entry.signatures.of(signature),
            SignaturePoint::of(self.stage, signature),
            is_chosen,
        )
    }

    fn record(&mut self, signature: SignatureKind, members: &Members) -> Data {
        let prefix = self
            .stage
            .profile_prefix()
            .unwrap_or_default()
            .to_uppercase();
        let name = match (signature, self.stage) {
            (Output, ShaderKind::MESH) => "MeshVertex".into(),
            (PatchConstant, ShaderKind::MESH) => "MeshPrimitive".into(),
            (PatchConstant, _) => self.result_name.clone().unwrap_or("PatchConstants".into()),
            (Input, _) => prefix + "Input",
            _ => prefix + "Output",
        };
        self.unit.signature_record(&name, members)
    }

    fn add_members(
        &mut self,
        signature: SignatureKind,
        members: &Members,
        modifier: &str,
        count: Option<u32>,
        name: &str,
    ) {
        let data = self.record(signature, members);
        let data = count.into_iter().fold(data, |data, count| {
            data.array(count, Packing::Tight, &self.unit.records)
        });
        let holder = self.header.add_parameter(self.unit, modifier, &data, name);
        self.unit.reach(
            members,
            holder,
            count.is_some(),
            &mut self.header.elements[signature as usize],
        );
    }

    fn add_struct(
        &mut self,
        signature: SignatureKind,
        modifier: &str,
        count: Option<u32>,
        name: &str,
    ) -> Result<()> {
        // The code reads these through operations, which need parameters of their own.
        let is_apart = |element: &SignatureElement| element.kind == SemanticKind::SAMPLE_INDEX;
        let members = self.members(signature, |element| !is_apart(element))?;
        if !members.is_empty() {
            self.add_members(signature, &members, modifier, count, name);
        }
        self.add_system_values(signature, is_apart);
        Ok(())
    }

    fn add_system_values(
        &mut self,
        signature: SignatureKind,
        is_chosen: impl Fn(&SignatureElement) -> bool,
    ) {
        let chosen = self
            .entry
            .signatures
            .of(signature)
            .iter()
            .filter(|element| is_chosen(element));
        for semantic in chosen.filter_map(|element| system_value_name(element.kind)) {
            self.header.system_value(self.unit, semantic, Ty::UINT);
        }
    }

    fn add_patch(
        &mut self,
        signature: SignatureKind,
        template: &str,
        count: u32,
        name: &str,
    ) -> Result<()> {
        let members = self.members(signature, |_| true)?;
        if count > 0 && (signature == Input || !members.is_empty()) {
            let point = self
                .record(signature, &members)
                .ty(&self.unit.records)
                .text(&self.unit.names);
            let data = Data::Object(self.unit.names.add(format!("{template}<{point}, {count}>")));
            let holder = self.header.add_parameter(self.unit, "", &data, name);
            self.unit.reach(
                &members,
                holder,
                true,
                &mut self.header.elements[signature as usize],
            );
        }
        Ok(())
    }

    fn add_result(&mut self, signature: SignatureKind) -> Result<()> {
        let members = self.members(signature, |_| true)?;
        if members.is_empty() {
            return Ok(());
        }
        let holder = self.header.claim(self.unit, "output");
        let elements = &mut self.header.elements[signature as usize];
        self.unit.reach(&members, holder, false, elements);
        let data = match &members[..] {
            [(at, only)]
                if only.modifier.is_empty()
                    && only.data.scalar().is_some()
                    && self.stage != ShaderKind::HULL =>
            {
                elements[*at]
                    .iter_mut()
                    .for_each(|element| element.member = None);
                self.header.semantic = only
                    .annotation
                    .map(|semantic| self.unit.names[semantic].into());
                only.data.clone()
            }
            _ => self.record(signature, &members),
        };
        self.result = data.declaration("", &self.unit.records, &self.unit.names);
        self.header
            .locals
            .push((holder, data.ty(&self.unit.records)));
        self.header.returned = Some(holder);
        Ok(())
    }

    fn add_geometry(&mut self, geometry: &GeometryState) -> Result<()> {
        let is_apart = |element: &SignatureElement| {
            element.kind == SemanticKind::PRIMITIVE_ID && !element.is_allocated()
        };
        let (modifier, count) = match geometry.input_primitive {
            InputPrimitive::POINT => ("point ", 1),
            InputPrimitive::LINE => ("line ", 2),
            InputPrimitive::TRIANGLE => ("triangle ", 3),
            InputPrimitive::LINE_WITH_ADJACENCY => ("lineadj ", 4),
            InputPrimitive::TRIANGLE_WITH_ADJACENCY => ("triangleadj ", 6),
            patch if let Some(count) = patch.control_points() => ("", count),
            other => refuse!("the input primitive {other}"),
        };
        if modifier.is_empty() {
            self.add_patch(Input, "InputPatch", count, "input")?;
        } else {
            let members = self.members(Input, |element| !is_apart(element))?;
            self.add_members(Input, &members, modifier, Some(count), "input");
            self.add_system_values(Input, is_apart);
        }
        let template = match geometry.output_topology {
            PrimitiveTopology::POINT_LIST => "PointStream",
            PrimitiveTopology::LINE_STRIP => "LineStream",
            PrimitiveTopology::TRIANGLE_STRIP => "TriangleStream",
            other => refuse!("the output topology {other}"),
        };
        for stream in 0..(geometry.stream_mask & 0xf | 1).ilog2() + 1 {
            let members = self.members(Output, |element| element.properties.stream == stream)?;
            let vertex = self.record(Output, &members).ty(&self.unit.records);
            let data = Data::Object(
                self.unit
                    .names
                    .add(format!("{template}<{}>", vertex.text(&self.unit.names))),
            );
            let parameter = self
                .header
                .add_parameter(self.unit, "inout ", &data, "stream");
            let holder = self.header.claim(self.unit, "output");
            self.unit.reach(
                &members,
                holder,
                false,
                &mut self.header.elements[Output as usize],
            );
            self.header.locals.push((holder, vertex));
            self.header.streams[stream as usize] = Some((parameter, holder));
        }
        Ok(())
    }
}
