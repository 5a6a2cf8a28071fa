//! Makes a shader count its samples in a new UAV: `cargo run --example count_samples IN OUT`.

use std::{env, error::Error, fs};

use dxil_container::root_signature::{ParameterKind, RootDescriptor, RootParameter, Visibility};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::build::{self, Assembler, Operations};
use dxil_shader::{Register, Shader, listing, metadata::ResourceType, ops::Category};

const COUNTER: Register = Register::new(ResourceClass::UAV, 0, 9000);

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: count_samples IN OUT".into());
    };
    Ok(fs::write(output, count_samples(&fs::read(input)?)?)?)
}

fn count_samples(bytes: &[u8]) -> dxil_shader::Result<Vec<u8>> {
    let shader = Shader::parse(bytes)?;
    let program = listing::listed(&shader)?; // With its debug information, if it has any.
    let mut module = program.module().clone();
    let raw_buffer = ResourceType::new(ResourceClass::UAV, ResourceKind::RAW_BUFFER);
    let counter = build::add_resource(&mut module, "sampleCount", raw_buffer, COUNTER, 1)?;
    let (first_byte, one) = (module.add_integer(32, 0), module.add_integer(32, 1));

    for (function, body) in program.module().bodies() {
        let mut editor = module.edit_body(function)?;
        for (id, call) in program.ops().calls(body) {
            if call.operation().map(|operation| operation.category) == Some(Category::Sample) {
                let handle = editor.before(id).create_handle(&counter)?;
                editor.before(id).atomic_add(handle, first_byte, one)?;
            }
        }
        editor.finish()?;
    }

    let mut uav = RootDescriptor::default();
    (uav.register, uav.space) = (COUNTER.number, COUNTER.space);
    let parameter = RootParameter::new(ParameterKind::Uav(uav), Visibility::EVERY_STAGE);
    let assembler = Assembler::new().like(&shader).add_root_parameter(parameter);
    Ok(assembler.update_flags().assemble(module)?.bytes)
}

#[test]
fn each_sample_gets_an_atomic_and_the_shader_stays_valid() {
    use dxil_analysis::validate::{Options, validate};
    use dxil_shader::stats::Stats;

    let count = |bytes: &[u8]| {
        let stats = Stats::of_module(Shader::parse(bytes).unwrap().program().unwrap().module());
        (stats.samples, stats.atomics)
    };
    for name in [
        "decal",
        "decal-66",
        "decal-debug",
        "decal-lean",
        "decal-rooted",
    ] {
        let original = fs::read(format!("fixtures/forms/{name}.dxil")).unwrap();
        let counting = count_samples(&original).unwrap();
        let (samples, atomics) = count(&original);
        assert_eq!(
            (count(&counting), samples),
            ((samples, atomics + samples), 2),
            "{name}"
        );
        let mut options = Options::default();
        options.require_signed = true;
        let report = validate(&counting, &options);
        assert!(report.is_valid(), "{name}: {report:?}");
    }
}
