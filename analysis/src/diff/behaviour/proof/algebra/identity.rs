//! Proves that two sums, products or quotients are the same rational function.
//!
//! Both are written out together, always in the latest term that is left, until every monomial has
//! the same coefficient on both sides. What they share cancels before its turn comes, so the work
//! depends on how they differ and not on their size.

use super::{
    Operator, Term, Terms, Ty,
    coefficient::{Coefficient, Rounded, Wrapping},
};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Monomials written for one identity.
const MOST_MONOMIALS: usize = 20_000;
const MOST_FACTORS: usize = 32;
const HIGHEST_EXPONENT: i32 = 64;

/// Terms with their exponents, the latest term first.
type Monomial = SmallVec<[(Term, i32); 4]>;

/// A monomial's coefficient on each side.
type Sides<C> = [C; 2];

type Equation<C> = BTreeMap<Monomial, Sides<C>>;

impl Terms {
    pub(super) fn are_identical(&mut self, left: Term, right: Term) -> bool {
        let mut prover = Prover {
            terms: self,
            ty: self.ty(left),
            monomials: 0,
        };
        let proof = match prover.ty {
            Ty::Float(_) => prover.prove::<Rounded>(left, right),
            _ => prover.prove::<Wrapping>(left, right),
        };
        self.spend(2 * prover.monomials);
        proof.is_some()
    }
}

/// Its functions give `None` when the proof fails.
struct Prover<'a> {
    terms: &'a Terms,
    ty: Ty,
    monomials: usize,
}

impl Prover<'_> {
    fn prove<C: Coefficient>(&mut self, left: Term, right: Term) -> Option<()> {
        let mut equation = Equation::new();
        let one = Monomial::new;
        self.add(&mut equation, one(), [C::ONE, C::ZERO], &[(left, 1)])?;
        self.add(&mut equation, one(), [C::ZERO, C::ONE], &[(right, 1)])?;
        let mut open = vec![equation];
        while let Some(mut equation) = open.pop() {
            while !equation.is_empty() {
                self.remove_latest_term(&mut equation, &mut open)?;
            }
        }
        Some(())
    }

    /// Takes out the monomials with the greatest power of the latest term, and deals with them.
    fn remove_latest_term<C: Coefficient>(
        &mut self,
        equation: &mut Equation<C>,
        open: &mut Vec<Equation<C>>,
    ) -> Option<()> {
        let latest = equation.last_key_value()?.0.first().copied();
        let mut cofactor = Vec::new();
        while let Some(entry) = equation.last_entry()
            && entry.key().first().copied() == latest
        {
            let (monomial, [left, right]) = entry.remove_entry();
            if !left.equals(right, self.ty) {
                cofactor.push((Monomial::from_slice(monomial.get(1..)?), [left, right]));
            }
        }
        if cofactor.is_empty() {
            return Some(());
        }
        let (term, exponent) = latest?;
        self.count(cofactor.len())?;
        let samples = cofactor
            .iter()
            .map(|(rest, sides)| self.sample(rest, *sides));
        if C::seem_to_cancel(samples, self.ty) {
            // Nothing times the term is nothing, whatever the term is.
            open.push(cofactor.into_iter().collect());
            return Some(());
        }

        let (operator, [a, b]) = self.terms.definition(term)?;
        if exponent < 0 && matches!(operator, Operator::Add | Operator::Subtract) {
            // A sum cannot be written out below the line, so everything is multiplied by it.
            for (monomial, sides) in std::mem::take(equation) {
                self.add(equation, monomial, sides, &[(term, -exponent)])?;
            }
            return (cofactor.into_iter())
                .try_for_each(|(rest, sides)| self.add(equation, rest, sides, &[]));
        }
        for (rest, sides) in cofactor {
            match operator {
                Operator::Multiply => {
                    self.add(equation, rest, sides, &[(a, exponent), (b, exponent)])?
                }
                Operator::Divide => {
                    self.add(equation, rest, sides, &[(a, exponent), (b, -exponent)])?
                }
                _ => {
                    let others = (term, exponent - 1);
                    self.add(equation, rest.clone(), sides, &[others, (a, 1)])?;
                    let is_negated = operator == Operator::Subtract;
                    let sides = sides.map(|it| if is_negated { it.negated() } else { it });
                    self.add(equation, rest, sides, &[others, (b, 1)])?;
                }
            }
        }
        Some(())
    }

    /// Adds the product of a monomial, its coefficients and some more factors.
    fn add<C: Coefficient>(
        &mut self,
        equation: &mut Equation<C>,
        mut monomial: Monomial,
        mut sides: Sides<C>,
        factors: &[(Term, i32)],
    ) -> Option<()> {
        self.count(1)?;
        for &(term, exponent) in factors.iter().filter(|factor| factor.1 != 0) {
            if let Some(constant) = C::of_constant(self.terms, term) {
                let power = constant.power(exponent, self.ty)?;
                sides = sides.map(|side| side.times(power, self.ty));
            } else {
                multiply(&mut monomial, term, exponent)?;
            }
        }
        let [left, right] = equation.entry(monomial).or_insert([C::ZERO; 2]);
        *left = left.plus(sides[0], self.ty);
        *right = right.plus(sides[1], self.ty);
        Some(())
    }

    fn sample<C: Coefficient>(&self, monomial: &Monomial, sides: Sides<C>) -> Sides<C> {
        let product = monomial.iter().fold(C::ONE, |product, &(term, exponent)| {
            let power = C::of_sample(self.terms.sample(term)[0]).power(exponent, self.ty);
            product.times(power.unwrap_or(C::ONE), self.ty)
        });
        sides.map(|side| side.times(product, self.ty))
    }

    fn count(&mut self, monomials: usize) -> Option<()> {
        self.monomials += monomials;
        (self.monomials <= MOST_MONOMIALS).then_some(())
    }
}

fn multiply(monomial: &mut Monomial, term: Term, exponent: i32) -> Option<()> {
    let position = monomial.partition_point(|factor| factor.0 > term);
    if monomial.get(position).is_none_or(|factor| factor.0 != term) {
        monomial.insert(position, (term, 0));
    }
    monomial[position].1 += exponent;
    let exponent = monomial[position].1;
    if exponent == 0 {
        monomial.remove(position);
    }
    (exponent.abs() <= HIGHEST_EXPONENT && monomial.len() <= MOST_FACTORS).then_some(())
}
