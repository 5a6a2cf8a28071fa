//! Dropping what no result depends on, such as the unread components of a load.

use crate::code::{Code, Component, Register};

pub(super) fn remove(code: &mut Code) {
    // The nodes are the registers and then the instructions. An edge leads to what is needed.
    let first_instruction = code.register_count;
    let mut is_needed = vec![false; first_instruction + code.instructions.len()];
    let mut edges = Vec::new();
    for (node, instruction) in (first_instruction..).zip(&code.instructions) {
        is_needed[node] = !instruction.action.is_pure();
        let (inputs, outputs) = (code.inputs_of(instruction), code.outputs_of(instruction));
        edges.extend(registers(inputs).map(|input| (node, input)));
        edges.extend(registers(outputs).map(|output| (output, node)));
    }
    super::spread(&mut is_needed, edges);

    for instruction in &code.instructions {
        for position in instruction.outputs.clone() {
            let output = &mut code.components[position as usize];
            if !registers(&[*output]).any(|register| is_needed[register]) {
                *output = Component::UNUSED;
            }
        }
    }
    super::retain(code, &is_needed[first_instruction..]);
}

fn registers(components: &[Component]) -> impl Iterator<Item = usize> {
    let all = components
        .iter()
        .flat_map(|component| component.registers());
    all.filter(|register| register.0 >= Register::RESERVED)
        .map(Register::index)
}
