//! The programs, end to end. One test binary, since each costs a link.

mod annotate;
mod dump;
mod edit;
mod files;
mod rebind;
mod roundtrip;
mod support;
mod validate;
