//! All that a file knows of one resource, from whichever of its modules knows it.

use super::layout::{Contents, Layouts};
use super::usage;
use crate::handles::Usage;
use crate::metadata::Resource;
use crate::{Program, Register, Shader};
use dxil_base::{Result, limits::FINDING_TEXT, text::printable};
use std::{cell::OnceCell, fmt, rc::Rc};

/// A resource of a program, joined with the name and the layout that the program has often lost
/// and another module has kept, and with what the code does with it.
#[derive(Clone)]
#[non_exhaustive]
pub struct ResourceView<'a> {
    /// Its position in [`Resources::iter`](crate::metadata::Resources::iter), by which
    /// [`handles`](crate::handles) names it.
    pub position: usize,
    /// Its type and binding, as the program has them.
    pub resource: &'a Resource,
    /// Its name. It is empty if every module has lost it.
    pub name: &'a [u8],
    /// The same resource in the describing module, whose ids it holds.
    pub described: Option<&'a Resource>,
    source: Rc<Source<'a>>,
}

/// What the views of one program share.
struct Source<'a> {
    program: &'a Program,
    described: &'a Program,
    layouts: OnceCell<Result<Layouts<'a>>>,
}

impl<'a> Source<'a> {
    fn new(program: &'a Program, described: &'a Program) -> Rc<Self> {
        Rc::new(Self {
            program,
            described,
            layouts: OnceCell::new(),
        })
    }
}

impl Shader<'_> {
    /// The resources of the [program](Self::program), by position.
    pub fn resources(&self) -> Result<Vec<ResourceView<'_>>> {
        self.program()?.resources_described_by(self.described()?)
    }

    /// One resource of one of the file's modules. If the describing module cannot be read, the view
    /// has only what `program` says.
    pub fn resource_view<'a>(
        &'a self,
        program: &'a Program,
        position: usize,
    ) -> Option<ResourceView<'a>> {
        let resource = program.resources().ok()?.get(position)?;
        let source = Source::new(program, self.described().unwrap_or(program));
        Some(ResourceView::new(source, position, resource))
    }
}

impl Program {
    /// The resources by position, with the names and layouts that `described` has:
    /// [`Shader::described`], or this program again.
    pub fn resources_described_by<'a>(
        &'a self,
        described: &'a Program,
    ) -> Result<Vec<ResourceView<'a>>> {
        described.resources()?;
        let source = Source::new(self, described);
        let view = |(position, resource)| ResourceView::new(source.clone(), position, resource);
        Ok(self.resources()?.iter().enumerate().map(view).collect())
    }
}

impl<'a> ResourceView<'a> {
    fn new(source: Rc<Source<'a>>, position: usize, resource: &'a Resource) -> Self {
        let Source {
            program, described, ..
        } = *source;
        let twin = described
            .ranges()
            .of_id(resource.ty.class, resource.binding.id);
        let twin = match std::ptr::eq(program, described) {
            true => Some(resource),
            false => twin.and_then(|position| described.resources_or_none().get(position)),
        };
        let kept_name = twin.map(|twin| &described.module()[twin.name]);
        let kept_name = kept_name.filter(|name| !name.is_empty());
        Self {
            position,
            resource,
            name: kept_name.unwrap_or(&program.module()[resource.name]),
            described: twin,
            source,
        }
    }

    /// Its first register, unless it is a library's and has none yet.
    pub fn register(&self) -> Option<Register> {
        self.resource.register()
    }

    /// What the code does with it. The program must have been read with its function bodies.
    pub fn usage(&self) -> Usage {
        self.source.program.handles().usage(self.position)
    }

    /// How a message names it: `layers (t0-t3,space1)`, or `SRV 0 (t0)` if it has no name.
    pub fn label(&self) -> String {
        let (class, binding) = (self.resource.ty.class, self.resource.binding);
        // Any number of resources can share one long name.
        let name = match &self.name[..self.name.len().min(FINDING_TEXT.max)] {
            [] => format!("{class} {}", binding.id),
            name => printable(name).into_owned(),
        };
        match self.register() {
            Some(first) => format!("{name} ({})", first.through(binding.upper_bound())),
            None => name,
        }
    }

    /// What a cbuffer, a tbuffer or a structured buffer's element holds, unless that was stripped.
    /// Each call lays it out anew, and counts towards the limit on the size of reflection.
    pub fn contents(&self) -> Result<Option<Contents>> {
        let Source {
            described, layouts, ..
        } = &*self.source;
        let Some(twin) = self.described else {
            return Ok(None);
        };
        let layouts = layouts.get_or_init(|| Layouts::new(described));
        layouts.as_ref().map_err(Clone::clone)?.contents(twin)
    }

    /// The [`contents`](Self::contents), with [`Field::used`](super::Field::used) set wherever the
    /// code tells. The program must have been read with its function bodies.
    pub fn used_contents(&self) -> Result<Option<Contents>> {
        let mut contents = self.contents()?;
        if let Some(contents) = &mut contents {
            usage::mark(self.source.program, self.position, &mut contents.fields);
        }
        Ok(contents)
    }
}

impl fmt::Debug for ResourceView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label())
    }
}
