//! Every `isoclime` command in the README, the manual and the help must run.

use crate::{Desk, repository};

/// Each page's shell blocks that use `isoclime`. Those about AEMET's files need the samples.
fn scripts(with_samples: bool) -> Vec<String> {
    let pages = repository()
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([repository().join("README.md")]);
    let script = |page: String| {
        let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        blocks
            .filter(|block| {
                block.starts_with("isoclime ") && block.contains("aemet/") == with_samples
            })
            .collect::<String>()
    };
    let scripts: Vec<String> = pages
        .filter_map(|page| std::fs::read_to_string(page).ok())
        .map(script)
        .filter(|script| !script.is_empty())
        .collect();
    assert!(!scripts.is_empty());
    scripts
}

#[test]
fn the_manuals_commands_run() {
    scripts(false).iter().for_each(|script| drop(Desk::new().run(script)));
}

#[test]
#[ignore = "needs the sample files"]
fn the_manuals_commands_on_aemets_files_run() {
    scripts(true).iter().for_each(|script| {
        drop(Desk::new().run(&format!("ln -s \"$ISOCLIME_SAMPLES/aemet\" aemet\n{script}")))
    });
}

#[test]
fn each_commands_help_has_an_example_that_runs() {
    let desk = Desk::new();
    for command in [
        "features", "cluster", "score", "compare", "zones", "apply", "shifts", "trends", "ssa",
        "inspect",
    ] {
        let help = desk.run(&format!("isoclime {command} --help"));
        let example = help.split_once("Example:").unwrap().1.trim();
        assert!(example.starts_with(&format!("isoclime {command} ")));
        desk.run(example);
    }
}

#[test]
fn each_file_that_the_list_of_laws_names_exists() {
    let laws = std::fs::read_to_string(repository().join("docs/laws.md")).unwrap();
    let files: Vec<&str> =
        laws.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert!(!files.is_empty());
    for file in files {
        assert!(repository().join(file).is_file(), "{file}");
    }
}
