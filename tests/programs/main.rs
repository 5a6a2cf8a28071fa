//! The programs, end to end. One test binary, since each costs a link.

mod annotate;
mod assemble;
mod cfg;
mod diff;
mod diff_reports;
mod dump;
mod edit;
mod files;
mod finding;
mod gate;
mod hlsl;
mod names;
mod rebind;
mod reflect;
mod root_signatures;
mod roundtrip;
mod run;
mod scale;
mod shipping;
mod side_parts;
mod structs;
mod support;
mod synthetic;
mod validate;
