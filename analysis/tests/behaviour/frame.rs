//! Small shaders from a few lines of IR, and their results on the executor.
//!
//! A body has the integers `%a %b %c`, the floats `%x %y %z`, the conditions `%p %q`, `%few` (0 to 7),
//! its own `%id`, and what else `frame.ll` declares. `%r` and `%f` are its results. `;` ends a line.
//! It is a pixel shader if it has an `out`.
//!
//! | shorthand | is |
//! |---|---|
//! | `%v = get HANDLE, ELEMENT, OFFSET` | a word of a structured buffer |
//! | `put HANDLE, ELEMENT, OFFSET, VALUE` | a store of one |
//! | `%v = op TYPE NAME ARGUMENTS` | a `dx.op` call |
//! | `out COLUMN, VALUE` | a store to `SV_Target` |

use dxil_bitcode::{Layout, Module};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::{Bindings, Emitted, Invocation, Launch, Semantic, Slot, View};
use dxil_exec::{Executable, Options};
use dxil_shader::{Shader, ops::Operation};

pub const LANES: usize = 8;

/// One lane's `%a %b %c` and `%x %y %z`.
pub type Given = ([u32; 3], [f32; 3]);

pub fn shader(body: &str) -> Vec<u8> {
    let lines = body
        .split([';', '\n'])
        .map(str::trim)
        .filter(|line| !line.starts_with('#'));
    let mut lines: Vec<String> = lines.map(String::from).collect();
    let is_pixel = lines.iter().any(|line| line.starts_with("out "));
    if body.contains("%r =") {
        lines.push("put %results, %id, 0, %r".into());
    }
    if body.contains("%f =") {
        // `fast` leaves the sign of a zero open.
        lines.push("%f.plus = fadd float %f, 0.0".into());
        lines.push("%f.bits = bitcast float %f.plus to i32".into());
        lines.push("put %results, %id, 4, %f.bits".into());
    }
    let lines: Vec<String> = lines.iter().map(|line| expand(line)).collect();
    let (stage, signatures, properties, id) = match is_pixel {
        true => (
            "ps",
            "!14",
            "null",
            "call i32 @dx.op.loadInput.i32(i32 4, i32 0, i32 0, i8 0, i32 undef)",
        ),
        false => (
            "cs",
            "null",
            "!12",
            "call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)",
        ),
    };
    let text = include_str!("frame.ll")
        .replace("$STAGE", stage)
        .replace("$SIGNATURES", signatures)
        .replace("$PROPERTIES", properties)
        .replace("$COHERENT", &body.contains("# coherent").to_string())
        .replace("$ID", id)
        .replace("$BODY", &lines.join("\n"));
    let module =
        Module::parse_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{body}"));
    module.write(&Layout::default()).unwrap()
}

fn expand(line: &str) -> String {
    let words: Vec<&str> = line
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        [name, "=", "get", handle, element, offset] => format!(
            "{name}.all = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle {handle}, i32 {element}, i32 {offset})\n\
             {name} = extractvalue %dx.types.ResRet.i32 {name}.all, 0"
        ),
        ["put", handle, element, offset, value] => format!(
            "call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle {handle}, i32 {element}, i32 {offset}, \
             i32 {value}, i32 undef, i32 undef, i32 undef, i8 1)"
        ),
        ["out", column, value] => {
            format!(
                "call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 {column}, float {value})"
            )
        }
        [name, "=", "op", ty, operation, ref arguments @ ..] => {
            let operation = Operation::all()
                .find(|known| known.name == operation)
                .unwrap();
            let (class, opcode) = (operation.class.name, operation.opcode.0);
            let overload = if ty == "float" { "f32" } else { ty };
            let arguments: String = arguments
                .iter()
                .map(|argument| format!(", {ty} {argument}"))
                .collect();
            format!("{name} = call {ty} @dx.op.{class}.{overload}(i32 {opcode}{arguments})")
        }
        _ => line.into(),
    }
}

/// The three UAVs after a run, and what the pixels gave.
pub fn results(file: &[u8], given: &[Given; LANES]) -> (Vec<Vec<u8>>, Vec<Emitted>) {
    let mut bindings = Bindings::new();
    let mut bind = |class, register, bytes: Vec<u8>| {
        let memory = bindings.add("buffer", bytes);
        let view = View::buffer(class, ResourceKind::STRUCTURED_BUFFER, memory);
        bindings.bind(Slot::register(class, register, 0), view);
        memory
    };
    let words = given.iter().flat_map(|&([a, b, c], floats)| {
        let [x, y, z] = floats.map(f32::to_bits);
        [a, b, c, 0, x, y, z, 0]
    });
    bind(
        ResourceClass::SRV,
        0,
        words.flat_map(u32::to_le_bytes).collect(),
    );
    let written = [0, 1, 2].map(|register| {
        bind(
            ResourceClass::UAV,
            register,
            (0..16 * LANES as u8).collect(),
        )
    });

    let shader = Shader::parse(file).unwrap();
    let executable = Executable::new(&shader, &Options::default()).unwrap();
    let pixel = |index: usize| {
        let mut pixel = Invocation::default();
        pixel
            .inputs
            .insert(Semantic::new("INDEX", 0), [index as f64; 4]);
        pixel
    };
    let launch = match executable.stage() {
        dxil_container::ShaderKind::PIXEL => Launch::Invocations((0..LANES).map(pixel).collect()),
        _ => Launch::Groups([1; 3]),
    };
    let outcome = executable.run(&mut bindings, &launch).unwrap();
    assert!(outcome.exceeded.is_none());
    let mut emitted = outcome.emitted;
    for pixel in emitted.iter_mut().filter(|pixel| pixel.is_discarded) {
        pixel.outputs.clear();
    }
    (
        written.map(|memory| bindings.bytes(memory).to_vec()).into(),
        emitted,
    )
}
