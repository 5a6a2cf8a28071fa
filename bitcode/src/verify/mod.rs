//! What LLVM asks of any module, beyond what a record can say: [`Module::verify`].

/// Reports a flaw. The message is made only if the flaw is kept.
macro_rules! malformed {
    ($verifier:expr, $place:expr, $($message:tt)+) => {
        ($verifier.report)($crate::verify::Place::from($place), &|| format!($($message)+))
    };
}

mod attributes;
mod calls;
mod debug;
mod dominance;
mod globals;
mod layout;
mod loading;
mod metadata;
mod operands;

#[doc(hidden)]
pub use loading::Loader;

use crate::analysis::Cfg;
use crate::ir::*;
use crate::text::Printer;
use dxil_base::limits::{FINDING_TEXT, FINDINGS_PER_RULE};
use dxil_base::text::printable;
use std::cell::{OnceCell, RefCell};

/// One way in which a module is not well formed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flaw {
    /// What it is about.
    pub place: Place,
    /// What is wrong.
    pub message: String,
}

/// What a [`Flaw`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The module as a whole.
    Module,
    /// A function, variable or alias.
    Global(GlobalId),
    /// An instruction of a function.
    Instruction(GlobalId, InstructionId),
}

impl From<GlobalId> for Place {
    fn from(global: GlobalId) -> Self {
        Self::Global(global)
    }
}

impl Module {
    /// The ways in which the module is not well-formed LLVM: in ids, operand types, dominance,
    /// phis, attributes, linkage, module flags and the links between debug nodes. It knows no rule
    /// of DXIL.
    ///
    /// A bad id is the only flaw given, since nothing else can then be checked. Of other flaws it
    /// gives the first [`FINDINGS_PER_RULE`].
    ///
    /// ```
    /// use dxil_bitcode::Module;
    ///
    /// let text = b"define i32 @f() {\n  %n = add i32 %n, 1\n  ret i32 %n\n}";
    /// let flaws = Module::parse_text(text)?.verify();
    /// assert_eq!(flaws[0].message, "operand 0 is not defined on every path that leads here");
    /// # Ok::<(), dxil_bitcode::Error>(())
    /// ```
    pub fn verify(&self) -> Vec<Flaw> {
        if let Err(error) = self.check_invariants() {
            let (place, message) = (Place::Module, error.to_string());
            return vec![Flaw { place, message }];
        }
        let flaws = RefCell::new(Vec::new());
        let report = |place, message: &dyn Fn() -> String| {
            if flaws.borrow().len() < FINDINGS_PER_RULE.max {
                let message = message();
                flaws.borrow_mut().push(Flaw { place, message });
            }
        };
        Loader::new(self, &report).check_records();
        let verifier = Verifier::new(self, &report);
        verifier.check_declarations();
        verifier.check_debug_info();
        for (function, body) in self.bodies() {
            verifier.check_flow(function, body, &Cfg::new(self, body));
            for (id, _) in body.iter() {
                verifier.check_instruction(function, body, id);
            }
        }
        flaws.take()
    }
}

/// Takes a flaw's place, and a function that makes its message.
type Report<'a> = &'a dyn Fn(Place, &dyn Fn() -> String);

/// The steps of [`Module::verify`], for a validator that walks a module that was read, and has
/// checks of its own to make on the way.
#[doc(hidden)]
pub struct Verifier<'a> {
    module: &'a Module,
    report: Report<'a>,
    attributes: attributes::Lists,
    /// By type, whether it has a size.
    sized: Vec<bool>,
    /// Whether any function is one of LLVM's own.
    has_intrinsics: bool,
    ranges: metadata::Ranges,
    printer: OnceCell<Printer<'a>>,
}

impl<'a> Verifier<'a> {
    pub fn new(module: &'a Module, report: Report<'a>) -> Self {
        Self {
            module,
            report,
            attributes: attributes::Lists::new(module),
            sized: layout::sized_types(module),
            has_intrinsics: (module.functions()).any(|(id, ..)| module.is_intrinsic(id)),
            ranges: metadata::Ranges::default(),
            printer: OnceCell::new(),
        }
    }

    /// Checks all that stands outside the function bodies, but for debug information.
    pub fn check_declarations(&self) {
        Loader::new(self.module, self.report).check_data_layout();
        layout::check_parameters(self);
        globals::check(self);
        operands::check_constants(self);
        metadata::check(self);
    }

    pub fn check_debug_info(&self) {
        debug::check(self);
    }

    pub fn check_flow(&self, function: GlobalId, body: &Body, cfg: &Cfg) {
        dominance::check(self, function, body, cfg);
    }

    #[inline]
    pub fn check_instruction(&self, function: GlobalId, body: &Body, id: InstructionId) {
        let (module, instruction) = (self.module, &body[id]);
        let site = Site {
            module,
            function,
            body,
            id,
            instruction,
            operands: &module[instruction.operands],
        };
        let fault = match instruction.op {
            Op::Call { .. } => calls::fault(&site, self),
            _ => operands::fault(&site, self).map(Into::into),
        };
        if let Some(fault) = fault {
            malformed!(self, site.place(), "{fault}");
        }
        if let Some(node) = module.attached(instruction.attachments, "range") {
            self.ranges.check(self, &site, node);
        }
    }

    /// As [`Module::has_attribute`], in constant time.
    pub fn function_has(&self, list: Option<AttributesId>, kind: AttributeKind) -> bool {
        self.attributes.function_has(list, kind)
    }

    /// A type as the listing prints it, for a message.
    fn type_text(&self, ty: TypeId) -> String {
        let mut text = Vec::new();
        let printer = self.printer.get_or_init(|| Printer::new(self.module));
        printer.ty(&mut text, ty);
        printable(&text[..text.len().min(FINDING_TEXT.max)]).into()
    }
}

/// An instruction, with what is needed to judge it.
struct Site<'a> {
    module: &'a Module,
    function: GlobalId,
    body: &'a Body,
    id: InstructionId,
    instruction: &'a Instruction,
    operands: &'a [Value],
}

impl Site<'_> {
    fn place(&self) -> Place {
        Place::Instruction(self.function, self.id)
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(value, self.body)
    }

    /// The type of an operand that the instruction is sure to have.
    #[inline]
    fn operand_type(&self, index: usize) -> TypeId {
        self.type_of(self.operands[index])
    }
}
