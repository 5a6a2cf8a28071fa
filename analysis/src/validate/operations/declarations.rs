//! Functions without a body: which may be declared, and how they may be used.

use dxil_base::text::printable;
use dxil_bitcode::ir::{GlobalId, GlobalKind, Op, Value};

use crate::validate::{Context, Place, Rule, site::Site};

/// Which declarations are used.
pub(super) struct Uses<'a> {
    cx: &'a Context<'a>,
    /// By global: whether it is a declaration that these rules cover and that nothing uses yet.
    unused: Vec<bool>,
    covered: Vec<bool>,
}

impl<'a> Uses<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let module = cx.module;
        let mut covered = vec![false; module.globals.len()];
        for (id, _, function) in module.functions() {
            let name = module.name(id);
            // dxv moves the debug information of bare bitcode to ILDB before it validates.
            let is_stripped = cx.is_bare && name.starts_with(b"llvm.dbg.");
            if function.is_definition
                || is_stripped
                || cx.is_lifetime_marker(id) && cx.dxil_version.at_least(1, 6)
            {
                continue;
            }
            if cx.is_operation(id) || cx.is_library {
                covered[id.index()] = true;
            } else {
                report!(
                    cx,
                    Rule::DECL_DXIL_FN_EXTERN,
                    id,
                    "{} has no body and is no DXIL operation",
                    printable(name)
                );
            }
        }

        let mut uses = Self {
            cx,
            unused: covered.clone(),
            covered,
        };
        let in_constants = module
            .constants
            .iter()
            .flat_map(|it| &module[it.kind.operands()]);
        let in_globals = module.globals.iter().flat_map(|global| match &global.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Alias(target) => [Some(*target), None, None],
            GlobalKind::Function(it) => [it.prefix, it.prologue, it.personality],
            _ => [None; 3],
        });
        for value in in_constants.copied().chain(in_globals.flatten()) {
            if let Value::Global(id) = value {
                uses.note_address(id, id.into());
            }
        }
        uses
    }

    #[inline]
    pub fn note(&mut self, global: GlobalId, site: &Site) {
        match site.instruction.op {
            Op::Call { .. } => self.unused[global.index()] = false,
            _ => self.note_address(global, site.into()),
        }
    }

    fn note_address(&mut self, global: GlobalId, place: Place) {
        if self.covered[global.index()] {
            self.unused[global.index()] = false;
            report!(
                self.cx,
                Rule::DECL_FN_IS_CALLED,
                place,
                "{} is used as a value, and may only be called",
                printable(self.cx.module.name(global))
            );
        }
    }

    pub fn finish(self) {
        let cx = self.cx;
        for (id, _) in cx
            .module
            .iter_globals()
            .filter(|(id, _)| self.unused[id.index()])
        {
            report!(
                cx,
                Rule::DECL_USED_EXTERNAL_FUNCTION,
                id,
                "{} is declared and never called",
                printable(cx.module.name(id))
            );
        }
    }
}
