//! The README's examples are code that runs.

const README: &str = include_str!("../../README.md");

/// The README's block in this language stands in `source`, however far it is indented there.
fn assert_shown(language: &str, source: &str) {
    let (_, rest) = README.split_once(&format!("```{language}\n")).unwrap();
    let (shown, _) = rest.split_once("```").unwrap();
    let bare = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    assert!(bare(source).contains(&bare(shown)), "{shown}");
}

#[test]
fn the_rust_example_runs() -> Result<(), Box<dyn std::error::Error>> {
    std::env::set_current_dir("..")?;
    let shader = dxil::Shader::parse(&std::fs::read("fixtures/forms/decal.dxil")?)?;
    for resource in &shader.reflection()?.resources {
        println!("{:?}: register {}", resource.name, resource.register);
    }
    assert!(shader.validate().is_valid());
    assert_shown("rust", include_str!("readme.rs"));
    Ok(())
}

#[test]
fn the_c_example_is_the_one_that_ctest_runs() {
    let source = include_str!("../../bindings/c/tests/consumer/bindings.c");
    assert_shown("c", source);
}
