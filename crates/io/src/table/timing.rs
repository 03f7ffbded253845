//! Where a table has its dates. Each row carries some parts of the date, and the header the rest.

use super::across::{self, Across, Heading};
use super::header::Source;
use super::kinds::Kind;
use super::names::{Role, has_role};
use super::sheet::Sheet;
use crate::dates::parse_time_of_day;
use crate::error::{Result, ambiguous, content};
use crate::reader::Reader;
use crate::spelling::{is_among, month_named};

/// What a column adds to the date of its row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Part {
    Date,
    Year,
    /// Such as 1931.042.
    DecimalYear,
    Month,
    Day,
    /// A dekad or a pentad, with its days.
    DaysOfMonth(u32),
    DayOfYear,
    Time,
    Minute,
}

impl Part {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Date => "date",
            Self::Year | Self::DecimalYear => "year",
            Self::Month => "month",
            Self::Day => "day",
            Self::DaysOfMonth(_) => "part of a month",
            Self::DayOfYear => "day of the year",
            Self::Time => "time of day",
            Self::Minute => "minute",
        }
    }
}

/// With neither, each row is the next year.
#[derive(Default)]
pub(super) struct Timing {
    pub(super) down: Vec<(usize, Part)>,
    pub(super) across: Across,
}

impl Timing {
    pub(super) fn columns_down(&self) -> Vec<usize> {
        self.down.iter().map(|&(column, _)| column).collect()
    }

    /// `labels` are the columns that are known to tell series apart.
    pub(super) fn of(reader: &Reader, sheet: &Sheet, labels: &[usize]) -> Result<Self> {
        let mut search = Search { reader, sheet, labels, found: Self::default() };
        search.run()?;
        Ok(search.found)
    }
}

struct Search<'a> {
    reader: &'a Reader,
    sheet: &'a Sheet,
    labels: &'a [usize],
    found: Timing,
}

