//! Conditions and choices, as one kind of ordered decision diagram.
//!
//! A `select`, a phi, and the state of memory where paths meet are all diagrams whose leaves are
//! terms; a boolean is one whose leaves are `true` and `false`. Diagrams are canonical, so it does
//! not matter how the branches were nested, threaded or flattened. The latest condition is at the
//! root, which makes the usual step, one more condition, take constant time.

use super::{Operator, Term, Terms, Ty, compare::Interval};
use dxil_base::limits::PROOF_DEPTH;
use rustc_hash::FxHashMap;

/// The most decisions among constants that an operation is carried into.
const SMALL_CHOICE: usize = 8;

type Mapping<'a> = dyn FnMut(&mut Terms, Term) -> Term + 'a;

#[derive(Default)]
pub(super) struct Memo {
    chosen: FxHashMap<[Term; 3], Term>,
    assumed: FxHashMap<[Term; 2], Term>,
    last: FxHashMap<[Term; 2], Term>,
    depth: usize,
}

impl Terms {
    pub fn not(&mut self, condition: Term) -> Term {
        self.choose(condition, Term::FALSE, Term::TRUE)
    }

    pub fn both(&mut self, first: Term, second: Term) -> Term {
        self.choose(first, second, Term::FALSE)
    }

    pub fn either(&mut self, first: Term, second: Term) -> Term {
        self.choose(first, Term::TRUE, second)
    }

    pub fn choose(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        if condition == Term::TRUE || yes == no {
            return yes;
        } else if condition == Term::FALSE {
            return no;
        } else if (yes, no) == (Term::TRUE, Term::FALSE) {
            return condition;
        }
        let key = [condition, yes, no];
        if let Some(&known) = self.choices.chosen.get(&key) {
            return known;
        }
        let Some(root) = self.root(condition).max(self.root(yes)).max(self.root(no)) else {
            return self.give_up();
        };
        let chosen = self.deeper(|terms| {
            let [yes, no] = [true, false].map(|outcome| {
                let [condition, yes, no] = key.map(|term| terms.branch(term, root, outcome));
                terms.choose(condition, yes, no)
            });
            terms.decision(root, yes, no)
        });
        self.choices.chosen.insert(key, chosen);
        chosen
    }

    /// A term that equals `term` wherever `condition` holds, and that is the same for all such
    /// diagrams: Coudert and Madre's generalised cofactor.
    pub fn assuming(&mut self, term: Term, condition: Term) -> Term {
        let (Some(own), Some(other)) = (self.root(term), self.root(condition)) else {
            return term;
        };
        if term == condition {
            return Term::TRUE;
        }
        let key = [term, condition];
        if let Some(&known) = self.choices.assumed.get(&key) {
            return known;
        }
        let root = own.max(other);
        let [yes, no] = [true, false].map(|outcome| key.map(|it| self.branch(it, root, outcome)));
        let assumed = self.deeper(|terms| match (yes, no) {
            ([_, Term::FALSE], [term, condition]) | ([term, condition], [_, Term::FALSE]) => {
                terms.assuming(term, condition)
            }
            _ => {
                let [yes, no] = [yes, no].map(|[term, condition]| terms.assuming(term, condition));
                terms.decision(root, yes, no)
            }
        });
        self.choices.assumed.insert(key, assumed);
        assumed
    }

    /// What a term of a loop's body is in the last iteration.
    pub fn last(&mut self, the_loop: Term, depth: u8, term: Term) -> Term {
        if !self.varies_in_loop(term, depth) {
            return term;
        }
        let Some(parts) = self.parts::<3>(term, Operator::Choice) else {
            return self.opaque(Operator::Last(depth), self.ty(term), &[the_loop, term]);
        };
        if let Some(&known) = self.choices.last.get(&[the_loop, term]) {
            return known;
        }
        let last = self.deeper(|terms| {
            let [condition, yes, no] = parts.map(|part| terms.last(the_loop, depth, part));
            let condition = terms.as_decision(condition);
            terms.choose(condition, yes, no)
        });
        self.choices.last.insert([the_loop, term], last);
        last
    }

