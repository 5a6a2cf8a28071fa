//! The typed records are enough to write a module's metadata: nothing is taken from the old nodes.

use dxil_bitcode::{Layout, Module, text::Printer};
use dxil_shader::{Depth, ModulePart, Shader, metadata::Records};

/// Where DXC does not write the tags of an entry point in their usual order.
const REORDERED: &str = "node_broadcasting.sm68.dxil";

fn text(module: &Module) -> String {
    let mut out = Vec::new();
    let printer = Printer::new(module);
    printer.write(&mut out, &mut |_, _, _| {}).unwrap();
    String::from_utf8_lossy(&out).into()
}

/// The module with its records emptied, encoded from their values alone, written and read again.
fn encoded_afresh(mut module: Module) -> Module {
    let records = Records::decode(&module).unwrap();
    for name in records.clone().encode(&mut module).unwrap() {
        module.set_named(name, []);
    }
    assert!(Records::decode(&module).unwrap() == Records::default());
    records.encode(&mut module).unwrap();
    Module::read(&module.write(&Layout::default()).unwrap()).unwrap()
}

#[test]
fn records_with_nothing_to_follow_are_encoded_as_dxc_encodes_them() {
    let mut compared = 0;
    for entry in std::fs::read_dir("../fixtures").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|it| it != "dxil") || path.ends_with(REORDERED) {
            continue;
        }
        let bytes = std::fs::read(&path).unwrap();
        let shader = Shader::parse(&bytes).unwrap();
        for part in [ModulePart::Program, ModulePart::Reflection] {
            if let Some(program) = shader.module(part, Depth::Whole).unwrap() {
                let afresh = encoded_afresh(program.module().clone());
                assert_eq!(text(&afresh), text(program.module()), "{path:?} {part:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 50);
}
