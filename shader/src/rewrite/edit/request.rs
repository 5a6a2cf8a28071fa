//! A move as the user asks for it.

use std::{fmt, str::FromStr};

use dxil_base::{Error, Result, error};

use super::plan;
use crate::{Register, Shader};

/// A resource and where it is to go, written `NAME=t7,space2`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rebind {
    /// The resource's name. If no resource has it, and it spells a [`Register`], it stands for
    /// whatever starts at that register.
    pub resource: String,
    /// The resource's new first register.
    pub to: Register,
}

impl Rebind {
    /// Moves `resource`, a name or a [`Register`], to start at `to`.
    pub fn new(resource: impl fmt::Display, to: Register) -> Self {
        let resource = resource.to_string();
        Self { resource, to }
    }

    /// Whether a shader has the resource, or may have it under a name that was stripped. An edit of
    /// many shaders leaves the move out for the others, where it would be an error.
    pub fn applies_to(&self, shader: &Shader) -> Result<bool> {
        plan::has_resource(shader, &self.resource)
    }
}

impl FromStr for Rebind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.rsplit_once('=') {
            Some((resource, to)) if !resource.trim().is_empty() => {
                Ok(Self::new(resource.trim(), to.parse()?))
            }
            _ => Err(error!(Request: "{text:?} is not of the form NAME=t7,space2")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use dxil_container::ResourceClass;

    #[test]
    fn the_old_binding_can_be_the_name() {
        let to = Register::new(ResourceClass::SRV, 7, 0);
        assert_eq!("t3,space1=t7".parse(), Ok(Rebind::new("t3,space1", to)));
    }
}
