//! The comments at the end of an instruction's line.

use crate::metadata::ResourceType;
use crate::ops::{Call, OpCall, OpFunctions, Opcode, Operation};
use dxil_base::text::Put;
use dxil_bitcode::ir::{DebugKind, GlobalId, InstructionId, MetadataId, Module, Value};
use dxil_bitcode::text::FunctionPrinter;
use dxil_container::{ComponentType, ResourceClass, ResourceKind, SamplerKind};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// Writes DXC's comments on instructions: the place in the source, the variable of a debug
/// intrinsic, and the names of an operation and its arguments.
#[derive(Debug)]
pub struct Comments<'a> {
    module: &'a Module,
    operations: OpFunctions<'a>,
    /// `llvm.dbg.declare` and `llvm.dbg.value`.
    debug_intrinsics: [Option<GlobalId>; 2],
    /// The subprogram around each scope that has been asked about.
    subprograms: FxHashMap<MetadataId, Option<MetadataId>>,
}

impl<'a> Comments<'a> {
    /// The comments for one module.
    pub fn new(module: &'a Module) -> Self {
        let find = |name: &str| {
            let mut functions = module.functions().map(|function| function.0);
            functions.find(|&id| module.name(id) == name.as_bytes())
        };
        Self {
            module,
            operations: OpFunctions::new(module),
            debug_intrinsics: ["llvm.dbg.declare", "llvm.dbg.value"].map(find),
            subprograms: FxHashMap::default(),
        }
    }

    /// Appends the comments on an instruction, if it has any, with the spaces before them.
    #[inline]
    pub fn write(&mut self, function: &FunctionPrinter<'_>, id: InstructionId, out: &mut Vec<u8>) {
        let instruction = &function.body()[id];
        let call = self.module.direct_call(instruction);
        if let Some((callee, arguments)) = call
            && self.debug_intrinsics.contains(&Some(callee))
        {
            self.variable(function, arguments, out);
            return;
        }
        if let Some(location) = function.location(id).filter(|at| at.line != 0) {
            out.put(" ; line:").put_int(location.line);
            out.put(" col:").put_int(location.column);
        }
        if let Some(call) = call.and_then(|_| self.operations.call(instruction)) {
            self.operation(&call, out);
        }
    }

    fn operation(&self, call: &OpCall<'_>, out: &mut Vec<u8>) {
        // Experimental opcodes are larger, and rare enough to render each time.
        static RENDERED: [OnceLock<Vec<u8>>; 512] = [const { OnceLock::new() }; 512];
        let Some(operation) = call.operation() else {
            out.put("  ; invalid DXIL opcode #").put_int(call.opcode.0);
            return;
        };
        match RENDERED.get(call.opcode.0 as usize) {
            Some(text) => out.put(text.get_or_init(|| signature(operation))),
            None => out.put(signature(operation)),
        };
        if call.opcode == Opcode::ANNOTATE_HANDLE
            && let Some(Call::AnnotateHandle(annotation)) = call.typed()
            && let properties @ Value::Constant(_) = annotation.properties().value()
        {
            let ty = ResourceType::from_constant(self.module, properties);
            let ty = ty.unwrap_or(ResourceType::from_words([0; 2]));
            put_resource_type(&ty, out.put("  resource: "));
        }
    }

    fn variable(&mut self, function: &FunctionPrinter<'_>, arguments: &[Value], out: &mut Vec<u8>) {
        let module = self.module;
        let [.., Value::Metadata(variable), Value::Metadata(expression)] = *arguments else {
            return;
        };
        let Some(variable) = module.debug_node(variable) else {
            return;
        };
        let name = variable.string("name").unwrap_or_default();
        out.put(" ; var:\"").put(name).put("\" ");
        function.printer().node(out, expression);
        let subprogram = self.subprogram(variable.reference("scope"));
        if let Some(subprogram) = subprogram.and_then(|id| module.debug_node(id)) {
            let name = subprogram.string("name").unwrap_or_default();
            out.put(" func:\"").put(name).put("\"");
        }
    }

    fn subprogram(&mut self, mut scope: Option<MetadataId>) -> Option<MetadataId> {
        let mut passed = Vec::new();
        let found = loop {
            let Some(id) = scope else { break None };
            if let Some(&known) = self.subprograms.get(&id) {
                break known;
            }
            // Marked at once, so that a cycle ends.
            self.subprograms.insert(id, None);
            passed.push(id);
            match self.module.debug_node(id) {
                Some(node) if node.kind == DebugKind::DISubprogram => break scope,
                node => scope = node.and_then(|node| node.reference("scope")),
            }
        };
        self.subprograms
            .extend(passed.iter().map(|&id| (id, found)));
        found
    }
}

fn signature(operation: &Operation) -> Vec<u8> {
    let names: Vec<_> = operation.class.parameters.iter().map(|p| p.name).collect();
    format!("  ; {}({})", operation.name, names.join(",")).into_bytes()
}

/// Appends a type as DXC words it, such as `RWTexture2D<4xF32>`.
#[doc(hidden)]
pub fn put_resource_type(ty: &ResourceType, out: &mut Vec<u8>) {
    let is_uav = ty.class == ResourceClass::UAV;
    let kind = ty.kind.name().unwrap_or_default();
    let put_qualifiers = |out: &mut Vec<u8>| {
        for (is_set, word) in [
            (ty.globally_coherent, "globallycoherent "),
            (ty.reorder_coherent, "reordercoherent "),
            (true, if ty.rasterizer_ordered { "ROV" } else { "RW" }),
        ] {
            if is_uav && is_set {
                out.put(word);
            }
        }
    };
    match ty.kind {
        ResourceKind::CBUFFER | ResourceKind::RT_ACCELERATION_STRUCTURE => out.put(kind),
        ResourceKind::TBUFFER if !is_uav => out.put(kind),
        ResourceKind::SAMPLER if ty.sampler == SamplerKind::DEFAULT => out.put("SamplerState"),
        ResourceKind::SAMPLER => out.put("SamplerComparisonState"),
        ResourceKind::RAW_BUFFER => {
            put_qualifiers(out);
            out.put("ByteAddressBuffer")
        }
        ResourceKind::STRUCTURED_BUFFER => {
            put_qualifiers(out);
            out.put(kind).put("<stride=").put_int(ty.stride);
            out.put(if is_uav && ty.has_counter {
                ", counter>"
            } else {
                ">"
            })
        }
        _ if ty.kind.is_typed() => {
            put_qualifiers(out);
            out.put(kind).put("<");
            if ty.element_count > 1 {
                out.put_int(ty.element_count).put("x");
            }
            let is_listed =
                (ComponentType::I1..=ComponentType::UNORM_F64).contains(&ty.element_type);
            let element = ty.element_type.name().filter(|_| is_listed);
            out.put(element.unwrap_or("<invalid CompType>")).put(">")
        }
        _ if ty.kind.is_feedback() => {
            let feedback = ty.feedback.name();
            let feedback = feedback.unwrap_or("<invalid sampler feedback type>");
            out.put(kind).put("<").put(feedback).put(">")
        }
        _ => out.put("<invalid resource properties>"),
    };
}
