//! The validator's rules, each on a valid module with one thing changed.

mod baseline;
mod cases;
mod code;
mod container;
mod files;
mod make_root_signature;
mod overrides;
mod own;
mod pipeline;
mod pipeline_bindings;
mod policy;
mod root_signature;
mod rules;

cases::tests! {
    attachments,
    calls,
    flow,
    functions,
    instructions,
    memory,
    rays,
    records,
    resource_operations,
    resources,
    signatures,
    stage_operations,
    stages,
    variables,
    well_formed,
}
