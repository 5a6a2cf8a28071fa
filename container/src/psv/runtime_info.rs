//! The first record of PSV0: the properties of the entry point.

use binrw::{BinRead, BinWrite};
use dxil_base::{Result, error};

use super::{Dependency, Source, Target};
use crate::{
    InputPrimitive, MeshOutputTopology, PrimitiveTopology, ShaderKind, TessellatorDomain,
    TessellatorOutputPrimitive,
    bytes::{Reader, append, narrow},
};

/// The size of the record in each version. A later version only adds fields.
const SIZES: [usize; 5] = [24, 36, 48, 52, 56];

#[derive(BinRead, BinWrite)]
struct Record {
    stage_words: [u32; 4],
    wave_lanes: [u32; 2],
    kind: u8,
    uses_view_id: u8,
    stage_bytes: [u8; 2],
    element_counts: [u8; 3],
    input_vectors: u8,
    output_vectors: [u8; 4],
    threads: [u32; 3],
    entry_name: u32,
    group_shared_bytes: u32,
}

/// What the record says of the tables after it.
pub(super) struct References {
    pub(super) element_counts: [u8; 3],
    pub(super) entry_name: u32,
}

/// The properties that only one stage has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StageInfo {
    /// A stage with none.
    None,
    /// A vertex shader.
    Vertex {
        /// Whether it outputs `SV_Position`.
        writes_position: bool,
    },
    /// A hull shader.
    Hull {
        /// The control points that it takes.
        input_control_points: u32,
        /// The control points that it emits.
        output_control_points: u32,
        /// The shape of the patch.
        domain: TessellatorDomain,
        /// What the tessellator emits.
        output_primitive: TessellatorOutputPrimitive,
        /// The registers of patch constants.
        patch_constant_vectors: u8,
    },
    /// A domain shader.
    Domain {
        /// The control points that it takes.
        input_control_points: u32,
        /// Whether it outputs `SV_Position`.
        writes_position: bool,
        /// The shape of the patch.
        domain: TessellatorDomain,
        /// The registers of patch constants.
        patch_constant_vectors: u8,
    },
    /// A geometry shader.
    Geometry {
        /// What it takes.
        input_primitive: InputPrimitive,
        /// What it emits.
        output_topology: PrimitiveTopology,
        /// A bit for each stream in use.
        stream_mask: u32,
        /// Whether it outputs `SV_Position`.
        writes_position: bool,
        /// The most vertices that it emits.
        max_vertices: u16,
    },
    /// A pixel shader.
    Pixel {
        /// Whether it outputs a depth.
        writes_depth: bool,
        /// Whether it runs once for each sample.
        sample_frequency: bool,
    },
    /// A mesh shader.
    Mesh {
        /// The bytes of groupshared memory.
        group_shared_bytes: u32,
        /// Those of them that depend on the view.
        view_dependent_bytes: u32,
        /// The bytes of its payload.
        payload_size: u32,
        /// The most vertices that it emits.
        max_vertices: u16,
        /// The most primitives that it emits.
        max_primitives: u16,
        /// The registers of primitive outputs.
        primitive_vectors: u8,
        /// What it emits.
        topology: MeshOutputTopology,
    },
    /// An amplification shader.
    Amplification {
        /// The bytes of its payload.
        payload_size: u32,
    },
}

/// The properties of the entry point. A field that the record's version lacks is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuntimeInfo<'a> {
    /// The least and the most lanes in a wave.
    pub wave_lanes: [u32; 2],
    /// The stage, from version 1.
    pub kind: ShaderKind,
    /// Not zero if the shader reads `SV_ViewID`, from version 1.
    pub uses_view_id: u8,
    /// The registers of the input signature, from version 1.
    pub input_vectors: u8,
    /// The registers of each output stream, from version 1.
    pub output_vectors: [u8; 4],
    /// The size of a thread group, from version 2.
    pub threads: [u32; 3],
    /// The name of the entry point, from version 3.
    pub entry_name: &'a [u8],
    /// The bytes of groupshared memory, from version 4.
    pub group_shared_bytes: u32,
    /// The two unions behind [`StageInfo`]. Version 0 does not say which stage they are for.
    stage: ([u32; 4], [u8; 2]),
    version: usize,
    /// Bytes beyond the fields of `version`.
    extension: &'a [u8],
}

