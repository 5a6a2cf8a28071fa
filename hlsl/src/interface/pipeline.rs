//! Root signatures and subobjects.

use super::Unit;
use crate::names::quoted;
use dxil_base::{Result, text::printable};
use dxil_container::FourCc;
use dxil_shader::reflect::{Reflection, RootSignatureInfo, Subobject};
use rustc_hash::FxHashMap;

/// How the name of one flag ends in HLSL.
const DXC_SPELLING: &str = "EXTERNAL_DEFINITONS";

#[derive(Default)]
pub struct RootSignatures {
    pub macros: String,
    pub is_version_1_0: bool,
    /// The macro of the shader's own, and of each entry point's by its name.
    own: Option<String>,
    by_entry: FxHashMap<String, String>,
    subobjects: Vec<Subobject>,
}

impl RootSignatures {
    pub(super) fn macro_of(&self, entry: &str) -> Option<&String> {
        self.by_entry.get(entry).or(self.own.as_ref())
    }
}

/// `SkipTriangles` as `SKIP_TRIANGLES`.
fn shouted(name: &str) -> String {
    let mut result = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !result.is_empty() {
            result.push('_');
        }
        result.push(letter.to_ascii_uppercase());
    }
    result
}

impl Unit<'_> {
    pub(super) fn declare_root_signatures(&mut self) -> Result<()> {
        let has_own = self.shader.input().part(FourCc::RTS0).is_some()
            || !self.program.root_signature()?.is_empty();
        if !has_own && !self.is_library() {
            return Ok(());
        }
        let reflection = Reflection::without_code(self.shader)?;
        if let Some(signature) = &reflection.root_signature {
            self.root_signatures.own = Some(self.define_macro("ROOT_SIGNATURE".into(), signature)?);
        }
        for entry in reflection.entry_points {
            if let Some(signature) = &entry.root_signature {
                let name = self.scope.claim(format!("ROOT_SIGNATURE_{}", entry.name));
                let name = self.define_macro(name, signature)?;
                self.root_signatures.by_entry.insert(entry.name, name);
            }
        }
        let mut subobjects = reflection.subobjects;
        for subobject in &mut subobjects {
            subobject.name = self.linked_name(subobject.name.as_bytes());
        }
        self.root_signatures.subobjects = subobjects;
        Ok(())
    }

    fn define_macro(&mut self, name: String, signature: &RootSignatureInfo) -> Result<String> {
        let lines = self.root_signature_lines(signature)?;
        let gap = if self.root_signatures.macros.is_empty() {
            ""
        } else {
            "\n"
        };
        self.root_signatures.macros +=
            &format!("{gap}#define {name} \\\n    {}\n", lines.join(" \\\n    "));
        Ok(name)
    }

    /// A string literal for each clause.
    fn root_signature_lines(&mut self, signature: &RootSignatureInfo) -> Result<Vec<String>> {
        match signature.version.as_str() {
            "1.0" => self.root_signatures.is_version_1_0 = true,
            "1.1" => {}
            later => self.differs(format!(
                "the root signature has version {later}, which DXC does not compile"
            )),
        }
        let mut clauses = Vec::new();
        if !signature.flags.is_empty() {
            clauses.push(format!("RootFlags({})", signature.flags.join(" | ")));
        }
        clauses.extend(
            signature
                .parameters
                .iter()
                .map(|parameter| parameter.hlsl.clone()),
        );
        clauses.extend(
            signature
                .static_samplers
                .iter()
                .map(|sampler| sampler.hlsl.clone()),
        );
        let last = clauses.pop().unwrap_or_default();
        let lines = clauses
            .into_iter()
            .map(|clause| clause + ", ")
            .chain([last]);
        Ok(lines.map(|line| quoted(line.as_bytes())).collect())
    }

    pub fn subobject_declarations(&mut self) -> Result<String> {
        let mut text = String::new();
        for subobject in std::mem::take(&mut self.root_signatures.subobjects) {
            let string =
                |text: &Option<String>| quoted(text.as_deref().unwrap_or_default().as_bytes());
            let number = |number: Option<u32>| number.unwrap_or(0).to_string();
            let flags = |prefix: &str| match subobject.flags.as_deref().unwrap_or_default() {
                [] => "0".to_owned(),
                flags => flags
                    .iter()
                    .map(|flag| {
                        if flag.starts_with("0x") {
                            flag.clone()
                        } else {
                            prefix.to_owned() + &shouted(flag)
                        }
                    })
                    .collect::<Vec<_>>()
                    .join(" | "),
            };
            let mut ty = subobject.kind.as_str();
            let values = match (ty, &subobject.root_signature) {
                ("StateObjectConfig", _) => {
                    vec![flags("STATE_OBJECT_FLAG_").replace("EXTERNAL_DEFINITIONS", DXC_SPELLING)]
                }
                ("GlobalRootSignature" | "LocalRootSignature", Some(signature)) => {
                    vec![self.root_signature_lines(signature)?.join("\n    ")]
                }
                ("SubobjectToExportsAssociation", _) => vec![
                    string(&subobject.subobject),
                    string(&subobject.exports.as_ref().map(|names| names.join(";"))),
                ],
                ("RaytracingShaderConfig", _) => vec![
                    number(subobject.max_payload_size),
                    number(subobject.max_attribute_size),
                ],
                ("RaytracingPipelineConfig", _) => {
                    vec![number(subobject.max_trace_recursion_depth)]
                }
                ("RaytracingPipelineConfig1", _) => vec![
                    number(subobject.max_trace_recursion_depth),
                    flags("RAYTRACING_PIPELINE_FLAG_"),
                ],
                ("HitGroup", _) if subobject.hit_group_type.as_deref() == Some("Triangle") => {
                    ty = "TriangleHitGroup";
                    vec![string(&subobject.any_hit), string(&subobject.closest_hit)]
                }
                ("HitGroup", _) => {
                    ty = "ProceduralPrimitiveHitGroup";
                    vec![
                        string(&subobject.any_hit),
                        string(&subobject.closest_hit),
                        string(&subobject.intersection),
                    ]
                }
                _ => refuse!(
                    "the subobject {}, of the kind {}",
                    subobject.name,
                    printable(ty.as_bytes())
                ),
            };
            text += &match values.join(", ") {
                long if long.contains('\n') => {
                    format!("{ty} {} = {{\n    {long}\n}};\n", subobject.name)
                }
                short => format!("{ty} {} = {{ {short} }};\n", subobject.name),
            };
        }
        Ok(text)
    }
}
