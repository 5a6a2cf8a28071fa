//! One module's types, constants and globals, as terms that mean the same for both shaders.

use super::algebra::{Operator, Symbol, Term, Terms, Ty};
use super::{Attempt, Obstacle};
use crate::diff::behaviour::Comparison;
use dxil_bitcode::ir::{
    ConstantId, ConstantKind, DataLayout, GlobalId, Module, Type, TypeId, Value,
};
use dxil_container::ShaderKind;
use dxil_shader::Program;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Vocabulary<'a> {
    pub comparison: &'a Comparison<'a>,
    pub side: usize,
    pub program: &'a Program,
    pub module: &'a Module,
    pub layout: DataLayout<'a>,
    /// By a resource's position, the number of its pair.
    pub resource_pairs: FxHashMap<usize, usize>,
    /// Whether code runs before an entry point's, and can change static variables.
    pub has_constructors: bool,
    types: Vec<Option<Ty>>,
    constants: Vec<Option<Term>>,
    variables: FxHashMap<GlobalId, Term>,
    /// The names of the other side's variables.
    other_names: FxHashSet<&'a [u8]>,
    /// How many variables have been numbered because the other side lacks their names.
    renamed_count: u64,
}

impl<'a> Vocabulary<'a> {
    pub fn new(comparison: &'a Comparison<'a>, side: usize) -> Self {
        let program = comparison.programs[side];
        let (module, other) = (program.module(), comparison.programs[1 - side].module());
        Self {
            comparison,
            side,
            program,
            module,
            layout: DataLayout::new(module),
            resource_pairs: comparison.resource_pairs(side),
            has_constructors: (module.variables())
                .any(|(id, ..)| module.name(id) == b"llvm.global_ctors"),
            types: vec![None; module.types().len()],
            constants: vec![None; module.constants.len()],
            variables: FxHashMap::default(),
            other_names: other.variables().map(|(id, ..)| other.name(id)).collect(),
            renamed_count: 0,
        }
    }

    /// Something that equals nothing of the other side's.
    pub fn unpaired(&self, terms: &mut Terms, about: &[Term]) -> Term {
        terms.symbol(Symbol::Unpaired, self.side as u32, about)
    }

    pub fn ty(&mut self, terms: &mut Terms, id: TypeId) -> Ty {
        if let Some(known) = self.types[id.index()] {
            return known;
        }
        let ty = match self.module[id] {
            Type::Integer {
                bits: bits @ 1..=64,
            } => Ty::Integer(bits as u8),
            Type::Half => Ty::Float(16),
            Type::Float => Ty::Float(32),
            Type::Double => Ty::Float(64),
            _ => Ty::Other(self.spell(terms, id)),
        };
        self.types[id.index()] = Some(ty);
        ty
    }

    /// A type's structure. Names do not count, nor what a pointer points to.
    fn spell(&mut self, terms: &mut Terms, id: TypeId) -> Term {
        let module = self.module;
        let (kind, number) = match module[id] {
            Type::Void => ("void", 0),
            Type::Pointer { address_space, .. } => ("pointer", address_space.into()),
            Type::Array { len, .. } => ("array", len),
            Type::Vector { len, .. } => ("vector", len.into()),
            Type::Struct { packed, .. } => ("struct", packed.into()),
            _ => return self.unpaired(terms, &[]),
        };
        let mut parts = vec![
            terms.text(kind.as_bytes()),
            terms.constant(Ty::Integer(64), number),
        ];
        if module[id].pointee().is_none() {
            for member in module[id].subtypes() {
                let ty = self.ty(terms, member);
                parts.push(terms.undefined(ty));
            }
        }
        terms.symbol(Symbol::Type, 0, &parts)
    }