impl<'a> RuntimeInfo<'a> {
    pub(super) fn blank(version: usize) -> Self {
        Self {
            wave_lanes: [0, u32::MAX],
            kind: ShaderKind(0),
            uses_view_id: 0,
            input_vectors: 0,
            output_vectors: [0; 4],
            threads: [0; 3],
            entry_name: &[],
            group_shared_bytes: 0,
            stage: Default::default(),
            version,
            extension: &[],
        }
    }

    pub(super) fn read(reader: &mut Reader<'a>) -> Result<(Self, References)> {
        let size = reader.size("size of the runtime information")?;
        let version = SIZES
            .iter()
            .rposition(|&known| known <= size)
            .ok_or_else(|| {
                error!(
                    "the runtime information has {size} bytes, and no version has under {}",
                    SIZES[0]
                )
                .at_byte(0)
            })?;
        let (known, extension) = reader
            .take(size, "runtime information")?
            .split_at(SIZES[version]);
        let record: Record = Reader::read_prefix(known)?;
        let info = Self {
            wave_lanes: record.wave_lanes,
            kind: ShaderKind(record.kind.into()),
            uses_view_id: record.uses_view_id,
            input_vectors: record.input_vectors,
            output_vectors: record.output_vectors,
            threads: record.threads,
            entry_name: &[],
            group_shared_bytes: record.group_shared_bytes,
            stage: (record.stage_words, record.stage_bytes),
            version,
            extension,
        };
        let Record {
            element_counts,
            entry_name,
            ..
        } = record;
        Ok((
            info,
            References {
                element_counts,
                entry_name,
            },
        ))
    }

    pub(super) fn write(&self, references: &References, out: &mut Vec<u8>) -> Result<()> {
        append(
            out,
            &narrow::<u32>(self.size(), "the size of the runtime information")?,
        );
        let end = out.len() + SIZES[self.version];
        let record = Record {
            stage_words: self.stage.0,
            wave_lanes: self.wave_lanes,
            kind: narrow(self.kind.0 as usize, "the shader kind")?,
            uses_view_id: self.uses_view_id,
            stage_bytes: self.stage.1,
            element_counts: references.element_counts,
            input_vectors: self.input_vectors,
            output_vectors: self.output_vectors,
            threads: self.threads,
            entry_name: references.entry_name,
            group_shared_bytes: self.group_shared_bytes,
        };
        append(out, &record);
        out.truncate(end);
        out.extend_from_slice(self.extension);
        Ok(())
    }

    /// The latest version, 0 to 4, whose fields the record has room for.
    pub const fn version(&self) -> usize {
        self.version
    }

    /// The bytes in the record.
    pub const fn size(&self) -> usize {
        SIZES[self.version] + self.extension.len()
    }

    /// The properties of the stage. Version 0 does not name its stage, and takes `assumed`.
    pub fn stage(&self, assumed: ShaderKind) -> StageInfo {
        let ([a, b, c, d], bytes) = self.stage;
        let flag = |word: u32| word & 0xff != 0;
        match if self.version == 0 {
            assumed
        } else {
            self.kind
        } {
            ShaderKind::VERTEX => StageInfo::Vertex {
                writes_position: flag(a),
            },
            ShaderKind::HULL => StageInfo::Hull {
                input_control_points: a,
                output_control_points: b,
                domain: TessellatorDomain(c),
                output_primitive: TessellatorOutputPrimitive(d),
                patch_constant_vectors: bytes[0],
            },
            ShaderKind::DOMAIN => StageInfo::Domain {
                input_control_points: a,
                writes_position: flag(b),
                domain: TessellatorDomain(c),
                patch_constant_vectors: bytes[0],
            },
            ShaderKind::GEOMETRY => StageInfo::Geometry {
                input_primitive: InputPrimitive(a),
                output_topology: PrimitiveTopology(b),
                stream_mask: c,
                writes_position: flag(d),
                max_vertices: u16::from_le_bytes(bytes),
            },
            ShaderKind::PIXEL => StageInfo::Pixel {
                writes_depth: flag(a),
                sample_frequency: flag(a >> 8),
            },
            ShaderKind::MESH => StageInfo::Mesh {
                group_shared_bytes: a,
                view_dependent_bytes: b,
                payload_size: c,
                max_vertices: d as u16,
                max_primitives: (d >> 16) as u16,
                primitive_vectors: bytes[0],
                topology: MeshOutputTopology(bytes[1].into()),
            },
            ShaderKind::AMPLIFICATION => StageInfo::Amplification { payload_size: a },
            _ => StageInfo::None,
        }
    }

