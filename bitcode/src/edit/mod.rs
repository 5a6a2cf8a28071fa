//! Changing a module: adding and removing globals, and editing a function's body.
//!
//! Adding to a [`Module`] leaves every id as it was. A [`BodyEditor`] keeps the ids of
//! instructions and blocks too, until [`finish`](BodyEditor::finish) renumbers them once.
//!
//! ```
//! use dxil_bitcode::ir::{BinaryOp, Value};
//! use dxil_bitcode::{Layout, Module};
//!
//! let mut module = Module::parse_text(b"define i32 @f(i32 %n) {\n  ret i32 %n\n}\n")?;
//! let function = module.find_global("f").unwrap();
//! let one = module.add_integer(32, 1);
//!
//! // Return 2 * n + 1 in place of n.
//! let mut body = module.edit_body(function)?;
//! let (n, end) = (Value::Argument(0), body.instructions().next().unwrap());
//! let mut cursor = body.before(end);
//! let twice = cursor.binary(BinaryOp::SHL, n, one);
//! let odd = cursor.binary(BinaryOp::ADD, twice, one);
//! body.set_operand(end, 0, odd);
//! let moved = body.finish()?;
//!
//! assert_eq!(moved.instruction(end).unwrap().index(), 2);
//! let written = Module::read(&module.write(&Layout::default())?)?;
//! assert_eq!(written[function].body().unwrap().instructions.len(), 3);
//! # Ok::<(), dxil_bitcode::Error>(())
//! ```

mod body;
mod compact;
mod cursor;
mod finish;
mod globals;
mod strip;

pub use body::BodyEditor;
pub use cursor::Cursor;
pub use finish::Moved;

use crate::ir::{GlobalId, Instruction, InstructionId, Module};

impl Module {
    /// Inserts each new instruction before the existing one that it is paired with, in that one's
    /// block, and returns for each pair, in order, the ids that the two now have.
    ///
    /// New operands name instructions by their old ids. A global without a body is left alone, and
    /// so is a body that the instructions do not fit: [`Module::edit_body`] says why, and can do
    /// much more.
    #[doc(hidden)]
    pub fn insert_instructions(
        &mut self,
        function: GlobalId,
        insertions: &[(InstructionId, Instruction)],
    ) -> Vec<(InstructionId, InstructionId)> {
        let Ok(mut body) = self.edit_body(function) else {
            return Vec::new();
        };
        let insert = |&(before, new)| (before, body.before(before).insert(new));
        let pairs: Vec<_> = insertions.iter().map(insert).collect();
        let Ok(moved) = body.renumber_unchecked() else {
            return Vec::new();
        };
        let places = |(old, new)| moved.instruction(old).zip(moved.instruction(new));
        pairs.into_iter().filter_map(places).collect()
    }
}
