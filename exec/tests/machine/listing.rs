//! Shaders that are written as LLVM's text, for what DXC never makes.

use dxil_bitcode::{Layout, Module};
use dxil_exec::resource::{Bindings, Extent, Format, Invocation, Launch, Sampler, View};
use dxil_exec::{Executable, Host, Options, Outcome, Result, Step, Wanted};
use dxil_shader::Shader;

/// A buffer `@buffer` at `u0`, an input and an output.
const METADATA: &str = r#"
%buffer = type { i32 }
@buffer = external constant %buffer
!dx.shaderModel = !{!0}
!dx.resources = !{!1}
!dx.entryPoints = !{!4}
!0 = !{!"STAGE", i32 6, i32 9}
!1 = !{null, !2, null, null}
!2 = !{!3}
!3 = !{i32 0, %buffer* @buffer, !"buffer", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!4 = !{void ()* @main, !"main", !7, !1, !5}
!5 = !{i32 4, !6}
!6 = !{i32 1, i32 1, i32 1}
!7 = !{!8, !8, null}
!8 = !{!9}
!9 = !{i32 0, !"SV_Position", i8 9, i8 3, !10, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!10 = !{i32 0}
"#;

/// The bitcode of a shader for the stage `cs`, `vs` or `ps`.
pub fn assemble(stage: &str, declarations: &str, main: &str) -> Vec<u8> {
    let metadata = METADATA.replace("STAGE", stage);
    let text = format!("{declarations}\ndefine void @main() {{\n{main}\nret void\n}}\n{metadata}");
    let module =
        Module::parse_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module.write(&Layout::default()).unwrap()
}

/// Binds whatever is asked for, and keeps the trace.
#[derive(Default)]
pub struct Willing {
    pub steps: Vec<Step>,
}

impl Host for Willing {
    fn trace(&mut self, step: &Step) {
        self.steps.push(step.clone());
    }

    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>) {
        let (class, kind) = (wanted.ty.class, wanted.ty.kind);
        if class == dxil_container::ResourceClass::SAMPLER {
            return bindings.bind(wanted.slot, Sampler::default());
        }
        let memory = bindings.add("made up", vec![1; 64]);
        let mut view = View::texture(class, kind, memory, Format::default(), Extent::default());
        view.counter = Some(memory);
        bindings.bind(wanted.slot, view);
    }
}

/// Runs one group, vertex or pixel.
pub fn run_once(bitcode: &[u8], options: &Options, host: &mut Willing) -> Result<Outcome> {
    let shader = Shader::parse(bitcode)?;
    let executable = Executable::new(&shader, options)?;
    let mut invocation = Invocation::default();
    let inputs = executable.inputs().into_iter();
    invocation
        .inputs
        .extend(inputs.map(|input| (input, [1.0; 4])));
    let launch = match executable.stage() {
        dxil_container::ShaderKind::COMPUTE => Launch::Groups([1; 3]),
        _ => Launch::Invocations(vec![invocation]),
    };
    executable.run_with(&mut Bindings::new(), &launch, host)
}

/// What the one thread does.
pub fn trace(bitcode: &[u8]) -> Result<Vec<Step>> {
    let (mut options, mut host) = (Options::default(), Willing::default());
    options.trace = Some([0; 3]);
    let _ = run_once(bitcode, &options, &mut host)?;
    Ok(host.steps)
}
