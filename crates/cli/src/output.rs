//! What every command with `--out` does with its folder, and how reports speak of the command.

use std::path::Path;

use anyhow::Result;
use isoclime_io::OutputFolder;
use isoclime_report::{FrontEnd, Report, Setting};

const PAGE: &str = "report.html";

/// The folder of `--out`, once it is known that a page and these files would cost the user none.
pub fn claimed_folder(
    out: Option<&Path>,
    names: &[&str],
    inputs: &[impl AsRef<Path>],
) -> Result<Option<OutputFolder>> {
    let Some(out) = out else { return Ok(None) };
    let mut folder = OutputFolder::new(out);
    folder.claim(&[names, &[PAGE]].concat(), inputs)?;
    Ok(Some(folder))
}

pub fn add_report(folder: &mut OutputFolder, report: &Report) {
    folder.add(PAGE, report.html());
    for (name, figure) in report.figures() {
        folder.add(name, figure.svg());
    }
}

pub fn front_end(notes: &[String]) -> FrontEnd {
    FrontEnd::new().notes(notes).command(command_line()).spelling(flag)
}

fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Period => "--from and --to",
        Setting::StandardRecipe => "--recipe standard",
        Setting::ShiftSouth => "--shift-south",
        Setting::Sites => "--sites",
        Setting::K => "--k",
        Setting::Stability => "--stability",
        Setting::Excluded => "`zones --out`",
        other => other.setter(),
    }
}

/// The command line, quoted for a shell.
fn command_line() -> String {
    let mut line = "isoclime".to_owned();
    for word in std::env::args_os().skip(1) {
        let word = word.to_string_lossy();
        let is_plain =
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,:=".contains(c));
        line += " ";
        line += &if is_plain { word.clone() } else { shlex::try_quote(&word).unwrap_or_default() };
    }
    line
}
