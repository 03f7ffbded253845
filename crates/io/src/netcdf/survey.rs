//! What the files hold, before any of their values is read.

use std::path::Path;

use isoclime::features::Variable;
use netcdf_reader::NcVariable;

use super::alignment::align;
use super::file::{File, text};
use super::geography::Geography;
use super::layout::Layout;
use super::record::{Part, Record};
use super::roles::candidates;
use super::time::Times;
use super::unpacking::unpacking_of;
use crate::calendar::Calendar;
use crate::description::Description;
use crate::error::{Result, content, listing, no_such_variable, several_variables};
use crate::reader::Reader;

pub(super) struct Survey<'a> {
    /// One for each variable.
    pub(super) records: Vec<Record<'a>>,
    pub(super) geography: Geography,
    pub(super) descriptions: Vec<Description>,
    pub(super) notes: Vec<String>,
}

impl<'a> Survey<'a> {
    /// Finds each variable's parts, and checks that they belong together.
    pub(super) fn of(reader: &Reader, paths: &[&'a Path], first_file: &File<'a>) -> Result<Self> {
        let names = choose(reader, paths, first_file)?;
        let mut parts: Vec<Vec<Part<'a>>> = names.iter().map(|_| Vec::new()).collect();
        let mut first: Option<(Geography, Calendar)> = None;
        let mut descriptions = Vec::new();
        for &path in paths {
            let file = first_file.or_open(path)?;
            if !names.iter().any(|name| file.variable(name).is_some()) {
                return Err(content(
                    path.display(),
                    format!("it does not hold {}", listing(&names)),
                ));
            }
            for (name, parts) in names.iter().zip(&mut parts) {
                let Some(variable) = file.variable(name) else { continue };
                let layout = Layout::of(reader, &file, variable)?;
                let geography = Geography::of(&file, variable, &layout)?;
                let times = Times::of(&file, variable, &layout)?;
                descriptions.push(describe(&file, variable, &layout, &geography, &times));

                let differs = |what: &str| {
                    content(
                        file.place(variable),
                        format!("its {what} those in {}", paths[0].display()),
                    )
                };
                let order =
                    match &first {
                        Some((_, calendar)) if !calendar.agrees_with(times.calendar) => {
                            return Err(differs("calendar's days differ from"));
                        }
                        Some((known, _)) => {
                            let order = align(known, &geography);
                            Some(order.ok_or_else(|| {
                                differs("cells or stations lie in other places than")
                            })?)
                        }
                        None => None,
                    };
                first.get_or_insert((geography, times.calendar));
                parts.push(Part {
                    path,
                    file: path.display().to_string(),
                    variable: variable.clone(),
                    unpacking: unpacking_of(variable),
                    chunks: file.chunk_shape(variable),
                    layout,
                    times,
                    order: order.filter(|order| !order.iter().all(|axis| axis.is_sorted())),
                });
            }
        }
        require_known_levels(reader, &parts, paths[0])?;

        let mut notes = Vec::new();
        let records = parts.into_iter().map(|parts| Record::new(reader, parts, &mut notes));
        let records = records.collect::<Result<_>>()?;
        let (geography, _) = first.expect("a file holds a variable");
        Ok(Self { records, geography, descriptions, notes })
    }
}

/// The variables to read: those asked for, or the only one there is.
fn choose<'a>(reader: &Reader, paths: &[&'a Path], first_file: &File<'a>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let mut all = Vec::new();
    for path in paths {
        let file = first_file.or_open(path)?;
        names.extend(candidates(&file).iter().map(|variable| variable.name.clone()));
        all.extend(file.variables.iter().map(|variable| variable.name.clone()));
    }
    names.sort_unstable();
    names.dedup();
    let place = paths[0].display();
    let find = |asked: &String| {
        let exact = all.iter().find(|name| *name == asked);
        let found = exact.or_else(|| all.iter().find(|name| name.eq_ignore_ascii_case(asked)));
        found.cloned().ok_or_else(|| no_such_variable(&place, asked, &names))
    };
    match (&reader.variables[..], names.len()) {
        ([], 0) => Err(content(
            place,
            "no variable runs along a time coordinate with units like \"days since 1950-01-01\"",
        )),
        ([], 1) => Ok(names),
        ([], _) => {
            let held: Vec<Variable> = names.iter().map(Variable::new).collect();
            let like = |own: &Variable| Some(names[own.find_among(&held)?].clone());
            let found: Option<Vec<String>> = reader.wanted.iter().map(like).collect();
            found.filter(|found| !found.is_empty()).ok_or_else(|| several_variables(place, &names))
        }
        (asked, _) => asked.iter().map(find).collect(),
    }
}

fn require_known_levels(reader: &Reader, parts: &[Vec<Part<'_>>], path: &Path) -> Result<()> {
    let dimensions = || parts.iter().flatten().flat_map(|part| &part.variable.dimensions);
    for (name, _) in &reader.levels {
        if !dimensions().any(|dimension| dimension.name.eq_ignore_ascii_case(name)) {
            let variables = listing(parts.iter().map(|parts| &parts[0].variable.name));
            let problem = format!("--level names {name}, which is no dimension of {variables}");
            return Err(content(path.display(), problem));
        }
    }
    Ok(())
}

fn describe(
    file: &File<'_>,
    variable: &NcVariable,
    layout: &Layout,
    geography: &Geography,
    times: &Times,
) -> Description {
    let is_level = |&i: &usize| Some(i) != layout.time && !layout.space.contains(&Some(i));
    let level =
        |i: usize| format!("{} at position {}", variable.dimensions[i].name, layout.levels[i]);
    let mut description = Description::new(file.place(variable));
    description.add("unit", text(variable, "units"));
    description.add("time", &times.description);
    description.add("step", times.cadence().map(|own| own.to_string()).unwrap_or_default());
    description.add("places", &geography.places_from);
    description.add("areas", &geography.areas_from);
    let projection = geography.grid.as_ref().and_then(|grid| grid.projection.as_ref());
    description.add("projection", projection.map_or("", |own| &own.name));
    description.add("levels", listing((0..variable.ndim()).filter(is_level).map(level)));
    description
}
