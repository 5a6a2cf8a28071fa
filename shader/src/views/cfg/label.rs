//! The text in a block's box: its code, shortened so that the shape of the graph stays in view.

use crate::Program;
use dxil_base::put;
use dxil_base::text::{Put, printable};
use dxil_bitcode::ir::{BlockId, Instruction, InstructionId, Op, Value};
use dxil_bitcode::text::FunctionPrinter;

/// How many instructions a long block shows from its start, and from its end.
const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 4;

/// The most characters in a line.
const WIDTH: usize = 56;

/// Appends a block's name and instructions, for the inside of a quoted string.
pub(super) fn put_block(
    program: &Program,
    printer: &FunctionPrinter<'_>,
    block: BlockId,
    out: &mut Vec<u8>,
) {
    let (module, body) = (program.module(), printer.body());
    let is_debug_call = |instruction: &Instruction| {
        let call = module.direct_call(instruction);
        call.is_some_and(|(callee, _)| module.name(callee).starts_with(b"llvm.dbg."))
    };
    let all = body[block].instructions.into_iter();
    let code: Vec<InstructionId> = all.filter(|&id| !is_debug_call(&body[id])).collect();

    let mut line = Vec::new();
    printer.operand(&mut line, Value::Block(block));
    line.put(":");
    let mut locations = code.iter().filter_map(|&id| body[id].location);
    if let Some(first) = locations.find(|&id| module[id].line != 0) {
        put!(line, "  line {}", module[first].line);
    }
    put_line(out, &line);

    let hidden = match code.len() > FIRST_LINES + LAST_LINES + 1 {
        true => FIRST_LINES..code.len() - LAST_LINES,
        false => 0..0,
    };
    for (position, &id) in code.iter().enumerate() {
        if !hidden.contains(&position) {
            line.clear();
            put_instruction(program, printer, id, line.put("  "));
            put_line(out, &line);
        } else if position == hidden.start {
            put!(out, "  ... {} more ...\\l", hidden.len());
        }
    }
}

/// An operation by its name, a terminator without the targets that the edges show, and anything
/// else as in the listing, without its attachments.
fn put_instruction(
    program: &Program,
    printer: &FunctionPrinter<'_>,
    id: InstructionId,
    out: &mut Vec<u8>,
) {
    let (module, instruction) = (program.module(), &printer.body()[id]);
    let operation = program
        .op_call(instruction)
        .and_then(|call| call.operation());
    match (operation, instruction.op, &module[instruction.operands]) {
        (Some(operation), _, [_opcode, arguments @ .., _callee]) => {
            if instruction.ty != module.common.void {
                printer.operand(out, Value::Instruction(id));
                out.put(" = ");
            }
            let last_used = arguments.iter().rposition(|&value| !module.is_undef(value));
            let used = &arguments[..last_used.map_or(0, |last| last + 1)];
            out.put(operation.name).put("(");
            for (position, &argument) in used.iter().enumerate() {
                printer.operand(out.put(if position > 0 { ", " } else { "" }), argument);
            }
            out.put(")");
        }
        (_, Op::ExtractValue, &[aggregate, Value::Index(member)]) => {
            printer.operand(out, Value::Instruction(id));
            printer.operand(out.put(" = extractvalue "), aggregate);
            out.put(", ").put_int(member);
        }
        (_, Op::Branch, [_]) => _ = out.put("br"),
        (_, Op::Branch, &[condition, ..]) => printer.operand(out.put("br "), condition),
        (_, Op::Switch, &[value, ..]) => printer.operand(out.put("switch "), value),
        _ => {
            printer.instruction(out, id);
            if !instruction.attachments.is_empty() {
                let attachments = out.windows(3).position(|text| text == b", !");
                out.truncate(attachments.unwrap_or(out.len()));
            }
        }
    }
}

/// `\l` ends a line that is set flush left.
fn put_line(out: &mut Vec<u8>, line: &[u8]) {
    put_escaped(out, line);
    out.put("\\l");
}

/// Appends text, cut to the width of a box, so that Graphviz reads no escape or entity into it.
pub(super) fn put_escaped(out: &mut Vec<u8>, text: &[u8]) {
    // A character has at most four bytes.
    let text = printable(&text[..text.len().min(4 * (WIDTH + 1))]);
    let is_cut = text.chars().count() > WIDTH;
    for character in text.chars().take(if is_cut { WIDTH - 3 } else { WIDTH }) {
        match character {
            '"' | '\\' => put!(out, "\\{character}"),
            '&' => _ = out.put("&amp;"),
            _ => _ = out.put(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    out.put(if is_cut { "..." } else { "" });
}
