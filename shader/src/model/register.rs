//! How a register is spelled, and read.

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

    /// The register as `register(...)` takes it: `t7, space2`.
    pub fn hlsl(self) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(self.number, ", ", f))
    }

    /// The register as a name for a resource that has none: `t7_space2`.
    pub fn identifier(self) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(self.number, "_", f))
    }

    /// The registers from this one to `last`: `t7`, `t7-t9,space2`, or `t7-unbounded` if `last` is
    /// `u32::MAX`.
    pub fn through(self, last: u32) -> impl fmt::Display {
        fmt::from_fn(move |f| self.write(last, ",", f))
    }

    /// The letter that its class is written with, or `?`.
    pub fn letter(self) -> char {
        self.class.register_letter().unwrap_or('?')
    }

    fn write(self, last: u32, separator: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), self.number)?;
        match last {
            _ if last == self.number => {}
            u32::MAX => f.write_str("-unbounded")?,
            _ => write!(f, "-{}{last}", self.letter())?,
        }
        match self.space {
            0 => Ok(()),
            space => write!(f, "{separator}space{space}"),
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
        Self::parse(text).ok_or_else(
            || error!(Request: "{text:?} is not a register such as t7, b0 or u3,space2"),
        )
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(self.number, ",", f)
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
    fn every_spelling_leaves_out_space_0() {
        let spellings = |register: Register| {
            let (hlsl, name) = (register.hlsl(), register.identifier());
            format!(
                "{hlsl} | {name} | {} | {}",
                register.through(9),
                register.through(u32::MAX)
            )
        };
        let in_space = |space| spellings(Register::new(ResourceClass::UAV, 7, space));
        assert_eq!(in_space(0), "u7 | u7 | u7-u9 | u7-unbounded");
        assert_eq!(
            in_space(2),
            "u7, space2 | u7_space2 | u7-u9,space2 | u7-unbounded,space2"
        );
    }
}
