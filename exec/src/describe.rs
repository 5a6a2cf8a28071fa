//! Instructions, variables and values in words.
//!
//! What is run is always the program. Its debug module only lends names and source lines, and only
//! to a function whose instructions it has in the same order.

use dxil_base::limits::FINDING_TEXT;
use dxil_base::text::printable;
use dxil_bitcode::ir::{Body, GlobalId, InstructionId, Module, Value};
use dxil_bitcode::text::{FunctionPrinter, Printer, Style};
use dxil_shader::{Depth, ModulePart, Shader, unmangled};
use rustc_hash::FxHashMap;

use crate::arithmetic::{Denormals, Scalar};
use crate::code::{Declaration, DescriptorRange, Origin};
use crate::resource::Slot;
use crate::{Executable, SourceLine};

/// The program, and its debug module if it has one that can be read.
pub(crate) struct Listings<'a> {
    program: (&'a Module, Printer<'a>),
    debug: Option<(&'a Module, Printer<'a>)>,
}

pub(crate) struct Describer<'a> {
    listings: &'a Listings<'a>,
    functions: FxHashMap<GlobalId, Option<Function<'a>>>,
}

struct Function<'a> {
    module: &'a Module,
    printer: FunctionPrinter<'a>,
    /// For each instruction of the program's function, the one that is printed.
    instructions: Vec<InstructionId>,
}

impl<'a> Listings<'a> {
    pub fn new(executable: &Executable<'a>) -> Self {
        let mut style = Style::default();
        style.without_debug = true;
        let printed = |module: &'a Module| (module, Printer::with_style(module, &style));
        let debug = executable.shader.module(ModulePart::Debug, Depth::Whole);
        Self {
            program: printed(executable.program.module()),
            debug: debug.ok().flatten().map(|debug| printed(debug.module())),
        }
    }

    pub fn describer(&self) -> Describer<'_> {
        Describer {
            listings: self,
            functions: FxHashMap::default(),
        }
    }

    fn function(&self, id: GlobalId) -> Option<Function<'_>> {
        let (module, printer) = &self.program;
        self.debug_function(id).or_else(|| {
            Some(Function {
                module,
                printer: printer.function(id)?,
                instructions: module[id].body()?.iter().map(|(id, _)| id).collect(),
            })
        })
    }

    fn debug_function(&self, id: GlobalId) -> Option<Function<'_>> {
        let (program, (module, printer)) = (self.program.0, self.debug.as_ref()?);
        let mut bodies = module.bodies();
        let (twin, body) = bodies.find(|&(twin, _)| module.name(twin) == program.name(id))?;
        let own = program[id].body()?;
        let mut twins = code_of(module, body);
        let mut instructions = vec![InstructionId::new(0); own.instructions.len()];
        for id in code_of(program, own) {
            let is_alike = |twin: &InstructionId| {
                std::mem::discriminant(&body[*twin].op) == std::mem::discriminant(&own[id].op)
            };
            instructions[id.index()] = twins.next().filter(is_alike)?;
        }
        twins.next().is_none().then_some(Function {
            module,
            printer: printer.function(twin)?,
            instructions,
        })
    }
}

/// The instructions that are not there for a debugger.
fn code_of(module: &Module, body: &Body) -> impl Iterator<Item = InstructionId> {
    let code = body.iter().filter(|(_, instruction)| {
        let call = module.direct_call(instruction);
        call.is_none_or(|(callee, _)| !module.name(callee).starts_with(b"llvm.dbg."))
    });
    code.map(|(id, _)| id)
}

impl Describer<'_> {
    fn find(&mut self, origin: Origin) -> Option<(&Function<'_>, InstructionId)> {
        let entry = self.functions.entry(origin.function);
        let function = entry.or_insert_with(|| self.listings.function(origin.function));
        let function = function.as_ref()?;
        Some((
            function,
            *function.instructions.get(origin.instruction.index())?,
        ))
    }

    pub fn instruction(&mut self, origin: Origin) -> (String, Option<SourceLine>) {
        let Some((function, id)) = self.find(origin) else {
            return (String::new(), None);
        };
        let (module, mut text) = (function.module, Vec::new());
        function.printer.instruction(&mut text, id);
        text.truncate(FINDING_TEXT.max);
        let location = function.printer.body()[id].location.map(|at| &module[at]);
        let source = location.filter(|at| at.line != 0).map(|at| SourceLine {
            file: printable(module.file_name(at).unwrap_or_default()).into_owned(),
            line: at.line,
            column: at.column,
        });
        (printable(text.trim_ascii()).into_owned(), source)
    }

    pub fn variable(&mut self, declaration: Declaration) -> String {
        let mut name = Vec::new();
        match declaration {
            Declaration::Global(id) => name.extend(unmangled(self.listings.program.0.name(id))),
            Declaration::Instruction(origin) => {
                if let Some((function, id)) = self.find(origin) {
                    function.printer.operand(&mut name, Value::Instruction(id));
                }
            }
        }
        printable(&name).into_owned()
    }
}

/// The name in HLSL of a resource or a heap.
pub(crate) fn name_of(shader: &Shader<'_>, range: &DescriptorRange) -> String {
    match (range.resource, range.first) {
        (Some(position), first) => {
            let resources = shader.resources().unwrap_or_default();
            let named = resources.get(position).filter(|view| !view.name.is_empty());
            named.map_or_else(
                || first.to_string(),
                |view| printable(view.name).into_owned(),
            )
        }
        (None, Slot::SamplerHeap(_)) => "SamplerDescriptorHeap".into(),
        (None, _) => "ResourceDescriptorHeap".into(),
    }
}

/// A traced value. DXIL's integers have no sign, so one that may be negative is shown both ways.
pub(crate) fn value_text(scalars: &[(Scalar, Option<u64>)]) -> String {
    let text = |&(scalar, bits): &(Scalar, Option<u64>)| match (scalar, bits) {
        (_, None) => "undef".to_owned(),
        (Scalar::I1, Some(bits)) => (bits != 0).to_string(),
        (Scalar::F64, Some(bits)) => format!("{:?}", f64::from_bits(bits)),
        (Scalar::F16 | Scalar::F32, Some(bits)) => {
            format!("{:?}", scalar.to_real(bits, Denormals::Preserve) as f32)
        }
        (_, Some(bits)) => match scalar.to_signed(bits) {
            signed @ ..0 => format!("{bits} ({signed})"),
            _ => bits.to_string(),
        },
    };
    match &scalars.iter().map(text).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [only] => only.clone(),
        several => format!("{{ {} }}", several.join(", ")),
    }
}
