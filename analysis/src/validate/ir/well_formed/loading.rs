//! What DXC refuses as it loads a module, although our reader keeps it.

use dxil_base::error;
use dxil_bitcode::ir::{DebugField, MetadataId, Module};
use dxil_shader::Program;

use crate::validate::{Context, Place, Rule};

pub(super) fn check(cx: &Context) {
    if let Some((_, bitcode)) = cx.input.bitcode() {
        check_strings(cx, cx.module, Place::Module);
        // The rest does not survive being put into a container.
        return check_size(cx, Place::File, bitcode);
    }
    for program in [Some(cx.program), cx.debug].into_iter().flatten() {
        check_part(cx, program);
    }
}

fn check_size(cx: &Context, place: Place, bitcode: &[u8]) {
    if !bitcode.len().is_multiple_of(4) {
        malformed!(
            cx,
            place,
            "the bitcode has {} bytes, and must have a multiple of 4",
            bitcode.len()
        );
    }
}

fn check_part(cx: &Context, program: &Program) {
    let module = program.module();
    let Some(part) = program.part().and_then(|tag| cx.input.part(tag)) else {
        return;
    };
    let Ok(header) = part.program() else {
        return;
    };
    let place = Place::Part(part.tag, part.offset);
    check_size(cx, place, header.bitcode);
    check_strings(cx, module, place);
    if module[module.data_layout] != cx.module[cx.module.data_layout] {
        super::layout::check_text(cx, module, place);
    }
    for range in &module.unread {
        let place = Place::Part(part.tag, header.bitcode_offset + range.start);
        malformed!(
            cx,
            place,
            "{} bytes are in an unknown block, or after the module",
            range.len()
        );
    }
    if has_debug_info(module) && module.has_stale_debug_info() {
        let fault = error!("there is debug information, and no module flag gives it version 3");
        cx.fault(Rule::BITCODE_VALID, &program.locate(fault));
    }
}

fn check_strings(cx: &Context, module: &Module, place: Place) {
    let ids = (0..module.metadata.len()).map(MetadataId::new);
    for (id, node) in ids.filter_map(|id| Some((id, module.debug_node(id)?))) {
        for (&(field, _), &value) in node.kind.fields().iter().zip(node.fields) {
            if let DebugField::Reference(Some(target)) = value
                && module.metadata_string(target).is_none()
                && node.kind.holds_string(field)
            {
                let (kind, id) = (node.kind.name(), id.index());
                malformed!(
                    cx,
                    place,
                    "{field} of the {kind} in metadata {id} is not a string"
                );
            }
        }
    }
}

fn has_debug_info(module: &Module) -> bool {
    module.locations.iter().any(|it| it.scope.is_some())
        || (module.named_metadata.iter()).any(|it| module[it.name].starts_with(b"llvm.dbg."))
        || (module.functions())
            .any(|it| matches!(module.name(it.0), b"llvm.dbg.declare" | b"llvm.dbg.value"))
}
