//! What every command with `--out` does with its folder, and how reports speak of the command.

use std::path::Path;

use anyhow::Result;
use isoclime::prelude::*;
use isoclime_io::{Dataset, OutputFolder};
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

/// Claims the name of a NetCDF result, if the data is a grid and so will have one.
pub fn claim_for_grid(
    folder: &mut Option<OutputFolder>,
    name: &str,
    data: &Dataset,
    inputs: &[impl AsRef<Path>],
) -> Result<()> {
    match folder {
        Some(folder) if data.sites().and_then(Sites::shape).is_some() => {
            Ok(folder.claim(&[name], inputs)?)
        }
        _ => Ok(()),
    }
}

/// Adds a file that only some data has. Otherwise that of an earlier run goes.
pub fn add_if_any(folder: &mut OutputFolder, name: &str, bytes: Option<Vec<u8>>) {
    match bytes {
        Some(bytes) => folder.add(name, bytes),
        None => folder.supersede(name),
    }
}

pub fn titled_front_end(notes: &[String], title: Option<&str>) -> FrontEnd {
    title.into_iter().fold(front_end(notes), FrontEnd::title)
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
        Setting::Unit => "--unit",
        Setting::Weights => "--weights",
        Setting::Window => "--window",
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
