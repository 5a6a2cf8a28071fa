//! The four-character tags of container parts.

use std::{fmt, str::FromStr};

use dxil_base::{Error, error};

/// The tag of a container part. It prints with anything but printable ASCII escaped.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FourCc(pub [u8; 4]);

macro_rules! tags {
    ($($tag:ident = $description:literal,)*) => {
        impl FourCc {
            $(
                #[doc = concat!("The part that holds the ", $description, ".")]
                pub const $tag: Self = {
                    let name = stringify!($tag).as_bytes();
                    Self([name[0], name[1], name[2], name[3]])
                };
            )*

            /// What a part with this tag holds, in a few words.
            pub const fn description(self) -> Option<&'static str> {
                match self {
                    $(Self::$tag => Some($description),)*
                    _ => None,
                }
            }
        }
    };
}

tags! {
    DXIL = "program",
    ILDB = "program with debug information",
    ILDN = "debug name",
    STAT = "reflection and statistics",
    HASH = "shader hash",
    SFI0 = "required features",
    ISG1 = "input signature",
    OSG1 = "output signature",
    PSG1 = "patch constant or primitive signature",
    PSV0 = "pipeline state validation data",
    RDAT = "runtime data",
    RTS0 = "root signature",
    SRCI = "sources and arguments",
    PDBI = "PDB information",
    VERS = "compiler version",
    PRIV = "private data",
    RDEF = "resource definitions",
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.escape_ascii().to_string())
    }
}

impl fmt::Debug for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FourCc({self})")
    }
}

impl FromStr for FourCc {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let tag = text.as_bytes().try_into().map(Self);
        tag.map_err(|_| error!("{text:?} is not a part tag: a tag has four characters"))
    }
}