    /// A constant that holds no address.
    pub fn constant(&mut self, terms: &mut Terms, id: ConstantId) -> Attempt<Term> {
        if let Some(known) = self.constants[id.index()] {
            return Ok(known);
        }
        let module = self.module;
        let (constant, value) = (module[id], Value::Constant(id));
        let ty = self.ty(terms, constant.ty);
        let bits = module.integer(value).or_else(|| module.float_bits(value));
        let term = match (constant.kind, bits) {
            (_, Some(bits)) if ty.mask() != 0 => terms.constant(ty, bits),
            (ConstantKind::Undef, _) => terms.undefined(ty),
            (ConstantKind::Null, _) => terms.node(Operator::Zeros, ty, &[]),
            (ConstantKind::Data(elements), _) => {
                let element = module[constant.ty].element(0).ok_or(super::MALFORMED)?;
                let element = self.ty(terms, element);
                let elements = module[elements].iter();
                let members: Vec<_> = elements
                    .map(|&bits| terms.constant(element, bits))
                    .collect();
                self.aggregate(terms, constant.ty, &members)
            }
            (ConstantKind::Aggregate(members), _) => {
                let members = module[members].iter().map(|&member| match member {
                    Value::Constant(member) => self.constant(terms, member),
                    _ => Err(Obstacle("a constant holds an address")),
                });
                let members = members.collect::<Attempt<Vec<_>>>()?;
                self.aggregate(terms, constant.ty, &members)
            }
            _ => return Err(Obstacle("a constant is an expression")),
        };
        self.constants[id.index()] = Some(term);
        Ok(term)
    }

    fn aggregate(&mut self, terms: &mut Terms, id: TypeId, members: &[Term]) -> Term {
        let operator = match self.module[id] {
            Type::Array { element, .. } => {
                u32::try_from(self.layout.size_of(element)).map_or(Operator::Tuple, Operator::Array)
            }
            _ => Operator::Tuple,
        };
        let ty = self.ty(terms, id);
        terms.node(operator, ty, members)
    }

    /// What a variable of a type holds before anything is written to it.
    pub fn contents(
        &mut self,
        terms: &mut Terms,
        ty: TypeId,
        first: Option<Value>,
    ) -> Attempt<Term> {
        let size = u32::try_from(self.layout.size_of(ty)).map_err(|_| super::MALFORMED)?;
        let initialiser = match first {
            Some(value @ Value::Constant(id)) if !self.module.is_undef(value) => {
                self.constant(terms, id)?
            }
            Some(Value::Global(_)) => return Err(Obstacle("a constant holds an address")),
            _ => Term::NOTHING,
        };
        Ok(terms.symbol(Symbol::Contents, size, &[initialiser]))
    }

    /// A function, a constant table, or a variable that others than one invocation can reach.
    pub fn global(&mut self, terms: &mut Terms, id: GlobalId) -> Attempt<Term> {
        if let Some(&known) = self.variables.get(&id) {
            return Ok(known);
        }
        let global = &self.module[id];
        let term = match global.variable() {
            Some(variable) => {
                let contents = self.contents(terms, global.value_type, variable.initializer)?;
                if variable.is_constant && variable.initializer.is_some() {
                    terms.symbol(Symbol::Table, 0, &[contents])
                } else {
                    let space = self.module[global.ty].address_space().unwrap_or(0);
                    let name = self.variable_name(terms, id);
                    terms.symbol(Symbol::Variable, space, &[name, contents])
                }
            }
            // Entry points are paired by their roles, which a name need not follow.
            None if global.function().is_none() || self.program.entry_of(id).is_some() => {
                return Err(Obstacle("the code names an alias or an entry point"));
            }
            None => {
                let name = terms.text(self.module.name(id));
                terms.symbol(Symbol::Function, 0, &[name])
            }
        };
        self.variables.insert(id, term);
        Ok(term)
    }

    /// Any one-to-one naming is sound where no linker looks. Those that were renamed go by the
    /// order of their first use.
    fn variable_name(&mut self, terms: &mut Terms, id: GlobalId) -> Term {
        let name = self.module.name(id);
        let stage = self.comparison.subjects[self.side].reflection.stage;
        let is_linked = stage == Some(ShaderKind::LIBRARY) && !self.module[id].linkage.is_local();
        if !name.is_empty() && (is_linked || self.other_names.remove(name)) {
            return terms.text(name);
        }
        self.renamed_count += 1;
        terms.word(self.renamed_count)
    }
}
