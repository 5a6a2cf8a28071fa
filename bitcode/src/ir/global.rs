//! Global variables, functions and aliases.

use super::{Alignment, AttributesId, Body, Text, TypeId, Value};
use dxil_base::open_enum;

open_enum! {
    /// How a global links, by its bitcode number. See [`Linkage::current`] for the other numbers.
    pub struct Linkage(u32) {
        EXTERNAL = 0 => "external",
        APPENDING = 2 => "appending",
        INTERNAL = 3 => "internal",
        EXTERN_WEAK = 7 => "extern_weak",
        COMMON = 8 => "common",
        PRIVATE = 9 => "private",
        AVAILABLE_EXTERNALLY = 12 => "available_externally",
        WEAK = 16 => "weak",
        WEAK_ODR = 17 => "weak_odr",
        LINK_ONCE = 18 => "linkonce",
        LINK_ONCE_ODR = 19 => "linkonce_odr",
    }
}

impl Linkage {
    /// The named linkage that LLVM 3.7 takes this number for.
    pub fn current(self) -> Self {
        match self.0 {
            1 => Self::WEAK,
            4 => Self::LINK_ONCE,
            10 => Self::WEAK_ODR,
            11 => Self::LINK_ONCE_ODR,
            13 | 14 => Self::PRIVATE,
            _ if self.name().is_some() => self,
            _ => Self::EXTERNAL,
        }
    }

    /// Whether the global is invisible outside its module.
    pub fn is_local(self) -> bool {
        matches!(self.current(), Self::INTERNAL | Self::PRIVATE)
    }
}

/// A global variable, function or alias.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Global {
    /// The name.
    pub name: Text,
    /// The type of the global as an operand: a pointer to `value_type`.
    pub ty: TypeId,
    /// The type of a variable's contents, or of a function.
    pub value_type: TypeId,
    /// The linkage.
    pub linkage: Linkage,
    /// 0 default, 1 hidden, 2 protected.
    pub visibility: u32,
    /// 0 default, 1 `dllimport`, 2 `dllexport`.
    pub dll_storage: u32,
    /// 0 not thread-local, 1 general dynamic, 2 local dynamic, 3 initial exec, 4 local exec.
    pub thread_local: u32,
    /// Whether only the contents matter, and not the address.
    pub unnamed_addr: bool,
    /// The alignment.
    pub alignment: Alignment,
    /// An index into the module's `sections`.
    pub section: Option<usize>,
    /// An index into the module's `comdats`.
    pub comdat: Option<usize>,
    /// What only one kind of global has.
    pub kind: GlobalKind,
}

/// What only one kind of global has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GlobalKind {
    /// A variable.
    Variable(Variable),
    /// A function.
    Function(Function),
    /// Another name for a global or constant expression.
    Alias(Value),
}

/// A global variable.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Variable {
    /// Whether it is `constant` rather than `global`.
    pub is_constant: bool,
    /// Its first contents.
    pub initializer: Option<Value>,
    /// Whether something outside the module may change it before the module runs.
    pub externally_initialized: bool,
}

/// A function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Function {
    /// LLVM's number for the calling convention; 0 is C's.
    pub calling_convention: u32,
    /// The attributes.
    pub attributes: Option<AttributesId>,
    /// An index into the module's `collectors`.
    pub collector: Option<usize>,
    /// Prologue data.
    pub prologue: Option<Value>,
    /// Prefix data.
    pub prefix: Option<Value>,
    /// The personality function.
    pub personality: Option<Value>,
    /// Whether the file holds a body for it.
    pub is_definition: bool,
    /// The body of a definition, unless bodies were skipped.
    pub body: Option<Box<Body>>,
}

impl Global {
    /// The function that this is.
    #[inline]
    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function that this is, to change.
    pub fn function_mut(&mut self) -> Option<&mut Function> {
        match &mut self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The variable that this is.
    #[inline]
    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The variable that this is, to change.
    pub fn variable_mut(&mut self) -> Option<&mut Variable> {
        match &mut self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The constants and globals that its definition names, outside any body.
    pub(crate) fn constants(&self) -> impl Iterator<Item = Value> {
        let named = match &self.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Alias(aliasee) => [Some(*aliasee), None, None],
            GlobalKind::Function(own) => [own.prefix, own.prologue, own.personality],
        };
        named.into_iter().flatten()
    }

    /// The body of the function that this is.
    #[inline]
    pub fn body(&self) -> Option<&Body> {
        self.function()?.body.as_deref()
    }

    /// The body of the function that this is, to change.
    pub fn body_mut(&mut self) -> Option<&mut Body> {
        self.function_mut()?.body.as_deref_mut()
    }
}

/// A group of globals that a linker keeps or drops together.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Comdat {
    /// The name.
    pub name: Text,
    /// 1 any, 2 exact match, 3 largest, 4 no duplicates, 5 same size.
    pub selection: u32,
}
