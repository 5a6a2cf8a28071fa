//! The diff of the largest shader, and of its worst cases, each beside one side's listing.

mod support;
#[allow(dead_code, reason = "only one shape is needed")]
#[path = "../tests/programs/synthetic.rs"]
mod synthetic;

use divan::Bencher;
use dxil_analysis::diff::{Options, Verdict, diff, fingerprint};
use dxil_bitcode::{Layout, Module, ir::*};
use dxil_container::{Container, FourCc, input::ShaderFile};
use dxil_shader::{Shader, listing};
use support::SHADERS;
use synthetic::Shape;

const SIZES: [usize; 2] = [20_000, 200_000];

fn main() {
    divan::main();
}

fn largest() -> &'static [u8] {
    SHADERS.iter().max_by_key(|it| it.len()).unwrap()
}

fn list(bencher: Bencher, bytes: &[u8]) {
    let mut out = Vec::new();
    bencher.bench_local(|| {
        out.clear();
        listing::write(&Shader::parse(bytes).unwrap(), &mut out).unwrap();
    });
}

fn compare(bencher: Bencher, old: &[u8], new: &[u8]) {
    bencher.bench_local(|| {
        let found = diff(old, new, &Options::default()).unwrap();
        assert!(found.verdict >= Verdict::Code);
    });
}

/// The container, with what `change` does to the body of its longest function.
fn edited(file: &[u8], change: impl FnOnce(&mut Module, &mut Body)) -> Vec<u8> {
    let mut container = Container::parse(file).unwrap();
    let program = container.part(FourCc::DXIL).unwrap().program().unwrap();
    let bitcode = edited_bitcode(program.bitcode, change);
    let part = program.with_bitcode(&bitcode).to_bytes().unwrap();
    container.set_part(FourCc::DXIL, &part);
    container.to_bytes_signed().unwrap()
}

fn edited_bitcode(bitcode: &[u8], change: impl FnOnce(&mut Module, &mut Body)) -> Vec<u8> {
    let mut module = Module::read(bitcode).unwrap();
    let longest = module.bodies().max_by_key(|it| it.1.instructions.len());
    let (id, mut body) = longest.map(|(id, body)| (id, body.clone())).unwrap();
    change(&mut module, &mut body);
    *module[id].body_mut().unwrap() = body;
    module.write(&Layout::default()).unwrap()
}

/// Gives one instruction near the middle another floating-point constant.
fn change_a_constant(module: &mut Module, body: &mut Body) {
    let (first, second) = body.instructions.split_at(body.instructions.len() / 2);
    let find = |instruction: &Instruction| {
        let is_constant = |&value: &Value| module.float_bits(value).is_some();
        let index = module[instruction.operands].iter().position(is_constant)?;
        Some((instruction.operands, index))
    };
    let (operands, index) = second.iter().chain(first).find_map(find).unwrap();
    let ty = module.type_of(module[operands][index], body);
    module[operands][index] = module.add_constant(ty, ConstantKind::Float(0x1234));
}

/// Turns every `step`th operator into a subtraction.
fn subtract(step: usize) -> impl FnOnce(&mut Module, &mut Body) {
    move |_, body| {
        for instruction in body.instructions.iter_mut().step_by(step) {
            if let Op::Binary { op, .. } = &mut instruction.op {
                *op = BinaryOp::SUB;
            }
        }
    }
}

#[divan::bench]
fn largest_listing(bencher: Bencher) {
    list(bencher, largest());
}

#[divan::bench]
fn largest_with_one_constant_changed(bencher: Bencher) {
    compare(bencher, largest(), &edited(largest(), change_a_constant));
}

/// `same` has both sides validated.
#[divan::bench]
fn largest_with_private_data_added(bencher: Bencher) {
    let mut container = Container::parse(largest()).unwrap();
    container.set_part(FourCc::PRIV, b"more");
    let other = container.to_bytes_signed().unwrap();
    bencher.bench_local(|| {
        let found = diff(largest(), &other, &Options::default()).unwrap();
        assert_eq!(found.verdict, Verdict::Same);
    });
}

/// What `--duplicates` does once for each file.
#[divan::bench]
fn largest_fingerprint(bencher: Bencher) {
    bencher.bench_local(|| fingerprint(&ShaderFile::recognize(largest()).unwrap()).unwrap());
}

#[divan::bench(args = SIZES)]
fn look_alikes_listing(bencher: Bencher, count: usize) {
    list(bencher, &Shape::Instructions.bitcode(count, 1));
}

#[divan::bench(args = SIZES)]
fn look_alikes_with_one_in_fifty_changed(bencher: Bencher, count: usize) {
    let old = Shape::Instructions.bitcode(count, 1);
    compare(bencher, &old, &edited_bitcode(&old, subtract(50)));
}

#[divan::bench(args = SIZES)]
fn look_alikes_with_nothing_in_common(bencher: Bencher, count: usize) {
    let old = Shape::Instructions.bitcode(count, 1);
    compare(bencher, &old, &edited_bitcode(&old, subtract(1)));
}

/// The whole diff with `--behaviour`, from bytes to the answer.
mod behaviour {
    use super::*;
    use dxil_analysis::diff::BehaviourVerdict::{self, Agrees, Differs, Equivalent};

    const PROVED: [&str; 2] = ["post_processing-standard", "skinning-linear"];

    fn build(name: &str, variant: &str) -> Vec<u8> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/builds");
        std::fs::read(format!("{folder}/{name}.{variant}.dxil")).unwrap()
    }

    fn judge(bencher: Bencher, old: &[u8], new: &[u8], expected: Option<BehaviourVerdict>) {
        let mut options = Options::default();
        (options.behaviour, options.context) = (true, None);
        bencher.bench_local(|| {
            let verdict = diff(old, new, &options).unwrap().behaviour.unwrap().verdict;
            assert!(expected.is_none_or(|expected| verdict == expected));
        });
    }

    #[divan::bench(args = PROVED)]
    fn listing(bencher: Bencher, name: &str) {
        list(bencher, &build(name, "o3"));
    }

    #[divan::bench(args = PROVED)]
    fn proved(bencher: Bencher, name: &str) {
        judge(
            bencher,
            &build(name, "o3"),
            &build(name, "by-dxc16"),
            Some(Equivalent),
        );
    }

    #[divan::bench(sample_count = 10)]
    fn agreeing(bencher: Bencher) {
        let [old, new] = ["o3", "by-dxc16"].map(|variant| build("forward_pbr-basic", variant));
        judge(bencher, &old, &new, Some(Agrees));
    }

    #[divan::bench(args = PROVED, sample_count = 10)]
    fn differing(bencher: Bencher, name: &str) {
        judge(
            bencher,
            &build(name, "o3"),
            &build(name, "edit"),
            Some(Differs),
        );
    }

    #[divan::bench(sample_count = 3)]
    fn largest_with_operands_commuted(bencher: Bencher) {
        let commute = |module: &mut Module, body: &mut Body| {
            for instruction in &body.instructions {
                if let Op::Binary {
                    op: BinaryOp::ADD | BinaryOp::MUL,
                    ..
                } = instruction.op
                {
                    module[instruction.operands].swap(0, 1);
                }
            }
        };
        judge(
            bencher,
            largest(),
            &edited(largest(), commute),
            Some(Equivalent),
        );
    }

    #[divan::bench(sample_count = 3)]
    fn largest_with_one_constant_changed(bencher: Bencher) {
        judge(
            bencher,
            largest(),
            &edited(largest(), change_a_constant),
            None,
        );
    }
}
