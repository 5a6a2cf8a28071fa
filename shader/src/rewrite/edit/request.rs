//! A move as the user asks for it.

use std::{fmt, str::FromStr};

use dxil_base::{Error, Result, error};
use dxil_container::ResourceClass;

/// A register, written as in HLSL: `t7,space2`, or `t7` in space 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Register {
    /// Which of `t`, `u`, `b` and `s` it is.
    pub class: ResourceClass,
    /// The space.
    pub space: u32,
    /// The number.
    pub number: u32,
}

impl Register {
    /// Register `number` of a class, in a space.
    pub const fn new(class: ResourceClass, number: u32, space: u32) -> Self {
        Self {
            class,
            space,
            number,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let (register, space) = text.split_once(',').unwrap_or((&text, "space0"));
        let register = register.trim();
        let (letters, number) = register.split_at(register.find(|c: char| c.is_ascii_digit())?);
        let class = match letters {
            "t" => ResourceClass::SRV,
            "u" => ResourceClass::UAV,
            // DXC's table of bindings says `cb`.
            "b" | "cb" => ResourceClass::CBUFFER,
            "s" => ResourceClass::SAMPLER,
            _ => return None,
        };
        let space = space.trim().strip_prefix("space")?;
        Some(Self::new(class, number.parse().ok()?, space.parse().ok()?))
    }
}

impl FromStr for Register {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
            .ok_or_else(|| error!("{text:?} is not a register such as t7, b0 or u3,space2"))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = self.class.register_letter().unwrap_or('?');
        write!(f, "{letter}{}", self.number)?;
        match self.space {
            0 => Ok(()),
            space => write!(f, ",space{space}"),
        }
    }
}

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
}

impl FromStr for Rebind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.rsplit_once('=') {
            Some((resource, to)) if !resource.trim().is_empty() => {
                Ok(Self::new(resource.trim(), to.parse()?))
            }
            _ => Err(error!("{text:?} is not of the form NAME=t7,space2")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registers_are_read_as_hlsl_and_dxc_write_them() {
        let read = |text: &str| text.parse().ok().map(|it: Register| it.to_string());
        assert_eq!(read("T7, space2").unwrap(), "t7,space2");
        assert_eq!(read("cb3,space0").unwrap(), "b3");
        for wrong in ["", "t", "7", "x1", "t-1", "t1,2", "t4294967296", "t1,space"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn the_old_binding_can_be_the_name() {
        let to = Register::new(ResourceClass::SRV, 7, 0);
        assert_eq!("t3,space1=t7".parse(), Ok(Rebind::new("t3,space1", to)));
    }
}
