//! The validator's rules, each on a valid module with one thing changed.

mod cases;
mod container;
mod files;
mod own;
mod policy;
mod root_signature;

cases::tests! {
    instructions,
    records,
    resources,
    signatures,
    stages,
}
