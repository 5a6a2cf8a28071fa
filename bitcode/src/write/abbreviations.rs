//! The abbreviations of a module that is written with no layout to follow.

use crate::bitstream::Field::{Char6, Fixed, Literal, Vbr};
use crate::bitstream::{Abbreviation, Field, Tail};
use crate::codes::{block, constant, function, metadata, symbol, types};
use dxil_base::Result;

/// Those for the frequent records of one kind of block. A record takes the first that holds it.
pub(super) fn for_block(id: u32, in_function: bool) -> Result<Vec<Abbreviation>> {
    let shape = |code: u32, fields: &[Field], element: Option<Field>| {
        let fields = [&[Literal(code.into())], fields].concat();
        Abbreviation::new(&fields, element.map(Tail::Array))
    };
    let (operand, bytes) = (Vbr(6), Some(Fixed(8)));
    let shapes = match id {
        block::TYPE => vec![shape(types::STRUCT_NAME, &[], bytes)],
        block::METADATA if !in_function => vec![
            shape(metadata::STRING, &[], bytes),
            shape(metadata::NAME, &[], bytes),
        ],
        block::CONSTANTS => vec![
            shape(constant::SETTYPE, &[Vbr(6)], None),
            shape(constant::INTEGER, &[Vbr(8)], None),
            shape(constant::FLOAT, &[Fixed(32)], None),
        ],
        block::VALUE_SYMTAB => vec![
            shape(symbol::ENTRY, &[Vbr(8)], Some(Char6)),
            shape(symbol::ENTRY, &[Vbr(8)], bytes),
            shape(symbol::BBENTRY, &[Vbr(8)], Some(Char6)),
        ],
        block::FUNCTION => vec![
            shape(
                function::BINOP,
                &[operand, operand, Fixed(4), Fixed(5)],
                None,
            ),
            shape(function::BINOP, &[operand, operand, Fixed(4)], None),
            shape(function::EXTRACTVAL, &[operand, Fixed(3)], None),
        ],
        _ => Vec::new(),
    };
    shapes.into_iter().collect()
}
