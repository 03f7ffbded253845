//! Dates that lie just outside the steps that they stand for.

use std::collections::BTreeSet;

use crate::calendar::{Calendar, DAY, HOUR, Moment};
use crate::error::{Result, ambiguous};

/// Where a file's dates lie, against the steps that they stand for.
///
/// ```
/// use isoclime::prelude::*;
/// use isoclime_io::{Reader, Stamps};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("model.csv");
/// std::fs::write(&path, "date,tmax\n2001-02-01,3\n2001-03-01,5\n")?;
/// let data = Reader::new().stamps(Stamps::After).read(&[path])?;
/// assert_eq!(data.axis().to_string(), "2001-01 to 2001-02");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stamps {
    /// In the step, as is usual.
    Within,
    /// At the instant when it ends: 1 February stands for January.
    After,
    /// On the evening before it, as local midnight does in UTC: 31 January 23:00 stands for February.
    Before,
}

impl Stamps {
    /// Moves each moment into the step that it stands for: as `asked`, or else as they plainly
    /// mean, which gets a note.
    pub(crate) fn settle(
        asked: Option<Self>,
        calendar: Calendar,
        moments: Vec<&mut Moment>,
        lost_bounds: bool,
        place: &str,
    ) -> Result<Option<String>> {
        let stamps = match asked {
            Some(stamps) => stamps,
            None => {
                let written: Vec<Moment> = moments.iter().map(|moment| **moment).collect();
                Self::of(calendar, &written, lost_bounds, place)?
            }
        };
        for moment in moments {
            *moment = stamps.apply(calendar, *moment);
        }
        Ok(stamps.note(place).filter(|_| asked.is_none()))
    }

    /// What a record's moments plainly mean. `lost_bounds` says that its file cites bounds which it
    /// does not hold, as files from models that stamp the end of a month often do.
    fn of(calendar: Calendar, moments: &[Moment], lost_bounds: bool, place: &str) -> Result<Self> {
        let (Some(first), Some(last)) = (moments.iter().min(), moments.iter().max()) else {
            return Ok(Self::Within);
        };
        let starts_month = |moment: &Moment| moment.day == 1 && moment.second == 0;
        if moments.iter().all(starts_month) {
            return match (first.month, last.month) {
                _ if !lost_bounds || moments.iter().all(|own| own.month == first.month) => {
                    Ok(Self::Within)
                }
                (1, _) | (_, 12) => Ok(Self::Within),
                (2, 1) => Ok(Self::After),
                _ => Err(ambiguous(
                    place,
                    format!("its time bounds are gone, so {first} may start a month or end one"),
                    "say which with --stamps within or --stamps after",
                )),
            };
        }

        let is_midnight_or_evening = |moment: &Moment| {
            let second = i64::from(moment.second);
            second == 0 || (second > 12 * HOUR && second < DAY && second % (HOUR / 4) == 0)
        };
        if !moments.iter().all(is_midnight_or_evening) {
            return Ok(Self::Within);
        }
        let times: BTreeSet<i64> = moments.iter().map(|moment| moment.second.into()).collect();
        let is_monthly =
            moments.iter().all(|&own| starts_month(&Self::Before.apply(calendar, own)));
        let is_before = match Vec::from_iter(times)[..] {
            // Only midnight under summer time gives these pairs.
            [early, late] if late == 23 * HOUR && [0, 22 * HOUR].contains(&early) => true,
            _ if !is_monthly => false,
            // Some programs stamp a mean with its last hour. Records tend to be of whole years.
            [only] => {
                let starts_on_new_years_eve = first.month == 12;
                let fits_years_as_written =
                    first.month == 1 || (last.month == 12 && first.month != 12);
                let is_late = only >= 22 * HOUR;
                !fits_years_as_written && (is_late || (starts_on_new_years_eve && last.month != 12))
            }
            // The hour changes with summer time, or with the station.
            _ => true,
        };
        Ok(if is_before { Self::Before } else { Self::Within })
    }

    /// A moment in the step that a stamp stands for.
    fn apply(self, calendar: Calendar, stamp: Moment) -> Moment {
        match self {
            Self::After => calendar.moment(calendar.seconds(stamp) - 1),
            Self::Before if stamp.second > 0 => {
                calendar.moment((calendar.day_number(stamp) + 1) * DAY)
            }
            Self::Before | Self::Within => stamp,
        }
    }

    fn note(self, place: &str) -> Option<String> {
        let meaning = match self {
            Self::Within => return None,
            Self::After => "the end of its step",
            Self::Before => "the midnight that follows it",
        };
        Some(format!(
            "{place}: each date was taken as {meaning}; --stamps within keeps it as written"
        ))
    }
}