    /// Applies a function to each leaf of a boolean, or of a small choice among constants.
    pub(super) fn map_constants(&mut self, term: Term, function: &mut Mapping<'_>) -> Option<Term> {
        self.root(term)?;
        if self.ty(term) == Ty::BOOL {
            let [yes, no] = [Term::TRUE, Term::FALSE].map(|leaf| function(self, leaf));
            return Some(self.choose(term, yes, no));
        }
        let mut decisions_left = SMALL_CHOICE;
        self.has_constant_leaves(term, &mut decisions_left)
            .then(|| self.map_leaves(term, function))
    }

    fn has_constant_leaves(&self, term: Term, decisions_left: &mut usize) -> bool {
        match self.parts(term, Operator::Choice) {
            None => self.bits(term).is_some(),
            Some(_) if *decisions_left == 0 => false,
            Some([_, yes, no]) => {
                *decisions_left -= 1;
                self.has_constant_leaves(yes, decisions_left)
                    && self.has_constant_leaves(no, decisions_left)
            }
        }
    }

    /// Applies a function to each leaf of a diagram.
    pub fn map_leaves(&mut self, term: Term, function: &mut Mapping<'_>) -> Term {
        self.map_new_leaves(term, function, &mut FxHashMap::default())
    }

    fn map_new_leaves(
        &mut self,
        term: Term,
        function: &mut Mapping<'_>,
        done: &mut FxHashMap<Term, Term>,
    ) -> Term {
        let Some([condition, yes, no]) = self.parts(term, Operator::Choice) else {
            return function(self, term);
        };
        if let Some(&known) = done.get(&term) {
            return known;
        }
        let mapped = self.deeper(|terms| {
            let [yes, no] = [yes, no].map(|arm| terms.map_new_leaves(arm, function, done));
            let condition = terms.as_decision(condition);
            terms.choose(condition, yes, no)
        });
        done.insert(term, mapped);
        mapped
    }

    /// A diagram's own condition is a bare term, and not yet a diagram.
    fn as_decision(&mut self, condition: Term) -> Term {
        match self.operator(condition) {
            Operator::Choice | Operator::Constant(_) => condition,
            _ => self.decision(condition, Term::TRUE, Term::FALSE),
        }
    }

    fn root(&self, term: Term) -> Option<Term> {
        self.parts::<3>(term, Operator::Choice)
            .map(|parts| parts[0])
    }

    fn branch(&self, term: Term, condition: Term, outcome: bool) -> Term {
        match self.parts(term, Operator::Choice) {
            Some([root, yes, _]) if root == condition && outcome => yes,
            Some([root, _, no]) if root == condition => no,
            _ => term,
        }
    }

    fn decision(&mut self, condition: Term, mut yes: Term, mut no: Term) -> Term {
        if let Some(holds) = self.interval(condition) {
            let fails = holds.complement();
            (yes, no) = (self.within(yes, holds), self.within(no, fails));
            if self.within(no, holds) == yes {
                return no;
            } else if self.within(yes, fails) == no {
                return yes;
            }
        }
        if yes == no {
            return no;
        }
        self.node(Operator::Choice, self.ty(yes), &[condition, yes, no])
    }

    /// A diagram without its first decisions, as far as knowing an interval settles them.
    fn within(&mut self, mut term: Term, known: Interval) -> Term {
        while let Some([condition, yes, no]) = self.parts(term, Operator::Choice)
            && let Some(outcome) = self
                .interval(condition)
                .and_then(|other| known.settles(other))
        {
            self.spend(1);
            term = if outcome { yes } else { no };
        }
        term
    }

    /// Recurses, unless that would be too deep or too long.
    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Term) -> Term {
        self.spend(2);
        if self.choices.depth == PROOF_DEPTH.max || self.is_exhausted() {
            return self.give_up();
        }
        self.choices.depth += 1;
        let term = work(self);
        self.choices.depth -= 1;
        term
    }

    fn give_up(&mut self) -> Term {
        self.spend(usize::MAX);
        Term::FALSE
    }
}
