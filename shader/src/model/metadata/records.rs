//! The table of named metadata: each record's name, type and form.

use super::{codec::*, entry_points::RESOURCES_OPERAND, general::*, type_system::walk_payloads, *};
use crate::Program;
use dxil_base::{Result, bail, text::printable};
use dxil_bitcode::ir::{Module, Text};
use dxil_container::{ShaderKind, Version};
use std::sync::OnceLock;

const ENTRY_POINTS: &str = "dx.entryPoints";
const RESOURCES: &str = "dx.resources";

/// The first of `names` that the module has. Later ones are what older compilers wrote.
fn name_in(module: &Module, names: &[&'static str]) -> &'static str {
    match names {
        [name] => name,
        _ => names
            .iter()
            .find(|name| module.named(name).is_some())
            .unwrap_or(&names[0]),
    }
}

macro_rules! records {
    ($($(#[$doc:meta])* $($name:literal)|+ => $field:ident: $type:ty as $form:path,)*) => {
        /// All of a module's `dx.*` metadata, decoded, to change and [encode](Self::encode).
        ///
        /// To read it, a [`Program`] is cheaper: it decodes only the records that are asked for.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Records {
            $($(#[$doc])* pub $field: $type,)*
            /// `dx.resources`, and the first entry point's resources.
            pub resources: Resources,
        }

        impl Records {
            /// Decodes every record.
            pub fn decode(module: &Module) -> Result<Self> {
                Ok(Self { $($field: decode::$field(module)?,)* resources: Resources::decode(module)? })
            }

            /// Makes the module's metadata say what these records say, and gives the names of the
            /// records that it then has.
            ///
            /// What is unchanged keeps its nodes and constants, so that an untouched module is
            /// written to the same bytes. Ids and texts must be this module's.
            pub fn encode(mut self, module: &mut Module) -> Result<Vec<&'static str>> {
                let mut encoder = Encoder::new(module);
                $(
                    let name = name_in(encoder.module(), &[$($name),+]);
                    encoder.named(name, |codec| $form(&mut self.$field, codec))?;
                )*
                self.resources.encode_with(&mut encoder)?;
                Ok(NAMES.iter().copied().filter(|name| module.named(name).is_some()).collect())
            }
        }

        const NAMES: &[&str] = &[$($($name,)+)* RESOURCES];

        mod decode {
            use super::*;

            $(pub(super) fn $field(module: &Module) -> Result<$type> {
                let mut value = Default::default();
                let name = name_in(module, &[$($name),+]);
                Decoder::named(module, name, |codec| $form(&mut value, codec))?;
                Ok(value)
            })*
        }

        /// Each record, once it has been asked for.
        #[derive(Debug, Default)]
        pub(crate) struct Cache {
            $($field: OnceLock<Result<$type>>,)*
            resources: OnceLock<Result<Resources>>,
        }

        impl Program {
            $(
                $(#[$doc])*
                pub fn $field(&self) -> Result<&$type> {
                    self.cached(&self.cache.$field, decode::$field)
                }
            )*

            /// Appends the record of this name as a tree, or else the undecoded nodes.
            fn write_record(&self, name: &[u8], out: &mut Vec<u8>) -> Result<()> {
                let (module, heading) = (self.module(), printable(name));
                match &*heading {
                    $($($name)|+ => {
                        let mut value = self.$field()?.clone();
                        Tree::named(module, out, &heading, |codec| $form(&mut value, codec))
                    })*
                    RESOURCES => {
                        let mut value = self.resources()?.clone();
                        Tree::named(module, out, &heading, |codec| value.walk(codec))
                    }
                    _ => Tree::named(module, out, &heading, |codec| {
                        let mut nodes = module.named(&heading).unwrap_or_default().to_vec();
                        let count = nodes.len();
                        items(&mut nodes, 0..count, codec, |node, codec| codec.raw(node))
                    }),
                }
            }
        }
    };
}

records! {
    /// `dx.version`: the version of DXIL.
    "dx.version" => dxil_version: Option<Version> as last,
    /// `dx.valver`, as stated. [`Program::validator_version`] gives its meaning.
    "dx.valver" => stated_validator_version: Option<Version> as last,
    /// `dx.shaderModel`: the target profile.
    "dx.shaderModel" => profile: Option<Profile> as last,
    /// `dx.intermediateOptions`.
    "dx.intermediateOptions" => intermediate_options: Vec<IntermediateOption> as rest,
    /// `dx.typeAnnotations`: what HLSL says of structs and functions.
    "dx.typeAnnotations" => type_annotations: TypeAnnotations as TypeAnnotations::walk_lists,
    /// `dx.viewIdState`, as stated. [`Program::view_id_state`] gives its meaning.
    "dx.viewIdState" => view_id_words: Vec<u32> as walk_data,
    /// `dx.dxrPayloadAnnotations`: the access qualifiers of ray payloads.
    "dx.dxrPayloadAnnotations" => payload_annotations: Vec<PayloadAnnotation> as walk_payloads,
    /// `dx.subobjects`. A finished library has them in RDAT instead.
    "dx.subobjects" => subobjects: Vec<Subobject> as rest,
    /// `dx.entryPoints`: one, or in a library one for the module and then one for each shader.
    "dx.entryPoints" => entry_points: Vec<EntryPoint> as rest,
    /// `dx.rootSignature`, serialized. A finished shader has it in RTS0 instead.
    "dx.rootSignature" => root_signature: Vec<u8> as walk_data,
    /// `dx.counters`: the statistics in a reflection module. Those that are 0 are left out.
    "dx.counters" => counters: Vec<Counter> as walk_counters,
    /// `dx.targetTypes`: the linear algebra matrix types.
    "dx.targetTypes" => target_types: Vec<TargetType> as rest,
    /// `dx.binding.table`.
    "dx.binding.table" => binding_table: Vec<BindingTableEntry> as rest,
    /// `dx.source.contents`: the source files, the main one first.
    "dx.source.contents" | "llvm.dbg.contents" => source_files: Vec<SourceFile> as rest,
    /// `dx.source.defines`: the macros, as one list for each module that was linked in.
    "dx.source.defines" | "llvm.dbg.defines" => source_defines: Vec<Vec<Text>> as rest,
    /// `dx.source.mainFileName`: a list of one name for each module that was linked in.
    "dx.source.mainFileName" | "llvm.dbg.mainFileName" => source_main_file: Vec<Vec<Text>> as rest,
    /// `dx.source.args`: the compiler's arguments, as one list for each module that was linked in.
    "dx.source.args" | "llvm.dbg.args" => source_arguments: Vec<Vec<Text>> as rest,
    /// `dx.fnprops`: the entry points of a high-level module.
    "dx.fnprops" => function_properties: Vec<FunctionProperties> as rest,
    /// `dx.options`: the options of a high-level module.
    "dx.options" => high_level_options: HighLevelOptions as flat,
}

/// Walks the entry points for the first one's resources, which are the ones that count.
fn in_entry_point(resources: &mut Resources, codec: &mut impl Codec) -> Result<()> {
    codec.node(|codec| {
        (0..RESOURCES_OPERAND).try_for_each(|_| codec.skip())?;
        codec.field_as("resources", resources, or_null)?;
        skip_rest(codec)
    })?;
    skip_rest(codec)
}

fn has_entry_point(module: &Module) -> bool {
    module
        .named(ENTRY_POINTS)
        .is_some_and(|entries| !entries.is_empty())
}

impl Profile {
    /// The stage and the shader model of a module that is being changed.
    pub(crate) fn of(module: &Module) -> Result<(ShaderKind, Version)> {
        match decode::profile(module)? {
            Some(profile) => Ok((profile.kind(module), profile.version)),
            None => bail!("the module has no !dx.shaderModel"),
        }
    }
}

impl Resources {
    /// Decodes a module's resources, and no other record.
    pub fn decode(module: &Module) -> Result<Self> {
        if !has_entry_point(module) {
            return Self::decode_named(module);
        }
        let mut resources = Self::default();
        Decoder::named(module, ENTRY_POINTS, |codec| {
            in_entry_point(&mut resources, codec)
        })?;
        Ok(resources)
    }

    fn decode_named(module: &Module) -> Result<Self> {
        let mut resources = None;
        Decoder::named(module, RESOURCES, |codec| last(&mut resources, codec))?;
        Ok(resources.unwrap_or_default())
    }

    /// Makes these the module's resources, in `dx.resources` and in the first entry point. No
    /// node or constant is changed in place. Ids and texts must be this module's.
    pub fn encode(mut self, module: &mut Module) -> Result<()> {
        self.encode_with(&mut Encoder::new(module))
    }

    fn encode_with(&mut self, encoder: &mut Encoder<'_>) -> Result<()> {
        let module = encoder.module();
        let old = Self::decode(module);
        // DXC reads only the entry point's. The named copy is left alone if it says something
        // else, and a high-level module has none.
        let has_copy = Self::decode_named(module) == old && module.named("dx.fnprops").is_none();
        let is_stated = module
            .named(RESOURCES)
            .is_some_and(|nodes| !nodes.is_empty());
        let has_entry_point = has_entry_point(module);
        if has_copy && (is_stated || !self.is_empty()) {
            encoder.named(RESOURCES, |codec| self.walk(codec))?;
        } else if !has_entry_point && !self.is_empty() {
            bail!("the module has no entry point to hold resources");
        }
        if has_entry_point {
            encoder.named(ENTRY_POINTS, |codec| in_entry_point(self, codec))?;
        }
        Ok(())
    }
}

impl Program {
    /// The resources.
    pub fn resources(&self) -> Result<&Resources> {
        self.cached(&self.cache.resources, Resources::decode)
    }

    /// Appends the `dx.*` metadata as a tree with field names. A malformed record is left out, and
    /// the first such gives the error once all the others have been written.
    pub fn write_metadata(&self, out: &mut Vec<u8>) -> Result<()> {
        let (module, start) = (self.module(), out.len());
        let mut names: Vec<_> = module
            .named_metadata
            .iter()
            .map(|named| &module[named.name])
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| {
            let is_ours =
                name.starts_with(b"dx.") || NAMES.iter().any(|ours| ours.as_bytes() == *name);
            is_ours && seen.insert(*name)
        });
        dxil_base::limits::METADATA_RECORDS.check(names.len())?;
        // A high-level module states its resources only in its entry point.
        if !seen.contains(RESOURCES.as_bytes()) && !self.resources().is_ok_and(Resources::is_empty)
        {
            names.push(RESOURCES.as_bytes());
        }
        let mut result = Ok(());
        for name in names {
            result = result.and(self.write_record(name, out));
            dxil_base::limits::OUTPUT_SIZE.check(out.len() - start)?;
        }
        result
    }
}
