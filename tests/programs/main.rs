//! The programs, end to end. One test binary, since each costs a link.

mod annotate;
mod diff;
mod dump;
mod edit;
mod files;
mod finding;
mod rebind;
mod reflect;
mod roundtrip;
mod scale;
mod shipping;
mod side_parts;
mod support;
mod synthetic;
mod validate;
