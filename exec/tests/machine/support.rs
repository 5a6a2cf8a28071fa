//! Running a fixture.

use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::{Bindings, Launch, MemoryId, Slot, View};
use dxil_exec::{Executable, Host, Options, Outcome, Result};
use dxil_shader::Shader;

pub const ONE_GROUP: Launch = Launch::Groups([1; 3]);

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("../fixtures/execution/{name}.dxil")).unwrap()
}

pub fn entry(name: &str) -> Options {
    let mut options = Options::default();
    options.entry = Some(name.into());
    options
}

pub fn try_run(
    file: &str,
    options: &Options,
    bindings: &mut Bindings<'_>,
    launch: &Launch,
    host: &mut dyn Host,
) -> Result<Outcome> {
    let bytes = fixture(file);
    Executable::new(&Shader::parse(&bytes)?, options)?.run_with(bindings, launch, host)
}

/// A run that gets to its end.
pub fn run(file: &str, options: &Options, bindings: &mut Bindings<'_>, launch: &Launch) -> Outcome {
    let outcome = try_run(file, options, bindings, launch, &mut ()).unwrap();
    assert_eq!(outcome.exceeded, None);
    outcome
}

pub fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn bits_of(floats: &[f32]) -> Vec<u32> {
    floats.iter().map(|float| float.to_bits()).collect()
}

pub fn words(bindings: &Bindings<'_>, memory: MemoryId) -> Vec<u32> {
    let words = bindings.bytes(memory).as_chunks().0.iter();
    words.map(|&word| u32::from_le_bytes(word)).collect()
}

pub fn floats(bindings: &Bindings<'_>, memory: MemoryId) -> Vec<f32> {
    let words = words(bindings, memory).into_iter();
    words.map(f32::from_bits).collect()
}

pub fn bind(
    bindings: &mut Bindings<'_>,
    (class, register): (ResourceClass, u32),
    kind: ResourceKind,
    words: &[u32],
) -> MemoryId {
    let memory = bindings.add(format!("memory{register}"), bytes_of(words));
    let view = View::buffer(class, kind, memory);
    bindings.bind(Slot::register(class, register, 0), view);
    memory
}

/// Binds a `RWStructuredBuffer`.
pub fn bind_uav(bindings: &mut Bindings<'_>, register: u32, words: &[u32]) -> MemoryId {
    let kind = ResourceKind::STRUCTURED_BUFFER;
    bind(bindings, (ResourceClass::UAV, register), kind, words)
}

/// What one group leaves in so many words at `u0`. The kernels and the checked path must agree.
pub fn results(file: &str, options: &Options, count: usize) -> Vec<u32> {
    let [plain, checked] = [dxil_exec::Checks::None, dxil_exec::Checks::Everything].map(|checks| {
        let (mut options, mut bindings) = (options.clone(), Bindings::new());
        options.checks = checks;
        let results = bind_uav(&mut bindings, 0, &vec![0; count]);
        let _ = run(file, &options, &mut bindings, &ONE_GROUP);
        words(&bindings, results)
    });
    assert_eq!(plain, checked);
    plain
}
