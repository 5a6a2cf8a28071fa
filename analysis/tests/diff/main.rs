//! `same` is a promise: names and order never break it, and nothing that runs can keep it.

mod changes;
mod interface;
mod parts;

use std::{fs, sync::LazyLock};

use dxil_analysis::diff::{Options, Verdict, diff};
use dxil_bitcode::{
    Layout, Module,
    ir::{GlobalId, Text},
    text::Printer,
};
use dxil_shader::Shader;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use changes::Kind;

const FIXTURES: [&str; 10] = [
    "hints/constant_tables.o3.dxil",
    "hints/control_hints.o3.dxil",
    "hints/precise_values.o3.dxil",
    "atomics.sm66.dxil",
    "loops.o3.dxil",
    "every_class.sm60.dxil",
    "mesh_triangles.sm65.dxil",
    "node_broadcasting.sm68.dxil",
    "old_validator_stages.hull_v1_0.dxil",
    "ray_tracing_stages.sm63.dxil",
];

static MODULES: LazyLock<Vec<Module>> = LazyLock::new(|| {
    let module = |name| {
        let file = fs::read(format!("../fixtures/{name}")).unwrap();
        let shader = Shader::parse(&file).unwrap();
        shader.program().unwrap().module().clone()
    };
    FIXTURES.map(module).into()
});

/// The verdict on the two as the writer writes them, which must not depend on which is first.
fn verdict(old: &Module, new: &Module) -> Verdict {
    let [old, new] = [old, new].map(|it| it.write(&Layout::default()).unwrap());
    let [forwards, backwards] = [(&old, &new), (&new, &old)]
        .map(|(old, new)| diff(old, new, &Options::default()).unwrap().verdict);
    assert_eq!(forwards, backwards);
    forwards
}

/// The module with its functions, declared or defined, in another order.
fn reordered(module: &Module, places: &[Index]) -> Module {
    let mut text = Vec::new();
    let printer = Printer::new(module);
    printer.write(&mut text, &mut |_, _, _| {}).unwrap();
    let text = String::from_utf8(text).unwrap();
    let mut rest = String::new();
    let mut functions = Vec::new();
    let mut is_in_body = false;
    for line in text.split_inclusive('\n') {
        if line.starts_with("define ") || line.starts_with("declare ") {
            functions.push(line.to_owned());
            is_in_body = line.starts_with("define ");
        } else if is_in_body {
            *functions.last_mut().unwrap() += line;
            is_in_body = line != "}\n";
        } else {
            rest += line;
        }
    }
    let count = functions.len();
    for (from, to) in (0..count).zip(places) {
        functions.swap(from, to.index(count));
    }
    Module::parse_text((rest + &functions.concat()).as_bytes()).unwrap()
}

/// Gives a new name to each value, block and argument, and to each global that nothing links to.
fn rename(module: &mut Module, prefix: &str) {
    let mut count = 0;
    let mut name = |module: &mut Module| -> Text {
        count += 1;
        module.add_text(format!("{prefix}{count}"))
    };
    for id in (0..module.globals.len()).map(GlobalId::new) {
        if module[id].linkage.is_local() {
            module[id].name = name(module);
        }
        let Some(mut body) = module[id].body().cloned() else {
            continue;
        };
        let void = module.common.void;
        let values = body.instructions.iter_mut().filter(|it| it.ty != void);
        let names = (values.map(|it| &mut it.name))
            .chain(body.blocks.iter_mut().map(|it| &mut it.name))
            .chain(body.arguments.iter_mut().map(|it| &mut it.name));
        names.for_each(|place| *place = name(module));
        *module[id].body_mut().unwrap() = body;
    }
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn names_and_the_order_of_functions_are_the_same(
        module: Index,
        places: [Index; 32],
        prefix in "[a-z]{1,6}",
    ) {
        let module = module.get(&MODULES);
        let mut other = reordered(module, &places);
        rename(&mut other, &prefix);
        prop_assert_eq!(verdict(module, &other), Verdict::Same);
    }

    #[test]
    fn no_change_to_what_runs_is_the_same(module: Index, place: Index, choice: Index) {
        let start = module.index(MODULES.len());
        for kind in Kind::ALL {
            // Not every shader has something of every kind.
            let modules = MODULES[start..].iter().chain(&MODULES[..start]);
            let mut pairs = modules.filter_map(|it| Some((it, kind.change(it, place, choice)?)));
            let (module, mut changed) = pairs.next().expect("some fixture has one");
            rename(&mut changed, "v");
            prop_assert!(verdict(module, &changed) >= Verdict::Code, "{kind:?}");
        }
    }
}
