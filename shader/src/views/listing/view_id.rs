//! ViewId state: what each output depends on.

use crate::Program;
use crate::metadata::Dependencies;
use dxil_base::{Result, text::Put};
use dxil_container::ShaderKind;

pub(super) fn write(program: &Program, out: &mut Vec<u8>) -> Result<()> {
    if program.module().named("dx.viewIdState").is_none() {
        return Ok(());
    }
    let state = program.view_id_state()?.unwrap_or_default();
    let (first, constants) = (&state.streams[0], &state.patch_constants);
    let stage = program.shader_model()?.0;

    // The names of each table's inputs and outputs.
    let mut tables = Vec::with_capacity(4);
    out.put(";\n; ViewId state:\n;\n; Number of inputs: ");
    out.put_int(first.inputs);
    if stage == ShaderKind::GEOMETRY {
        let counts = state.streams.iter().map(|stream| stream.outputs);
        put_set(counts, out.put(", outputs per stream: "));
        let streams = STREAMS.iter().zip(&state.streams);
        let used = streams.filter(|(_, stream)| stream.outputs > 0);
        tables.extend(used.map(|(name, stream)| ("Inputs", *name, stream)));
    } else {
        out.put(", outputs: ").put_int(first.outputs);
        tables.push(("Inputs", "Outputs", first));
    }
    let second = match stage {
        ShaderKind::HULL => Some(("patchconst", constants.outputs, "Inputs", "PCOutputs")),
        ShaderKind::DOMAIN => Some(("patchconst", constants.inputs, "PCInputs", "Outputs")),
        ShaderKind::MESH => Some((
            "primitive outputs",
            constants.outputs,
            "Inputs",
            "Primitive Outputs",
        )),
        _ => None,
    };
    if let Some((label, count, inputs, outputs)) = second {
        out.put(", ").put(label).put(": ").put_int(count);
        tables.push((inputs, outputs, constants));
    }
    out.push(b'\n');

    for (_, outputs, table) in tables.iter().filter(|table| table.0 == "Inputs") {
        out.put("; ").put(outputs).put(" dependent on ViewId: ");
        put_set(table.on_view_id(), out).push(b'\n');
    }
    for (inputs, outputs, table) in tables {
        out.put("; ")
            .put(inputs)
            .put(" contributing to computation of ");
        put_table(table, out.put(outputs).put(":\n"));
    }
    out.put(";\n");
    Ok(())
}

const STREAMS: [&str; 4] = [
    "Outputs for Stream 0",
    "Outputs for Stream 1",
    "Outputs for Stream 2",
    "Outputs for Stream 3",
];

fn put_table(table: &Dependencies<'_>, out: &mut Vec<u8>) {
    // With no inputs, nothing in the file bounds the number of outputs.
    let outputs = if table.table.is_empty() {
        0
    } else {
        table.outputs
    };
    for output in 0..outputs {
        let mut inputs = table.inputs_of(output).peekable();
        if inputs.peek().is_some() && out.len() <= dxil_base::limits::OUTPUT_SIZE.max {
            out.put(";   output ").put_int(output);
            put_set(inputs, out.put(" depends on inputs: ")).push(b'\n');
        }
    }
}

fn put_set(numbers: impl Iterator<Item = u32>, out: &mut Vec<u8>) -> &mut Vec<u8> {
    out.put("{ ");
    for (index, number) in numbers.enumerate() {
        if index > 0 {
            out.put(", ");
        }
        out.put_int(number);
    }
    out.put(" }")
}