impl Search<'_> {
    fn run(&mut self) -> Result<()> {
        let sheet = self.sheet;
        let named_date = match &self.reader.time_column {
            Some(name) => Some(sheet.column(name)?),
            None => sheet
                .roles(Role::Date)
                .chain(sheet.role(Role::Month))
                .chain(sheet.role(Role::Year).filter(|&own| {
                    sheet.kind(own) == Kind::Date && !across::names_two_years(sheet, own)
                }))
                .find(|&own| sheet.holds_dates(own) || sheet.counts_years(own)),
        };
        let holds_years = |&column: &usize| {
            sheet.mostly(column, |cell| cell.len() == 4) || sheet.counts_years(column)
        };
        if let Some(date) = named_date.filter(|own| !holds_years(own)) {
            self.start_at_date(date);
            return Ok(());
        }

        let named_year = named_date.or(sheet.role(Role::Year));
        let dated = across::dated_columns(sheet);
        let unnamed_date = self
            .unnamed()
            .take(8)
            .find(|&own| sheet.kind(own) == Kind::Date || sheet.spells_dates(own));
        // Station numbers look like dates, so a column of dates outranks a header of digits.
        let has_own_dates = named_year.or(unnamed_date).or(sheet.role(Role::Date)).is_some();
        let is_digits = |&own: &usize| {
            sheet.names()[own]
                .trim_start_matches(char::is_alphabetic)
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        let are_stations = has_own_dates && dated.iter().all(is_digits);
        if !dated.is_empty() && !are_stations {
            self.found.across = across::dates(self.reader, sheet, &dated)?;
            if across::are_years(sheet, &dated) && !self.add_month() && self.add_day_of_year() {
                for (_, heading) in &mut self.found.across {
                    if let Heading::Year(year) = *heading {
                        *heading = Heading::YearOfDays(year);
                    }
                }
            }
            return self.require_months_in_one_year();
        }

        let is_headerless = sheet.header.source == Source::None;
        // A column called year may hold the year's mean.
        let counted = self.unnamed().take(8).find(|&own| sheet.counts_years(own));
        let year = named_year
            .filter(|&own| !sheet.has_fractions(own) || sheet.counts_years(own))
            .or(counted)
            .or(named_year);
        let is_evident = unnamed_date.is_some()
            || if year.is_some() { sheet.keys.len() <= 2 } else { self.reader.undated };
        if is_headerless && !is_evident {
            return Err(ambiguous(
                &sheet.file,
                format!("no header names its {} columns", sheet.keys.len()),
                "give their names with --names, such as year,month,day,tmax, or year,1..12 for months across",
            ));
        }
        if let Some(year) = year {
            self.start_at_year(year)?;
            if self.found.down.len() + self.found.across.len() > 1 || unnamed_date.is_none() {
                return Ok(());
            }
        }
        match unnamed_date.or(sheet.role(Role::Date).filter(|_| !self.reader.undated)) {
            Some(date) => self.start_at_date(date),
            None if self.reader.undated => {}
            None => {
                let problem = "no dates were found, in a column or in the header; name their column with --time-column";
                return Err(content(&sheet.file, problem));
            }
        }
        Ok(())
    }

    /// The columns whose names say nothing.
    fn unnamed(&self) -> impl Iterator<Item = usize> {
        let is_free = |column: &usize| {
            !has_role(&self.sheet.keys[*column])
                && !self.labels.contains(column)
                && !self.found.columns_down().contains(column)
        };
        (0..self.sheet.keys.len()).filter(is_free)
    }

    fn add(&mut self, column: Option<usize>, part: Part) -> bool {
        self.found.down.extend(column.map(|column| (column, part)));
        column.is_some()
    }

    fn start_at_date(&mut self, date: usize) {
        self.found.down = vec![(date, Part::Date)];
        self.found.across = across::days(self.reader, self.sheet).unwrap_or_default();
        self.add_time();
    }

    fn start_at_year(&mut self, year: usize) -> Result<()> {
        let sheet = self.sheet;
        // 1931.01 to 1931.12 are months.
        let fractions =
            || sheet.cells(year).filter_map(|cell| cell.parse::<f64>().ok()).map(f64::fract);
        if fractions().any(|fraction| fraction > 0.0) {
            let is_decimal = fractions().any(|fraction| fraction > 0.125);
            self.add(Some(year), if is_decimal { Part::DecimalYear } else { Part::Date });
            return Ok(());
        }
        self.add(Some(year), Part::Year);
        if self.add_month() {
            if self.found.down.len() == 2 {
                self.found.across = across::days(self.reader, sheet).unwrap_or_default();
            }
        } else if let Some(months) = across::months(sheet, year)? {
            self.found.across = months;
            self.add(self.finer(Role::Day, 31), Part::Day);
        } else if self.add_day_of_year() {
            self.add_time();
        } else {
            self.found.across = across::days_of_year(sheet).unwrap_or_default();
        }
        let is_finer = self.found.down.len() > 1 || !self.found.across.is_empty();
        let years_across = self
            .found
            .across
            .iter()
            .any(|(_, heading)| matches!(heading, Heading::Month(_, 1 | -1)));
        if is_finer
            && !years_across
            && (across::spans_two_years(sheet, year) || self.turns_in_midyear())
        {
            let problem = format!(
                "{} spans two calendar years, so the year of each month is not known",
                sheet.names()[year]
            );
            return Err(ambiguous(
                &sheet.file,
                problem,
                "add a column of dates, or of calendar years called year",
            ));
        }
        Ok(())
    }

    /// Whether the year mostly goes up by one between months that follow each other in a calendar year.
    fn turns_in_midyear(&self) -> bool {
        let [(year, _), (month, Part::Month), ..] = self.found.down[..] else { return false };
        let dates = self.sheet.sample.rows().filter_map(|row| {
            let month = month_in(row.get(month))?;
            Some((row.get(year).parse::<i64>().ok()?, u16::from(month)))
        });
        let dates: Vec<(i64, u16)> = dates.collect();
        let turns = dates.windows(2).filter(|pair| pair[1].0.checked_sub(pair[0].0) == Some(1));
        let in_midyear = turns.clone().filter(|pair| pair[1].1 == pair[0].1 + 1).count();
        dates.len() > 12 && 2 * in_midyear > turns.count()
    }

    /// Under a heading of one year, months that run from October into January may be of two.
    fn require_months_in_one_year(&self) -> Result<()> {
        let [(column, Part::Month), ..] = self.found.down[..] else { return Ok(()) };
        let mut months: Vec<u8> = self.sheet.cells(column).filter_map(month_in).collect();
        months.dedup();
        months.truncate(12);
        let is_in_order = months.windows(2).all(|pair| pair[1] == pair[0] % 12 + 1);
        if is_in_order && !months.is_sorted() && months.len() > 2 {
            let problem = "the months run into the next year, so the year of each is not known";
            return Err(ambiguous(
                &self.sheet.file,
                problem,
                "list them from January, under calendar years",
            ));
        }
        Ok(())
    }

    fn add_day_of_year(&mut self) -> bool {
        let passes_31 = |&day: &usize| self.sheet.greatest_whole(day).is_some_and(|most| most > 31);
        let day = self.sheet.role(Role::DayOfYear).or(self.sheet.role(Role::Day).filter(passes_31));
        self.add(day, Part::DayOfYear)
    }

    /// Adds the month, and the finer parts that follow it.
    fn add_month(&mut self) -> bool {
        let sheet = self.sheet;
        let month = sheet
            .role(Role::Month)
            .filter(|&own| sheet.keys[own] != "mm" || sheet.mostly(own, |cell| cell.len() <= 2));
        let month =
            month.or_else(|| self.unnamed().take(8).find(|&own| sheet.holds_month_names(own)));
        let has_month = self.add(month.or_else(|| self.counter(12)), Part::Month);
        if has_month && self.add(self.finer(Role::Day, 31), Part::Day) {
            self.add_time();
        } else if has_month {
            for (names, days) in [("dekad dekade dek decada", 10), ("pentad", 5)] {
                self.add(
                    sheet.keys.iter().position(|key| is_among(key, names)),
                    Part::DaysOfMonth(days),
                );
            }
        }
        has_month
    }

    fn add_time(&mut self) {
        let is_time = |cell: &str| {
            (cell.contains(':') || cell.ends_with("UTC")) && parse_time_of_day(cell).is_some()
        };
        let unnamed = || {
            self.unnamed()
                .take(8)
                .find(|&own| self.sheet.mostly(own, is_time) && self.rows_repeat())
        };
        let hour = self.finer(Role::Hour, 0).or_else(unnamed);
        if self.add(hour, Part::Time) {
            let is_minute = |next: &usize| {
                self.sheet.keys.get(*next).is_some_and(|key| is_among(key, "minute min mm mi"))
            };
            let minute = hour.map(|hour| hour + 1).filter(is_minute);
            self.add(
                minute.filter(|&own| self.sheet.greatest_whole(own).is_some_and(|most| most < 60)),
                Part::Minute,
            );
        }
    }

    fn rows_repeat(&self) -> bool {
        self.sheet.repeats_often(&[self.labels, &self.found.columns_down()].concat())
    }

    /// Agencies also have a "day" for the day of a monthly extreme, and an "hour" likewise. Such a
    /// column is part of the date only if it is beside the others, or rows repeat without it.
    fn finer(&self, role: Role, most: u64) -> Option<usize> {
        let coarser = self.found.columns_down();
        let mut named: Vec<usize> =
            self.sheet.roles(role).filter(|own| !coarser.contains(own)).collect();
        named.sort_unstable();
        let is_beside = |&&column: &&usize| {
            coarser.iter().any(|&other| column.abs_diff(other) == 1)
                && self.sheet.kind(column) != Kind::Empty
        };
        let beside = named.iter().find(is_beside);
        beside
            .or_else(|| named.first().filter(|_| self.rows_repeat()))
            .copied()
            .or_else(|| self.counter(most))
    }

    /// The column after the last part, if its name says nothing but it counts up to `most`.
    fn counter(&self, most: u64) -> Option<usize> {
        let next = self.found.down.last()?.0 + 1;
        let counts = most > 0
            && self.unnamed().any(|own| own == next)
            && self.sheet.greatest_whole(next) == Some(most);
        (counts && self.rows_repeat()).then_some(next)
    }
}

fn month_in(cell: &str) -> Option<u8> {
    cell.parse().ok().or_else(|| month_named(cell))
}
