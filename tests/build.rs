//! Gathers the Rust samples of the README and the manual as doctests that run in the repository's root.

use std::{env, fs, path::Path};

fn main() -> std::io::Result<()> {
    let pages = fs::read_dir("../docs")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .chain(["../README.md".into()]);
    let mut samples = String::new();
    for page in pages.filter_map(|page| fs::read_to_string(page).ok()) {
        for code in page.split("```rust\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            samples += &format!(
                "```\nstd::env::set_current_dir(isoclime_tests::in_repository(\"\"))?;\n{code}Ok::<(), Box<dyn std::error::Error>>(())\n```\n"
            );
        }
    }
    println!("cargo::rerun-if-changed=../docs\ncargo::rerun-if-changed=../README.md");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("samples.md"), samples)
}