    /// Replaces the properties of the stage, and zeroes the bytes that they leave unused.
    pub fn set_stage(&mut self, stage: StageInfo) {
        let (words, bytes) = match stage {
            StageInfo::None => ([0; 4], [0; 2]),
            StageInfo::Vertex { writes_position } => ([writes_position.into(), 0, 0, 0], [0; 2]),
            StageInfo::Hull {
                input_control_points,
                output_control_points,
                domain,
                output_primitive,
                patch_constant_vectors,
            } => (
                [
                    input_control_points,
                    output_control_points,
                    domain.0,
                    output_primitive.0,
                ],
                [patch_constant_vectors, 0],
            ),
            StageInfo::Domain {
                input_control_points,
                writes_position,
                domain,
                patch_constant_vectors,
            } => (
                [input_control_points, writes_position.into(), domain.0, 0],
                [patch_constant_vectors, 0],
            ),
            StageInfo::Geometry {
                input_primitive,
                output_topology,
                stream_mask,
                writes_position,
                max_vertices,
            } => (
                [
                    input_primitive.0,
                    output_topology.0,
                    stream_mask,
                    writes_position.into(),
                ],
                max_vertices.to_le_bytes(),
            ),
            StageInfo::Pixel {
                writes_depth,
                sample_frequency,
            } => (
                [
                    u32::from(writes_depth) | u32::from(sample_frequency) << 8,
                    0,
                    0,
                    0,
                ],
                [0; 2],
            ),
            StageInfo::Mesh {
                group_shared_bytes,
                view_dependent_bytes,
                payload_size,
                max_vertices,
                max_primitives,
                primitive_vectors,
                topology,
            } => {
                let counts = u32::from(max_vertices) | u32::from(max_primitives) << 16;
                (
                    [
                        group_shared_bytes,
                        view_dependent_bytes,
                        payload_size,
                        counts,
                    ],
                    [primitive_vectors, topology.0 as u8],
                )
            }
            StageInfo::Amplification { payload_size } => ([payload_size, 0, 0, 0], [0; 2]),
        };
        self.stage = (words, if self.version == 0 { [0; 2] } else { bytes });
    }

    /// The bytes behind [`stage`](Self::stage), those that the stage leaves unused included.
    pub fn stage_bytes(&self) -> Vec<u8> {
        let words = self.stage.0.into_iter().flat_map(u32::to_le_bytes);
        words.chain(self.stage.1).collect()
    }

    /// The registers of the signature that a dependency leads to.
    pub(super) fn vectors(&self, target: Target) -> u8 {
        match target {
            Target::Outputs(stream) => self.output_vectors[usize::from(stream)],
            Target::PatchConstants => self.stage.1[0],
        }
    }

    /// Every dependency that this stage can have, in file order, the empty ones included.
    pub(super) fn possible_dependencies(&self) -> impl Iterator<Item = (Source, Target)> {
        let kind = self.kind;
        let streams = if kind == ShaderKind::GEOMETRY { 4 } else { 1 };
        let targets = move |patch_constants: bool| {
            let outputs = (0..streams).map(Target::Outputs);
            outputs.chain(patch_constants.then_some(Target::PatchConstants))
        };
        let on_view = targets(matches!(kind, ShaderKind::HULL | ShaderKind::MESH))
            .filter(|_| self.uses_view_id != 0)
            .map(|target| (Source::ViewId, target));
        let on_inputs = targets(kind == ShaderKind::HULL).map(|target| (Source::Inputs, target));
        let on_patch_constants =
            (kind == ShaderKind::DOMAIN).then_some((Source::PatchConstants, Target::Outputs(0)));
        on_view.chain(on_inputs).chain(on_patch_constants)
    }

    /// The dependency tables that this record calls for, in file order, with no bit set.
    pub fn blank_dependencies(&self) -> impl Iterator<Item = Dependency> {
        self.possible_dependencies().filter_map(|(source, target)| {
            let rows = match source {
                Source::ViewId => 1,
                Source::Inputs if self.kind == ShaderKind::MESH => 0,
                Source::Inputs => 4 * usize::from(self.input_vectors),
                Source::PatchConstants => 4 * usize::from(self.vectors(Target::PatchConstants)),
            };
            let row_words = usize::from(self.vectors(target)).div_ceil(8);
            let masks = vec![0; rows * row_words];
            (!masks.is_empty()).then_some(Dependency {
                source,
                target,
                row_words,
                masks,
            })
        })
    }
}
