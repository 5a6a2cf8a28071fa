//! Variables, addresses within them, loads and stores.

use super::super::algebra::{Operator, Place, Symbol, Term, Ty};
use super::super::{Attempt, MALFORMED, Obstacle};
use super::{ENTRY, Evaluator, SHARED};
use dxil_bitcode::ir::{CastOp, GlobalId, Op, Type, TypeId, Value};

impl Evaluator<'_, '_> {
    /// Gives a channel to each variable that only this invocation of the function can reach.
    pub(super) fn declare_private_variables(&mut self) -> Attempt<()> {
        let (module, body) = (self.plan.module, self.plan.body);
        for (id, instruction) in body.iter() {
            if let Op::Alloca { .. } = instruction.op {
                let count = module[instruction.operands]
                    .first()
                    .and_then(|&count| module.integer(count));
                if count != Some(1) || body.block_of(id) != ENTRY {
                    return Err(Obstacle("a local variable has no fixed place"));
                }
                let ty = module[instruction.ty].pointee().ok_or(MALFORMED)?;
                self.declare_private(Value::Instruction(id), ty, None)?;
            }
        }

        // A static variable starts afresh with each shader, but outlives any other function.
        let is_entry = self
            .vocabulary
            .program
            .entry_of(self.plan.function)
            .is_some();
        if is_entry && !self.plan.calls_out && !self.vocabulary.has_constructors {
            self.terms.spend(module.globals.len() / 8);
            for (id, global, variable) in module.variables() {
                let is_static =
                    global.linkage.is_local() && module[global.ty].address_space() == Some(0);
                if is_static && !variable.is_constant {
                    self.declare_private(
                        Value::Global(id),
                        global.value_type,
                        variable.initializer,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn declare_private(
        &mut self,
        variable: Value,
        ty: TypeId,
        first: Option<Value>,
    ) -> Attempt<()> {
        let contents = self.vocabulary.contents(self.terms, ty, first)?;
        let channel = self.add_channel(contents);
        self.private.insert(variable, channel);
        Ok(())
    }

    pub(super) fn address_of_private(&mut self, variable: Value) -> Option<Term> {
        let channel = *self.private.get(&variable)?;
        let object = self.terms.symbol(Symbol::Local, channel as u32, &[]);
        Some(self.start_of(object))
    }

    pub(super) fn address_of_global(&mut self, id: GlobalId) -> Attempt<Term> {
        if let Some(address) = self.address_of_private(Value::Global(id)) {
            return Ok(address);
        }
        let object = self.vocabulary.global(self.terms, id)?;
        Ok(self.start_of(object))
    }

    fn start_of(&mut self, object: Term) -> Term {
        let zero = self.terms.word(0);
        self.terms
            .node(Operator::Pointer, Ty::None, &[object, zero])
    }

    /// A pointer of unknown origin is its own object.
    pub(super) fn object_and_offset(&mut self, pointer: Term) -> (Term, Term) {
        match self.terms.parts(pointer, Operator::Pointer) {
            Some([object, offset]) => (object, offset),
            None => (pointer, self.terms.word(0)),
        }
    }

    /// The channel of the private variable that a term points into.
    pub(super) fn private_channel(&self, term: Term) -> Option<usize> {
        let [object, _] = self.terms.parts(term, Operator::Pointer)?;
        match self.terms.operator(object) {
            Operator::Symbol(Symbol::Local, channel) => Some(channel as usize),
            _ => None,
        }
    }

    pub(super) fn is_pointer(&self, value: Value) -> bool {
        let module = self.plan.module;
        module[module.type_of(value, self.plan.body)]
            .pointee()
            .is_some()
    }

    pub(super) fn element_address(&mut self, base: Value, indices: &[Value]) -> Attempt<Term> {
        let module = self.plan.module;
        let pointer = self.value_or_address(base)?;
        let (object, mut offset) = self.object_and_offset(pointer);
        let mut ty = module.type_of(base, self.plan.body);
        for (position, &index) in indices.iter().enumerate() {
            let distance = if let Type::Struct { members, .. } = &module[ty] {
                let member = module.integer(index).ok_or(MALFORMED)? as usize;
                self.terms.spend(members.len() / 8);
                let distance = self.vocabulary.layout.member_offset(ty, member);
                ty = *members.get(member).ok_or(MALFORMED)?;
                self.terms.word(distance.ok_or(MALFORMED)?)
            } else {
                let element = match position {
                    0 => module[ty].pointee(),
                    _ => module[ty].element(0),
                };
                ty = element.ok_or(MALFORMED)?;
                let index = self.index(index)?;
                self.terms.scale(index, self.vocabulary.layout.size_of(ty))
            };
            offset = self.terms.add(offset, distance);
        }
        Ok(self
            .terms
            .node(Operator::Pointer, Ty::None, &[object, offset]))
    }

    fn index(&mut self, index: Value) -> Attempt<Term> {
        let index = self.value(index)?;
        match self.terms.ty(index) {
            Ty::WORD => Ok(index),
            Ty::Integer(..32) => Ok(self.terms.cast(CastOp::SEXT, Ty::WORD, index)),
            Ty::Integer(_) => Ok(self.terms.cast(CastOp::TRUNC, Ty::WORD, index)),
            _ => Err(MALFORMED),
        }
    }

    /// The channel and the place of an access to a value of some type.
    fn locate(&mut self, pointer: Value, ty: TypeId) -> Attempt<(usize, Place)> {
        let pointer = self.value_or_address(pointer)?;
        let (object, offset) = self.object_and_offset(pointer);
        let channel = self.private_channel(pointer);
        let size = u32::try_from(self.vocabulary.layout.store_size_of(ty));
        let place = Place {
            object: channel.map_or(object, |_| Term::NOTHING),
            element: Term::NOTHING,
            offset,
            size: size.map_err(|_| MALFORMED)?,
        };
        Ok((channel.unwrap_or(SHARED), place))
    }

    pub(super) fn load(&mut self, pointer: Value, ty: TypeId) -> Attempt<Term> {
        let (channel, mut place) = self.locate(pointer, ty)?;
        let table = Operator::Symbol(Symbol::Table, 0);
        let memory = match self.terms.parts(place.object, table) {
            Some([contents]) => {
                place.object = Term::NOTHING;
                contents
            }
            None => self.state[channel],
        };
        let ty = self.vocabulary.ty(self.terms, ty);
        Ok(self.terms.read(memory, place, ty))
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) -> Attempt<Term> {
        let (channel, place) =
            self.locate(pointer, self.plan.module.type_of(value, self.plan.body))?;
        let value = self.value(value)?;
        self.state[channel] = self.terms.write(self.state[channel], place, value);
        Ok(self.state[channel])
    }
}
