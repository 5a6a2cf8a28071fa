//! What DXC refuses as it loads a module, although our reader keeps it.

use dxil_base::{error, text::printable};
use dxil_bitcode::ir::Module;
use dxil_bitcode::verify::Loader;
use dxil_shader::Program;
use smallvec::SmallVec;

use crate::validate::{Context, Place, Rule};

pub(super) fn check(cx: &Context) {
    check_named_metadata(cx);
    if let Some((_, bitcode)) = cx.input.bitcode() {
        check_module(cx, cx.module, Place::Module);
        // The rest does not survive being put into a container.
        return check_size(cx, Place::File, bitcode);
    }
    for program in [Some(cx.program), cx.debug].into_iter().flatten() {
        check_part(cx, program);
    }
}

/// LLVM joins the lists of one name, and the other rules see only the first.
fn check_named_metadata(cx: &Context) {
    let mut names: SmallVec<[_; 16]> = (cx.module.named_metadata.iter())
        .map(|named| &cx.module[named.name])
        .collect();
    names.sort_unstable();
    for pair in names.windows(2).filter(|pair| pair[0] == pair[1]) {
        let name = printable(pair[0]);
        report!(
            cx,
            Rule::META_WELL_FORMED,
            Place::Module,
            "!{name} is defined twice"
        );
    }
}

fn check_size(cx: &Context, place: Place, bitcode: &[u8]) {
    if !bitcode.len().is_multiple_of(4) {
        report!(
            cx,
            Rule::BITCODE_VALID,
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
    check_module(cx, module, place);
    for range in &module.unread {
        let place = Place::Part(part.tag, header.bitcode_offset + range.start);
        report!(
            cx,
            Rule::BITCODE_VALID,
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

fn check_module(cx: &Context, module: &Module, place: Place) {
    let report = |_, message: &dyn Fn() -> String| cx.report(Rule::BITCODE_VALID, place, message);
    let loader = Loader::new(module, &report);
    loader.check_records();
    // That of the validated module is checked with its declarations.
    if module[module.data_layout] != cx.module[cx.module.data_layout] {
        loader.check_data_layout();
    }
}

fn has_debug_info(module: &Module) -> bool {
    module.locations.iter().any(|it| it.scope.is_some())
        || (module.named_metadata.iter()).any(|it| module[it.name].starts_with(b"llvm.dbg."))
        || (module.functions())
            .any(|it| matches!(module.name(it.0), b"llvm.dbg.declare" | b"llvm.dbg.value"))
}
