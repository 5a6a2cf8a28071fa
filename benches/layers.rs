//! Each layer, from bytes to answers and back, over the same shaders.

mod support;

use divan::{Bencher, black_box, counter::ItemsCount};
use dxil_analysis::validate::{Options, validate};
use dxil_bitcode::{Module, bitstream::Bitstream, text::Printer};
use dxil_container::Container;
use dxil_shader::{Shader, listing, metadata::Records, roundtrip::round_trip};
use support::SHADERS;

fn main() {
    divan::main();
}

/// Times `work` on what `prepare` makes of each shader. It is lent one buffer to write to.
fn each<T, R>(
    bencher: Bencher,
    prepare: fn(&'static [u8]) -> T,
    work: impl Fn(&T, &mut Vec<u8>) -> R,
) {
    let inputs: Vec<T> = SHADERS.iter().map(|bytes| prepare(bytes)).collect();
    let mut out = Vec::new();
    let bencher = bencher.counter(ItemsCount::new(inputs.len()));
    bencher.bench_local(|| {
        for input in &inputs {
            out.clear();
            black_box(work(black_box(input), &mut out));
        }
    });
}

fn file(bytes: &[u8]) -> &[u8] {
    bytes
}

/// The bitcode of the part that holds the code.
fn bitcode(bytes: &[u8]) -> &[u8] {
    let tag = Shader::parse(bytes).unwrap().program().unwrap().part();
    let container = Container::parse(bytes).unwrap();
    let part = container.part(tag.unwrap()).unwrap();
    part.program().unwrap().bitcode
}

fn module(bytes: &[u8]) -> Module {
    Module::read(bitcode(bytes)).unwrap()
}

#[divan::bench]
fn container_read(bencher: Bencher) {
    each(bencher, file, |bytes, _| Container::parse(bytes).unwrap());
}

#[divan::bench]
fn container_digest(bencher: Bencher) {
    let parse = |bytes| Container::parse(bytes).unwrap();
    each(bencher, parse, |container, _| container.expected_digest());
}

#[divan::bench]
fn bitstream_read(bencher: Bencher) {
    each(bencher, bitcode, |it, _| Bitstream::read(it).unwrap());
}

#[divan::bench]
fn module_read_declarations(bencher: Bencher) {
    let read = Module::read_declarations;
    each(bencher, bitcode, |it, _| read(it).unwrap());
}

#[divan::bench]
fn module_read(bencher: Bencher) {
    each(bencher, bitcode, |it, _| Module::read(it).unwrap());
}

#[divan::bench]
fn module_write(bencher: Bencher) {
    let read = |bytes| Module::read_with_layout(bitcode(bytes)).unwrap();
    each(bencher, read, |(it, layout), _| it.write(layout).unwrap());
}

#[divan::bench]
fn module_print(bencher: Bencher) {
    each(bencher, module, |module, out| {
        Printer::new(module).write(out, &mut |_, _, _| {}).unwrap();
    });
}

#[divan::bench]
fn module_assemble(bencher: Bencher) {
    let text = |bytes| {
        let mut out = Vec::new();
        listing::write(&Shader::parse(bytes).unwrap(), &mut out).unwrap();
        out
    };
    each(bencher, text, |text, _| Module::assemble(text).unwrap());
}

#[divan::bench]
fn module_verify(bencher: Bencher) {
    each(bencher, module, |module, _| module.verify());
}

#[divan::bench]
fn metadata_decode(bencher: Bencher) {
    each(bencher, module, |it, _| Records::decode(it).unwrap());
}

#[divan::bench]
fn whole_resource_table(bencher: Bencher) {
    each(bencher, file, |bytes, out| {
        let shader = Shader::parse(bytes).unwrap();
        listing::write_resources(&shader, listing::Dialect::Dxc, out).unwrap();
    });
}

#[divan::bench]
fn whole_listing(bencher: Bencher) {
    each(bencher, file, |bytes, out| {
        listing::write(&Shader::parse(bytes).unwrap(), out).unwrap();
    });
}

#[divan::bench]
fn whole_hlsl(bencher: Bencher) {
    each(bencher, file, |bytes, out| {
        // A refusal takes time too.
        dxil_hlsl::write(&Shader::parse(bytes).unwrap(), &Default::default(), out).is_ok()
    });
}

#[divan::bench]
fn whole_round_trip(bencher: Bencher) {
    each(bencher, file, |bytes, _| round_trip(bytes).unwrap());
}

#[divan::bench]
fn whole_validation(bencher: Bencher) {
    let options = Options::default();
    each(bencher, file, |bytes, _| validate(bytes, &options));
}

/// All of `dxil-as`: text, derived parts, reflection, validation and the digest.
#[divan::bench]
fn whole_assembly(bencher: Bencher) {
    use dxil_analysis::assemble::{Options, assemble};

    let text = |bytes| {
        let mut out = Vec::new();
        listing::write(&Shader::parse(bytes).unwrap(), &mut out).unwrap();
        out
    };
    let options = Options::default();
    each(bencher, text, |text, _| assemble(text, &options).unwrap());
}
