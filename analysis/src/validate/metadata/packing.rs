//! Which elements may share a register, and in what order.

use dxil_container::InterpolationMode;
use dxil_shader::semantics::Interpretation;

use super::element::Element;
use super::entry::{Entry, fail};

const REGISTERS: usize = 32;

/// An array goes on from a register to the one before it, or to the one after it.
const CONTINUES_UP: u8 = 1;
const CONTINUES_DOWN: u8 = 2;

/// The order of the elements within a register.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    Ordinary,
    System,
    Generated,
}

#[derive(Clone, Copy, Default)]
struct Register {
    /// What holds each column.
    columns: [Option<Rank>; 4],
    /// The ways in which arrays go on from here.
    arrays: u8,
    /// Whether it holds a system value, so that no array may go on from here in a further way.
    has_fixed_arrays: bool,
    interpolation: InterpolationMode,
    /// The bits in a component, if they are 16 or 32.
    width: Option<u32>,
}

impl Register {
    fn is_interpolated_otherwise(&self, mode: InterpolationMode) -> bool {
        self.interpolation != InterpolationMode::UNDEFINED && self.interpolation != mode
    }
}

/// The registers of one stream of a signature.
#[derive(Clone, Copy, Default)]
pub(super) struct Registers([Register; REGISTERS]);

impl Registers {
    /// Gives an element the place that it states, unless that breaks a rule.
    pub fn place(&mut self, entry: &Entry, element: &Element) {
        let (Ok(column @ 0..=4), count) = (
            usize::try_from(element.start_column),
            usize::from(element.columns),
        ) else {
            return;
        };
        let from_first = usize::try_from(element.start_row)
            .ok()
            .and_then(|row| self.0.get_mut(row..));
        let Some(registers) = from_first.and_then(|it| it.get_mut(..element.rows as usize)) else {
            return fail!(
                entry,
                META_SIGNATURE_OUT_OF_RANGE,
                "{element} has {} rows from register {}, and there are {REGISTERS} registers",
                element.rows,
                element.start_row
            );
        };
        // An element that leaves its register has been reported by itself.
        if column + count > 4 {
            return;
        }
        let claim = Claim::new(entry, element, column..column + count);
        let fits = |(row, register)| claim.fits(row, register);
        if (0..).zip(&*registers).all(fits) {
            (0..)
                .zip(registers)
                .for_each(|(row, register)| claim.take(row, register));
        }
    }

    /// Whether there is room for a view ID. DXC gives it no width, so it can share a register only
    /// with 64-bit values.
    pub fn have_room_for_view_id(&self) -> bool {
        self.0.iter().any(|register| {
            register.arrays == 0
                && register.width.is_none()
                && register.columns[3].is_none()
                && !register.is_interpolated_otherwise(InterpolationMode::CONSTANT)
        })
    }
}

/// What an element asks of each of its registers.
struct Claim<'a> {
    entry: &'a Entry<'a>,
    element: &'a Element<'a>,
    columns: std::ops::Range<usize>,
    rank: Rank,
    width: Option<u32>,
}

impl<'a> Claim<'a> {
    fn new(
        entry: &'a Entry<'a>,
        element: &'a Element<'a>,
        columns: std::ops::Range<usize>,
    ) -> Self {
        let rank = match element.interpretation {
            Interpretation::Arbitrary => Rank::Ordinary,
            Interpretation::Generated => Rank::Generated,
            _ => Rank::System,
        };
        let width = match element.component_type.bits() {
            Some(16) if entry.cx.has_native_16_bit => Some(16),
            Some(1 | 16 | 32) => Some(32),
            _ => None,
        };
        Self {
            entry,
            element,
            columns,
            rank,
            width,
        }
    }

    fn arrays(&self, row: u32) -> u8 {
        let up = if row > 0 { CONTINUES_UP } else { 0 };
        up | if row + 1 < self.element.rows {
            CONTINUES_DOWN
        } else {
            0
        }
    }

    fn is_single_system_value(&self) -> bool {
        matches!(
            self.element.interpretation,
            Interpretation::SystemValue | Interpretation::Generated
        )
    }

    fn is_factor(&self) -> bool {
        self.element.interpretation == Interpretation::TessFactor
    }

    /// Whether one of its rows may go into its register. If not, it reports why.
    fn fits(&self, row: u32, register: &Register) -> bool {
        let (entry, element, arrays) = (self.entry, self.element, self.arrays(row));
        let number = row.wrapping_add_signed(element.start_row);
        let (left, rest) = register.columns.split_at(self.columns.start);
        let (own, right) = rest.split_at(self.columns.len());

        if self.is_single_system_value() && register.arrays != 0
            || register.has_fixed_arrays && arrays & !register.arrays != 0
            || self.is_factor() && register.arrays & !arrays != 0
        {
            fail!(
                entry,
                META_SIGNATURE_INDEX_CONFLICT,
                "{element} is in register {number}, which would then hold a system value and an \
                 array that reaches beyond it"
            );
        } else if register.is_interpolated_otherwise(element.interpolation) {
            fail!(
                entry,
                META_INTERP_MODE_IN_ONE_ROW,
                "{element} has {} interpolation, and what is in register {number} has {}",
                element.interpolation,
                register.interpolation
            );
        } else if let Some(width) = register.width.filter(|&width| Some(width) != self.width) {
            fail!(
                entry,
                META_SIGNATURE_DATA_WIDTH,
                "{element} has components of the type {}, and those in register {number} have \
                 {width} bits",
                element.component_type
            );
        } else if let Some(taken) = own.iter().position(Option::is_some) {
            fail!(
                entry,
                META_SIGNATURE_OVERLAP,
                "{element} takes column {} of register {number}, which an earlier element has",
                left.len() + taken
            );
        } else if left.iter().flatten().any(|&rank| rank > self.rank)
            || right.iter().flatten().any(|&rank| rank < self.rank)
        {
            fail!(
                entry,
                META_SIGNATURE_ILLEGAL_COMPONENT_ORDER,
                "{element} at column {} breaks the order of register {number}: ordinary values, \
                 system values, generated values",
                left.len()
            );
        } else {
            return true;
        }
        false
    }

    fn take(&self, row: u32, register: &mut Register) {
        register.columns[self.columns.clone()].fill(Some(self.rank));
        register.arrays |= self.arrays(row);
        register.has_fixed_arrays |= self.is_single_system_value() || self.is_factor();
        register.interpolation = self.element.interpolation;
        register.width = self.width;
    }
}
