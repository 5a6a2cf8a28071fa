//! Resources and handles that are added to a module are found again by the analyses.

use dxil_bitcode::ir::{InstructionId, Module};
use dxil_container::{ComponentType, FourCc, ResourceClass, ResourceKind};
use dxil_shader::build::{self, Assembler, Operations};
use dxil_shader::handles::Usage;
use dxil_shader::metadata::{Binding, Records, ResourceType};
use dxil_shader::{Shader, ops::Opcode};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn module_of(bytes: &[u8]) -> Module {
    Shader::parse(bytes)
        .unwrap()
        .program()
        .unwrap()
        .module()
        .clone()
}

#[test]
fn an_element_of_a_new_array_is_traced_in_every_style_of_handle() {
    let mut typed = ResourceType::new(ResourceClass::UAV, ResourceKind::TYPED_BUFFER);
    (typed.element_type, typed.element_count) = (ComponentType::U32, 1);
    for name in [
        "forms/decal.dxil",
        "forms/decal-66.dxil",
        "ray_tracing_stages.sm63.dxil",
        "payload_qualifiers.sm67.dxil",
    ] {
        let mut module = module_of(&fixture(name));
        let first = "u4,space77".parse().unwrap();
        let resource =
            build::add_resource(&mut module, "hits", typed, first, Binding::UNBOUNDED).unwrap();
        let (function, _) = module.bodies().next().unwrap();
        let one = module.add_integer(32, 1);
        let mut editor = module.edit_body(function).unwrap();
        let mut cursor = editor.before(InstructionId::new(0));
        let lane = cursor
            .operation(Opcode::WAVE_GET_LANE_INDEX, &[], &[])
            .unwrap();
        let handle = cursor.create_element_handle(&resource, lane, true).unwrap();
        cursor.atomic_add(handle, one, one).unwrap();
        editor.finish().unwrap();

        let built = Assembler::new()
            .update_flags()
            .assemble(module)
            .unwrap()
            .bytes;
        let shader = Shader::parse(&built).unwrap();
        let views = shader.resources().unwrap();
        let hits = views.iter().find(|view| view.name == b"hits").unwrap();
        assert_eq!(
            (hits.register(), hits.resource.ty),
            (Some(first), typed),
            "{name}"
        );
        assert!(hits.usage().contains(Usage::ATOMIC), "{name}");
        let program = shader.program().unwrap();
        let access = program.handles().accesses(function)[0];
        assert!(
            program
                .handles()
                .of(function, access.handle)
                .unwrap()
                .is_non_uniform,
            "{name}"
        );
        assert!(
            program.flags().unwrap().to_string().contains("Wave"),
            "{name}"
        );
    }
}

#[test]
fn a_resource_needs_a_free_register_of_its_class() {
    let mut module = module_of(&fixture("forms/decal.dxil"));
    let raw = ResourceType::new(ResourceClass::SRV, ResourceKind::RAW_BUFFER);
    let mut add = |register: &str, count| {
        let added =
            build::add_resource(&mut module, "extra", raw, register.parse().unwrap(), count);
        added
            .map(|resource| resource.binding.id)
            .map_err(|fault| fault.to_string())
    };
    assert_eq!(
        add("t1", 3),
        Err("t1-t3 overlaps the resource at t3".into())
    );
    assert!(add("u7", 1).is_err() && add("t7", 0).is_err() && add("t4294967290", 9).is_err());
    assert_eq!(add("t1", 2), Ok(2));
}

#[test]
fn a_root_signature_in_the_metadata_moves_to_its_part() {
    let rooted = fixture("forms/decal-rooted.dxil");
    let signature = Shader::parse(&rooted)
        .unwrap()
        .input()
        .part(FourCc::RTS0)
        .unwrap()
        .data;
    let mut module = module_of(&rooted);
    let mut records = Records::decode(&module).unwrap();
    records.root_signature = signature.to_vec();
    records.encode(&mut module).unwrap();

    let built = Assembler::new().assemble(module).unwrap().bytes;
    let shader = Shader::parse(&built).unwrap();
    assert_eq!(shader.input().part(FourCc::RTS0).unwrap().data, signature);
    assert!(
        shader
            .program()
            .unwrap()
            .root_signature()
            .unwrap()
            .is_empty()
    );
}
