//! Which values of which tables make up each series.

use std::collections::{HashMap, HashSet};

use super::body::Body;
use super::layout::Station;
use super::names::key;
use crate::Variable;
use crate::calendar::Moment;
use crate::error::{Result, ambiguous, content, no_such_variable, several_variables};
use crate::joining::require_one_unit;
use crate::reader::Reader;
use crate::spelling::folded;

/// A station may move, but not by more than this many degrees.
const FARTHEST_MOVE: f64 = 1.0;

/// The values of one lane in the rows of one group.
#[derive(Clone, Copy)]
pub(super) struct Strand<'a> {
    pub(super) body: &'a Body,
    group: usize,
    lane: usize,
}

impl<'a> Strand<'a> {
    pub(super) fn station(self) -> &'a Station {
        let own = self.body.layout.lanes[self.lane].station.as_ref();
        own.unwrap_or(&self.body.groups[self.group].station)
    }

    fn variable(self) -> Variable {
        let of_rows = &self.body.groups[self.group].variable;
        match &self.body.layout.lanes[self.lane].variable {
            Some(own) if own.unit.is_empty() => own.clone().with_unit(&of_rows.unit),
            own => own.as_ref().unwrap_or(of_rows).clone(),
        }
    }

    fn values_to_a_row(self) -> usize {
        self.body.layout.timing.across.len().max(1)
    }

    pub(super) fn len(self) -> usize {
        self.body.row_count(self.group) * self.values_to_a_row()
    }

    /// The file and line of one of its values.
    pub(super) fn place(self, position: usize) -> String {
        format!(
            "{}, line {}",
            self.body.file,
            self.body.line(self.group, position / self.values_to_a_row())
        )
    }

    pub(super) fn append_values(self, out: &mut Vec<f64>) {
        let lanes = self.body.layout.lanes.len();
        for run in self.body.runs(self.group) {
            if lanes == 1 {
                out.extend_from_slice(run.values);
            } else {
                out.extend(run.values.chunks_exact(lanes).map(|row| row[self.lane]));
            }
        }
    }

    /// The date of each value; `None` for one that sums up others.
    pub(super) fn append_moments(self, out: &mut Vec<Option<Moment>>) {
        let across = &self.body.layout.timing.across;
        for run in self.body.runs(self.group) {
            let rows = run.dates.iter().map(|&date| self.body.moments[date as usize]);
            if across.is_empty() {
                out.extend(rows);
            } else {
                out.extend(rows.flat_map(|row| {
                    across.iter().map(move |(_, heading)| row.map(|own| heading.with(own)))
                }));
            }
        }
    }

    /// Whether it is all of a group.
    pub(super) fn is_group(self, group: usize) -> bool {
        self.group == group && self.body.layout.lanes.len() == 1
    }

    pub(super) fn is_from(self, body: &Body) -> bool {
        std::ptr::eq(self.body, body)
    }

    pub(super) fn has_dates_of(self, other: Self) -> bool {
        let dates = |own: Self| own.body.runs(own.group).flat_map(|run| run.dates);
        self.is_from(other.body)
            && (self.group == other.group
                || (self.len() == other.len() && dates(self).eq(dates(other))))
    }
}

pub(super) struct Series<'a> {
    /// In the order asked for, as the files spell them.
    pub(super) variables: Vec<Variable>,
    /// In order of first appearance.
    pub(super) stations: Vec<Station>,
    /// Those of each station's variables in turn.
    pub(super) strands: Vec<Vec<Strand<'a>>>,
}

/// A station's number, and the first of its strands that has a place.
struct Seen<'a> {
    number: usize,
    placed: Strand<'a>,
}

impl<'a> Series<'a> {
    pub(super) fn of(reader: &Reader, bodies: &'a [Body]) -> Result<Self> {
        let mut all = Vec::new();
        for body in bodies {
            for group in 0..body.groups.len() {
                all.extend((0..body.layout.lanes.len()).map(|lane| Strand { body, group, lane }));
            }
        }
        let variables = choose_variables(reader, &all, &bodies[0].file)?;
        let mut series = Self { variables, stations: Vec::new(), strands: Vec::new() };
        let count = series.variables.len();
        let mut numbers: HashMap<String, Seen<'_>> = HashMap::new();
        // For each variable, the file that gave its unit.
        let mut unit_files = vec![""; count];
        for strand in all.into_iter().filter(|strand| strand.len() > 0) {
            let own = strand.variable();
            let Some(v) =
                series.variables.iter().position(|variable| is_named(variable, &own.name))
            else {
                continue;
            };
            require_one_unit(&series.variables[v], unit_files[v], &own, &strand.body.file)?;
            if series.variables[v].unit.is_empty() {
                series.variables[v].unit = own.unit;
                unit_files[v] = &strand.body.file;
            }

            let station = strand.station();
            let unseen = Seen { number: series.stations.len(), placed: strand };
            let Seen { number, placed } = numbers.entry(folded(&station.id)).or_insert(unseen);
            if *number == series.stations.len() {
                series.stations.push(station.clone());
                series.strands.resize(series.stations.len() * count, Vec::new());
            }
            if placed.station().place[0].is_nan() {
                series.stations[*number].place = station.place;
                *placed = strand;
            }
            require_one_place(*placed, strand)?;
            series.strands[*number * count + v].push(strand);
        }
        Ok(series)
    }
}

fn is_named(variable: &Variable, name: &str) -> bool {
    variable.name == name || key(&variable.name) == key(name)
}

/// Their units are not known yet.
fn choose_variables(reader: &Reader, strands: &[Strand<'_>], place: &str) -> Result<Vec<Variable>> {
    let mut names: Vec<String> = strands.iter().map(|strand| strand.variable().name).collect();
    names.dedup();
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(key(name)));
    let find = |asked: &String| {
        let found = names.iter().find(|name| key(name) == key(asked)).map(Variable::new);
        found.ok_or_else(|| no_such_variable(place, asked, &names))
    };
    match (&reader.variables[..], &names[..]) {
        ([], []) => Err(content(place, "there are no rows of data")),
        ([], [only]) => Ok(vec![Variable::new(only)]),
        ([], _) => Err(several_variables(place, &names)),
        (asked, _) => asked.iter().map(find).collect(),
    }
}

/// Many places have the same name.
fn require_one_place(first: Strand<'_>, other: Strand<'_>) -> Result<()> {
    let [[lon, lat], [other_lon, other_lat]] = [first, other].map(|own| own.station().place);
    let eastward = ((other_lon - lon + 180.0).rem_euclid(360.0) - 180.0) * lat.to_radians().cos();
    if eastward.hypot(other_lat - lat) > FARTHEST_MOVE {
        let [known, here] = [first, other]
            .map(|own| format!("{}, line {}", own.body.file, own.body.groups[own.group].line));
        return Err(ambiguous(
            here,
            format!(
                "{} lies at {other_lon}, {other_lat} here, and at {lon}, {lat} in {known}",
                other.station().id
            ),
            "correct one, or if they are two stations name the columns that tell them apart with --id-column A,B",
        ));
    }
    Ok(())
}
