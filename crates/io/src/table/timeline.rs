//! The dates of one series, and where its values go on the axis.

use std::ops::Range;

use super::strands::Strand;
use crate::Variable;
use crate::binning::Duplicates;
use crate::cadence::Cadence;
use crate::calendar::{Calendar, Moment};
use crate::combining::Combining;
use crate::error::{IoError, Result, ambiguous, content};
use crate::joining::OVERLAP;
use crate::marks::Marks;

/// What the dates of some strands show.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) cadence: Option<Cadence>,
    /// The number of different dates, and the first and last.
    pub(super) count: usize,
    pub(super) ends: Option<[Moment; 2]>,
    /// Whether all are at the start, the middle or the end of their months, as monthly values are.
    pub(super) keeps_day: bool,
}

fn moments_of(strands: &[Strand<'_>]) -> Vec<Option<Moment>> {
    let mut moments = Vec::with_capacity(strands.iter().map(|strand| strand.len()).sum());
    for strand in strands {
        strand.append_moments(&mut moments);
    }
    moments
}

impl Extent {
    pub(super) fn of(strands: &[Strand<'_>], calendar: Calendar) -> Self {
        let mut moments: Vec<Moment> =
            moments_of(strands).into_iter().flatten().filter(|&own| calendar.has(own)).collect();
        if !moments.is_sorted_by(|a, b| a < b) {
            moments.sort_unstable();
            moments.dedup();
        }
        let ends = moments.first().zip(moments.last()).map(|(&first, &last)| [first, last]);
        let keeps_day = [1..=1, 14..=16, 28..=31]
            .iter()
            .any(|days| moments.iter().all(|own| days.contains(&own.day)));
        Self { cadence: Cadence::of(calendar, &moments), count: moments.len(), ends, keeps_day }
    }
}

/// One value of a series, by its position among those of the strands.
struct Dated {
    date: Moment,
    source: u32,
    /// On the axis.
    target: u32,
}

pub(super) struct Timeline {
    /// In order of time.
    dated: Vec<Dated>,
    /// Cells for days that do not exist, such as 31 April.
    impossible: Vec<Dated>,
    /// Whether the values are those of the axis, in its order.
    pub(super) is_whole: bool,
    bins: Range<i64>,
}

/// What was changed in the values of a variable.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub(super) marked: usize,
    /// Dates that came more than once.
    pub(super) repeated: usize,
    /// Steps with some values, but not enough.
    pub(super) incomplete: usize,
}

impl Changes {
    pub(super) fn add(&mut self, other: Self) {
        self.marked += other.marked;
        self.repeated += other.repeated;
        self.incomplete += other.incomplete;
    }

    pub(super) fn notes(self, variable: &Variable, marks: &Marks, how: &Combining) -> Vec<String> {
        let Self { marked, repeated, incomplete } = self;
        let name = &variable.name;
        let lacking =
            if incomplete > 0 { format!("; {incomplete} had too few") } else { String::new() };
        let notes = [
            marks.note(name, marked),
            how.note(variable).map(|note| note + &lacking),
            (repeated > 0).then(|| {
                format!("{name}: {repeated} dates came more than once, and each was kept once")
            }),
        ];
        notes.into_iter().flatten().collect()
    }
}

impl Timeline {
    pub(super) fn of(strands: &[Strand<'_>], how: &Combining, bins: &Range<i64>) -> Self {
        let moments = moments_of(strands);
        let mut dated = Vec::with_capacity(moments.len());
        let mut impossible = Vec::new();
        for (&moment, source) in moments.iter().zip(0..) {
            let Some(moment) = moment else { continue };
            if !how.binning.calendar.has(moment) {
                impossible.push(Dated { date: moment, source, target: 0 });
            } else if let Some(bin) = how.binning.bin(moment) {
                dated.push(Dated {
                    date: how.cadence.date_of(moment),
                    source,
                    target: (bin - bins.start) as u32,
                });
            }
        }
        let is_whole = how.is_plain()
            && [moments.len(), dated.len()] == [(bins.end - bins.start) as usize; 2]
            && dated.iter().all(|own| own.source == own.target);
        dated.sort_by_key(|own| own.date);
        Self { dated, impossible, is_whole, bins: bins.clone() }
    }

    /// `values` are those of `strands`, and `out` is the axis.
    pub(super) fn write(
        &self,
        strands: &[Strand<'_>],
        values: &[f64],
        how: &Combining,
        duplicates: Duplicates,
        out: &mut [f64],
    ) -> Result<Changes> {
        let mut found = Changes::default();
        if self.is_whole {
            out.copy_from_slice(values);
            return Ok(found);
        }
        let value = |own: &Dated| values[own.source as usize];
        // Some agencies fill such cells with zeros.
        if let Some(own) = self.impossible.iter().find(|own| value(own).abs() > 0.0) {
            let problem = format!("{} is not a date, but has the value {}", own.date, value(own));
            return Err(ambiguous(
                place(strands, own),
                problem,
                "correct it, or if it marks a missing value say so with --missing",
            ));
        }

        let mut counts = vec![0_u32; if how.merges() { out.len() } else { 0 }];
        out.fill(if how.merges() { 0.0 } else { f64::NAN });
        for same in self.dated.chunk_by(|a, b| a.date == b.date) {
            let mut kept = value(&same[0]);
            if same.len() > 1 {
                let known: Vec<&Dated> = same.iter().filter(|own| !value(own).is_nan()).collect();
                let (Some(&first), Some(&last)) = (known.first(), known.last()) else { continue };
                found.repeated += usize::from(known.len() > 1);
                kept = match (known.iter().find(|own| value(own) != value(first)), duplicates) {
                    (None, _) | (_, Duplicates::First) => value(first),
                    (Some(other), Duplicates::Refuse) => {
                        return Err(self.conflict(strands, first, other));
                    }
                    (_, Duplicates::Last) => value(last),
                    (_, Duplicates::Mean) => {
                        known.iter().map(|own| value(own)).sum::<f64>() / known.len() as f64
                    }
                };
            }
            let target = same[0].target as usize;
            let kept = kept * how.factor(same[0].date);
            if !how.merges() {
                out[target] = kept;
            } else if !kept.is_nan() {
                out[target] += kept;
                counts[target] += 1;
            }
        }
        for ((out, count), bin) in out.iter_mut().zip(counts).zip(self.bins.clone()) {
            *out =
                if count == 0 { f64::NAN } else { how.finish(*out, count.into(), how.needed(bin)) };
            found.incomplete += usize::from(count > 0 && out.is_nan());
        }
        Ok(found)
    }

    /// Advice must not have the user merge what are really several series.
    fn conflict(&self, strands: &[Strand<'_>], first: &Dated, second: &Dated) -> IoError {
        let [(strand, _), (other, _)] = [first, second].map(|own| locate(strands, own));
        let here = format!("{}, series {}", place(strands, second), strand.station().id);
        let problem =
            format!("a second value for {}, after that at {}", second.date, place(strands, first));
        let repeats = self.dated.windows(2).filter(|pair| pair[0].date == pair[1].date).count();
        let is_usual = repeats > 3 && 5 * repeats > self.dated.len();
        let remedy = if !strand.is_from(other.body) {
            let doubt = match strand.body.layout.places().next() {
                Some(_) => "if the columns are variables, choose among them with --var",
                None => "if the files are of different series, a column or their names must say so",
            };
            format!("{doubt}; {OVERLAP}")
        } else if is_usual {
            let cause = "many dates come again, so the rows are of several series";
            let Some(unused) = strand.body.description.fact("unused") else {
                return content(here, format!("{problem}; {cause}, and no column says which"));
            };
            let advice = "name the columns that tell them apart with --id-column A,B";
            format!("{cause}; {advice} (not used yet: {unused})")
        } else {
            "if one corrects the other, choose with --duplicates first, last or mean".to_owned()
        };
        ambiguous(here, problem, remedy)
    }
}

/// A value's strand, and its position there.
fn locate<'a>(strands: &[Strand<'a>], dated: &Dated) -> (Strand<'a>, usize) {
    let mut position = dated.source as usize;
    for &strand in strands {
        if position < strand.len() {
            return (strand, position);
        }
        position -= strand.len();
    }
    unreachable!("a timeline is made from its strands")
}

fn place(strands: &[Strand<'_>], dated: &Dated) -> String {
    let (strand, position) = locate(strands, dated);
    strand.place(position)
}
