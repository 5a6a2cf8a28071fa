//! Memory, as a chain of writes and effects that ends in what was there at the start.
//!
//! Writes that cannot overlap stand in one order, a write that is overwritten is dropped, and a read
//! looks past the writes that cannot reach it. Nothing passes an effect.

use super::{Operator, Symbol, Term, Terms, Ty};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// The links of a chain that one access looks at.
const WINDOW: usize = 96;

/// Some bytes of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in super::super) struct Place {
    /// A variable, a handle, or a pointer that may point anywhere.
    pub object: Term,
    /// The element or texel of a resource.
    pub element: Term,
    pub offset: Term,
    pub size: u32,
}

struct Write {
    earlier: Term,
    place: Place,
    value: Term,
}

impl Terms {
    pub fn read(&mut self, memory: Term, place: Place, ty: Ty) -> Term {
        let memory = self.as_seen_from(memory, place);
        // A resource drops a write that is out of bounds, so it need not read back.
        if let Some(write) = self.as_write(memory)
            && write.place == place
            && self.ty(write.value) == ty
            && self.is_plain_memory(place.object)
        {
            return write.value;
        }
        self.first_contents(memory, place, ty).unwrap_or_else(|| {
            let operands = [memory, place.object, place.element, place.offset];
            self.opaque(Operator::Read, ty, &operands)
        })
    }

    pub fn write(&mut self, memory: Term, place: Place, value: Term) -> Term {
        // The latest writes that this one could pass, each with whether it should.
        let mut passable = SmallVec::<[(Write, bool); 8]>::new();
        let (mut rest, mut overwrites) = (memory, false);
        while let Some(write) = self.as_write(rest).filter(|_| passable.len() < WINDOW) {
            let earlier = write.earlier;
            if write.place == place {
                (rest, overwrites) = (earlier, true);
                break;
            }
            let Some(order) = self.order_if_apart(place, write.place) else {
                break;
            };
            passable.push((write, order.is_lt()));
            rest = earlier;
        }
        if !overwrites {
            passable.truncate(passable.iter().take_while(|passed| passed.1).count());
            rest = passable.last().map_or(memory, |passed| passed.0.earlier);
        }
        let mut memory = self.link(rest, place, value);
        for (write, _) in passable.iter().rev() {
            memory = self.link(memory, write.place, write.value);
        }
        memory
    }

    /// [`choose`](Self::choose), but that a write on both paths to one place becomes one write.
    pub fn join(&mut self, condition: Term, mut yes: Term, mut no: Term) -> Term {
        let mut common = Vec::new();
        while yes != no
            && let (Some(first), Some(second)) = (self.as_write(yes), self.as_write(no))
            && first.place == second.place
            && self.ty(first.value) == self.ty(second.value)
            && !self.is_exhausted()
        {
            common.push((
                first.place,
                self.choose(condition, first.value, second.value),
            ));
            (yes, no) = (first.earlier, second.earlier);
        }
        let mut joined = self.choose(condition, yes, no);
        for (place, value) in common.into_iter().rev() {
            joined = self.write(joined, place, value);
        }
        joined
    }

    /// Memory after something that nothing may pass.
    pub fn effect(&mut self, what: Term, memory: Term, lanes: Term) -> Term {
        self.node(Operator::Effect, Ty::None, &[what, memory, lanes])
    }

    /// Memory after a pixel is discarded, if the condition holds. To do so again changes nothing.
    pub fn discard(&mut self, memory: Term, condition: Term) -> Term {
        let what = self.symbol(Symbol::Discard, 0, &[]);
        let discarded = self.map_leaves(memory, &mut |terms, leaf| match terms
            .parts(leaf, Operator::Effect)
        {
            Some([latest, _, _]) if latest == what => leaf,
            _ => terms.effect(what, leaf, Term::NOTHING),
        });
        self.choose(condition, discarded, memory)
    }

    /// Memory without the latest writes, as far as they cannot reach a place.
    pub fn as_seen_from(&mut self, memory: Term, place: Place) -> Term {
        self.skip_writes(memory, place, &mut { WINDOW })
    }

    fn skip_writes(&mut self, mut memory: Term, place: Place, links_left: &mut usize) -> Term {
        while *links_left > 0 {
            *links_left -= 1;
            if let Some([_, yes, no]) = self.parts(memory, Operator::Choice) {
                let [yes, no] = [yes, no].map(|arm| self.skip_writes(arm, place, links_left));
                return if yes == no { yes } else { memory };
            }
            match self.as_write(memory) {
                Some(write) if self.order_if_apart(place, write.place).is_some() => {
                    memory = write.earlier
                }
                _ => break,
            }
        }
        memory
    }

    /// An element of the initialiser that a variable still holds.
    fn first_contents(&mut self, memory: Term, place: Place, ty: Ty) -> Option<Term> {
        let offset = self.bits(place.offset)?;
        if self.symbol_of(memory) != Some(Symbol::Contents) {
            return None;
        }
        let memory = *self.operands(memory).first()?;
        match self.operator(memory) {
            Operator::Array(stride) if offset.checked_rem(stride.into())? == 0 => {
                let index = usize::try_from(offset / u64::from(stride)).ok()?;
                (self.operands(memory).get(index).copied()).filter(|&it| self.ty(it) == ty)
            }
            Operator::Zeros if ty.mask() != 0 => Some(self.constant(ty, 0)),
            Operator::Constant(_) if offset == 0 && self.ty(memory) == ty => Some(memory),
            _ => None,
        }
    }

    fn link(&mut self, earlier: Term, place: Place, value: Term) -> Term {
        let operands = [earlier, place.object, place.element, place.offset, value];
        self.node(Operator::Write(place.size), Ty::None, &operands)
    }

    fn as_write(&self, memory: Term) -> Option<Write> {
        let operator @ Operator::Write(size) = self.operator(memory) else {
            return None;
        };
        let [earlier, object, element, offset, value] = self.parts(memory, operator)?;
        let place = Place {
            object,
            element,
            offset,
            size,
        };
        Some(Write {
            earlier,
            place,
            value,
        })
    }

    fn is_plain_memory(&self, object: Term) -> bool {
        object == Term::NOTHING
            || matches!(
                self.symbol_of(object),
                Some(Symbol::Variable | Symbol::Argument)
            )
    }

    /// Which of two places is written first, if they cannot overlap.
    fn order_if_apart(&mut self, first: Place, second: Place) -> Option<Ordering> {
        self.spend(1);
        if first.object != second.object {
            use Symbol::{Argument, Handle, Variable};
            // Two resources may be views of the same memory.
            let symbols = [first, second].map(|place| self.symbol_of(place.object));
            let are_apart = matches!(
                symbols,
                [Some(Variable), Some(Variable | Handle)]
                    | [Some(Handle), Some(Variable | Argument)]
                    | [Some(Argument), Some(Handle)]
            );
            return are_apart.then(|| first.object.cmp(&second.object));
        }
        if first.element != second.element {
            return Some(self.bits(first.element)?.cmp(&self.bits(second.element)?));
        }
        let distance = i64::from(self.distance(first.offset, second.offset)?);
        let are_apart = distance >= i64::from(second.size) || -distance >= i64::from(first.size);
        are_apart.then(|| distance.cmp(&0))
    }
}
