//! An entry point, as the rules on it see it.

use std::borrow::Cow;

use dxil_base::text::printable;
use dxil_bitcode::ir::GlobalId;
use dxil_container::{NodeLaunchType, PrimitiveTopology, ShaderKind};
use dxil_shader::metadata::{EntryPoint, EntryProperties};
use dxil_shader::semantics::{SignatureKind, SignaturePoint};

use super::element::Element;
use crate::validate::{Context, Place};

/// Reports a finding at an [`Entry`]: `fail!(entry, RULE, "format", arguments...)`.
macro_rules! fail {
    ($entry:expr, $rule:ident, $($message:tt)+) => {
        report!($entry.cx, $crate::validate::Rule::$rule, $entry.place(), $($message)+)
    };
}
pub(super) use fail;

pub(super) struct Entry<'a> {
    pub cx: &'a Context<'a>,
    pub function: Option<GlobalId>,
    pub stage: ShaderKind,
    pub properties: &'a EntryProperties,
    record: &'a EntryPoint,
}

impl<'a> Entry<'a> {
    /// The entry points that count. In a library that is the last one listed for each function.
    pub fn all(cx: &'a Context<'a>) -> impl Iterator<Item = Self> {
        let counts = |record: &&EntryPoint| {
            let last = record.function.and_then(|function| cx.entry(function));
            !cx.is_library || last.is_some_and(|last| std::ptr::eq(last, *record))
        };
        cx.shaders.iter().filter(counts).map(move |record| Self {
            cx,
            function: record.function,
            stage: record.properties.kind.unwrap_or(cx.stage_of(record)),
            properties: &record.properties,
            record,
        })
    }

    pub fn place(&self) -> Place {
        self.function.map_or(Place::Module, Place::from)
    }

    /// A function's name, for a message.
    pub fn name_of(&self, function: GlobalId) -> Cow<'a, str> {
        printable(self.cx.module.name(function))
    }

    pub fn launch(&self) -> NodeLaunchType {
        self.properties.launch.unwrap_or(NodeLaunchType::INVALID)
    }

    /// A launch mode makes a node of any stage.
    pub fn is_node(&self) -> bool {
        self.stage == ShaderKind::NODE || self.launch() != NodeLaunchType::INVALID
    }

    pub fn threads(&self) -> [u32; 3] {
        self.properties.threads().unwrap_or_default()
    }

    /// What a geometry shader emits. One that has no stream emits nothing.
    pub fn output_topology(&self) -> PrimitiveTopology {
        let state = self.properties.geometry.as_ref();
        state
            .filter(|it| it.stream_mask & 0xf != 0)
            .map_or(PrimitiveTopology::UNDEFINED, |it| it.output_topology)
    }

    /// The elements of one signature.
    pub fn elements(
        &self,
        signature: SignatureKind,
    ) -> impl ExactSizeIterator<Item = Element<'a>> + Clone + use<'a> {
        let (module, point) = (self.cx.module, SignaturePoint::of(self.stage, signature));
        let records = self.record.signatures.of(signature).iter();
        records.map(move |record| Element::new(module, record, signature, point))
    }

    /// The components in all the elements of one signature.
    pub fn scalars(&self, signature: SignatureKind) -> u64 {
        self.elements(signature)
            .map(|it| u64::from(it.rows) * u64::from(it.columns))
            .fold(0, u64::saturating_add)
    }
}
