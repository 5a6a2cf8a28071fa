//! From a module to a bitstream. Every operand, id and count comes from the module; the layout
//! says only how to spell them.

mod abbreviations;
mod constants;
mod function;
mod globals;
mod instructions;
mod metadata;
mod numbering;
mod output;
mod plan;
mod symbols;
mod types;

use crate::codes::{block, module as code};
use crate::ir::{Body, Module, Text, TypeId, Value};
use crate::layout::Layout;
use dxil_base::{Result, bail};
use numbering::Numbering;
use output::Output;
use plan::{Run, Section};

impl Module {
    /// Encodes the module. With the layout that it was read with, an untouched module gives the
    /// same bytes; where an edit has outgrown one of the layout's choices, another is made.
    ///
    /// It fails if an edit has left a bad id, an instruction without its operands, or an operand of
    /// the wrong type.
    pub fn write(&self, layout: &Layout) -> Result<Vec<u8>> {
        self.check_invariants()?;
        let plain = Layout::default();
        let layout = if self.is_compacted { &plain } else { layout };
        // An edit may use a type that the file only implied, or a constant that another function
        // declared. That shows only as it is written, so then the wider choice is tried.
        let mut needs = Needs {
            all_types: layout.top_level.is_empty(),
            ..Needs::default()
        };
        loop {
            let mut writer = Writer::new(self, layout, needs);
            writer.module_block()?;
            if writer.needs == needs {
                return writer.out.finish();
            }
            needs = writer.needs;
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Needs {
    /// List the types that the file only implied, or that were added.
    all_types: bool,
    /// Declare every constant in the module, and none in a function.
    shared_constants: bool,
    /// Likewise all metadata that wraps nothing of a function.
    shared_metadata: bool,
}

struct Writer<'a> {
    module: &'a Module,
    layout: &'a Layout,
    out: Output<'a>,
    needs: Needs,
    listed_types: usize,
    type_order: types::Order,
    numbering: Numbering,
    /// The body being written, or an empty one.
    body: &'a Body,
    in_function: bool,
    /// The id that the instruction being written would get, which its operands are relative to.
    next_value: u32,
    /// Whether an edit has left something that no record can say.
    malformed: bool,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module, layout: &'a Layout, needs: Needs) -> Self {
        static NO_BODY: std::sync::LazyLock<Body> = std::sync::LazyLock::new(Body::default);
        let types = module.types().len();
        Self {
            module,
            layout,
            out: Output::new(layout),
            needs,
            type_order: types::Order::new(module.types()),
            listed_types: if needs.all_types {
                types
            } else {
                layout.listed_types.min(types)
            },
            numbering: Numbering::new(module, needs),
            body: &NO_BODY,
            in_function: false,
            next_value: 0,
            malformed: false,
        }
    }

    fn module_block(&mut self) -> Result<()> {
        let module = self.module;
        if module
            .functions()
            .any(|(_, _, function)| function.is_definition != function.body.is_some())
        {
            bail!("a function is defined but has no body, as when only declarations were read");
        }
        self.out.enter(block::MODULE, true)?;
        let runs = plan::plan(self.out.steps(), plan::MODULE);
        self.numbering.number_module(module, &runs);
        let bodies: Vec<&Body> = module.bodies().map(|(_, body)| body).collect();
        let mut scope = self.scope_state();
        for run in runs {
            match run.section {
                Section::Version if run.recorded || !self.layout.absolute_ids => {
                    self.out.push(!self.layout.absolute_ids);
                    self.out.record(code::VERSION);
                }
                Section::Version => {}
                Section::Triple => self.text_record(code::TRIPLE, module.triple, run.recorded),
                Section::DataLayout => {
                    self.text_record(code::DATALAYOUT, module.data_layout, run.recorded)
                }
                Section::Assembly => self.text_record(code::ASM, module.assembly, run.recorded),
                Section::GlobalSections => (run.share(&module.sections).iter())
                    .for_each(|&name| self.text_record(code::SECTIONNAME, name, true)),
                Section::Collectors => (run.share(&module.collectors).iter())
                    .for_each(|&name| self.text_record(code::GCNAME, name, true)),
                Section::Comdats => run
                    .share(&module.comdats)
                    .iter()
                    .for_each(|comdat| self.comdat(comdat)),
                Section::Globals => run
                    .share(&module.globals)
                    .iter()
                    .for_each(|global| self.global(global)),
                Section::AttributeGroups => self.attribute_groups(run)?,
                Section::AttributeLists => self.attribute_lists(run)?,
                Section::Types => self.types(run)?,
                Section::Bodies => run
                    .share(&bodies)
                    .iter()
                    .try_for_each(|body| self.function(body))?,
                _ => self.shared_section(run, &mut scope)?,
            }
        }
        if self.malformed {
            bail!("an operation has the wrong operands, or one that has no value in its function");
        }
        self.out.leave()
    }

    fn scope_state(&self) -> ScopeState {
        ScopeState {
            metadata: metadata::Progress::new(self.out.steps()),
            listed: symbols::Listed::default(),
            named: self.named_values(),
            attached_to: self.attached_to(),
        }
    }

    /// Writes a section that a module and a function can both have.
    fn shared_section(&mut self, run: Run, scope: &mut ScopeState) -> Result<()> {
        match run.section {
            Section::Constants => self.constants(run),
            Section::Metadata => self.metadata(run, &mut scope.metadata),
            Section::Symbols => self.symbols(run, &mut scope.listed, &scope.named),
            Section::Attachments => self.attachments(run, &mut scope.listed, &scope.attached_to),
            _ => self.use_lists(run),
        }
    }

    /// Writes a block, unless it would be both new and empty.
    fn block(
        &mut self,
        id: u32,
        run: Run,
        is_empty: bool,
        contents: impl FnOnce(&mut Self),
    ) -> Result<()> {
        if is_empty && !run.recorded {
            return Ok(());
        }
        self.out.enter(id, run.recorded)?;
        contents(self);
        self.out.leave()
    }

    fn text_record(&mut self, code: u32, text: Text, even_if_empty: bool) {
        if even_if_empty || !text.is_empty() {
            self.out.extend(&self.module[text]);
            self.out.record(code);
        }
    }

    #[inline]
    fn push_type(&mut self, ty: TypeId) {
        let number = self.type_order.number(ty.index());
        self.needs.all_types |= number >= self.listed_types;
        self.out.push_index(number);
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(value, self.body)
    }

    fn push_type_of(&mut self, value: Value) {
        self.push_type(self.type_of(value));
    }

    /// The type that a pointer, or a vector of them, points to.
    fn push_pointee_of(&mut self, pointer: Value) {
        let ty = self.module.scalar_type(self.type_of(pointer));
        self.push_type(self.module[ty].pointee().unwrap_or(ty));
    }
}

/// What has been written so far of the module's, or one function's, sections.
struct ScopeState {
    metadata: metadata::Progress,
    listed: symbols::Listed,
    named: Vec<Option<Value>>,
    attached_to: Vec<Option<Value>>,
}
