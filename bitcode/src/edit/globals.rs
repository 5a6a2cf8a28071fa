//! Adding globals, and the names that a module keeps in tables.

use crate::ir::*;
use dxil_base::{Result, bail};

impl Module {
    /// The global of this name. It takes time linear in the globals.
    pub fn find_global(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        let mut ids = (0..self.globals.len()).map(GlobalId::new);
        ids.find(|&id| self.name(id) == name.as_ref())
    }

    /// The type of a pointer to `pointee`, which is added if it is new.
    #[inline]
    pub fn pointer_to(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.add_type(Type::Pointer {
            pointee,
            address_space,
        })
    }

    /// Adds an external variable with no initializer. It does not look for one of the same name.
    pub fn add_variable(
        &mut self,
        name: impl AsRef<[u8]>,
        value_type: TypeId,
        address_space: u32,
    ) -> GlobalId {
        let (name, ty) = (
            self.add_text(name),
            self.pointer_to(value_type, address_space),
        );
        self.add_global(
            name,
            ty,
            value_type,
            GlobalKind::Variable(Variable::default()),
        )
    }

    /// Adds a function with no body. It does not look for one of the same name.
    pub fn declare_function(
        &mut self,
        name: impl AsRef<[u8]>,
        function_type: TypeId,
        attributes: Option<AttributesId>,
    ) -> GlobalId {
        let (name, ty) = (self.add_text(name), self.pointer_to(function_type, 0));
        let function = Function {
            attributes,
            ..Function::default()
        };
        self.add_global(name, ty, function_type, GlobalKind::Function(function))
    }

    /// Adds a function whose body is one `unreachable`, for [`Module::edit_body`] to replace.
    /// It fails if the type is not a function's.
    pub fn define_function(
        &mut self,
        name: impl AsRef<[u8]>,
        function_type: TypeId,
    ) -> Result<GlobalId> {
        let Some(Type::Function { parameters, .. }) = self.types.get(function_type.index()) else {
            bail!("type {} is not a function's", function_type.index());
        };
        let unnamed = Text::EMPTY;
        let argument = |&ty| Argument { ty, name: unnamed };
        let body = Body {
            arguments: parameters.iter().map(argument).collect(),
            blocks: vec![Block {
                name: unnamed,
                instructions: IdRange::new(0..1),
            }],
            instructions: vec![Instruction::new(
                Op::Unreachable,
                self.common.void,
                List::EMPTY,
            )],
            ..Body::default()
        };
        let id = self.declare_function(name, function_type, None);
        self[id].kind = GlobalKind::Function(Function {
            is_definition: true,
            body: Some(Box::new(body)),
            ..Function::default()
        });
        Ok(id)
    }

    pub(crate) fn add_global(
        &mut self,
        name: Text,
        ty: TypeId,
        value_type: TypeId,
        kind: GlobalKind,
    ) -> GlobalId {
        self.globals.push(Global {
            name,
            ty,
            value_type,
            linkage: Linkage::EXTERNAL,
            visibility: 0,
            dll_storage: 0,
            thread_local: 0,
            unnamed_addr: false,
            alignment: Alignment::default(),
            section: None,
            comdat: None,
            kind,
        });
        GlobalId::new(self.globals.len() - 1)
    }

    /// The [`Attachment::kind`] of this name, which is added if it is new.
    pub fn add_metadata_kind(&mut self, name: &str) -> usize {
        let has_name = |kind: &MetadataKind| self[kind.name] == *name.as_bytes();
        if let Some(index) = self.metadata_kinds.iter().position(has_name) {
            return index;
        }
        let highest = self.metadata_kinds.iter().map(|kind| kind.number).max();
        let kind = MetadataKind {
            number: highest.map_or(0, |number| number.wrapping_add(1)),
            name: self.add_text(name),
        };
        self.metadata_kinds.push(kind);
        self.metadata_kinds.len() - 1
    }

    /// Renames a named struct; the empty name makes it a numbered one. Other types stay as they are.
    pub fn set_struct_name(&mut self, ty: TypeId, new_name: impl AsRef<[u8]>) {
        let text = self.add_text(new_name);
        if let Some(
            Type::Opaque { name }
            | Type::Struct {
                name: Some(name), ..
            },
        ) = self.types.get_mut(ty.index())
        {
            *name = text;
        }
    }
}
