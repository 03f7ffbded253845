//! The page of shifts: the maps side by side, the areas through time, and then each period.

use isoclime::Shifts;
use isoclime::features::SeriesSource;
use isoclime_plot::{self as plot, Figure, Map};
use rayon::prelude::*;

use super::ShiftsSummary;
use super::wording::in_words;
use crate::atlas::{Atlas, titled};
use crate::error::Result;
use crate::front_end::Setting;
use crate::page::Report;

impl ShiftsSummary<'_> {
    /// The page: a map of each period in the same colours, the areas through time, and what changed.
    ///
    /// # Errors
    /// If a figure cannot be drawn, which the shifts of this source should never cause.
    pub fn report(&self) -> Result<Report> {
        let shifts = self.shifts;
        let atlas = Atlas::new(shifts.base().features(), self.source);
        let mut page = Report::titled(self.title(), &self.front_end);
        page.paragraphs(shifts.periods().iter().map(|period| self.findings(period).join(" ")));
        page.paragraphs(self.runs());
        match atlas.map() {
            Some(map) => self.side_by_side(map, &mut page)?,
            None => page.no_map(&self.front_end),
        }
        page.figure("areas", plot::areas(shifts));
        page.table(self.base_table());

        self.changes(atlas.map(), &mut page)?;
        page.heading("When");
        match self.emergence() {
            Some(sentence) => page.text(
                sentence + " A window is dated by its middle year. A late date may still be noise.",
            ),
            None => page.text(format!(
                "Add {} to see the areas year by year, and when each series leaves its zone.",
                self.front_end.spell(Setting::Window)
            )),
        }
        if let Some(map) = atlas.map().filter(|_| !shifts.windows().is_empty()) {
            page.figure("emergence", map.emergence(shifts)?);
        }

        page.heading("How to read this");
        page.text(
            "Zones are followed by level and season. A climate has no analogue if it lies outside \
             what the zones' own series span, by more than a margin for sampling. A move is beyond \
             noise if two samples of years from one climate would differ as much at most once in a \
             hundred times. Where zones are cuts through a continuum, a series near a border moves \
             with a small change, and one far from it stays with a large one.",
        );
        page.notes(&self.front_end, &self.notes());
        let model = shifts.model();
        let settings =
            format!("The zones were found by {} over {}.", model.method(), model.period());
        Ok(page.finish(&settings, &self.front_end))
    }

    fn side_by_side(&self, map: Map<'_>, page: &mut Report) -> Result<()> {
        let shifts = self.shifts;
        let subject = self.front_end.title.as_deref().unwrap_or("Climate zones");
        let title = |years| Some(format!("{}: {subject}", in_words(&years)));
        let base = title(shifts.base_years());
        page.figure("base", titled(map, &base).assignment(shifts.model(), shifts.base())?);
        let draw = |period: usize| -> Result<Figure> {
            Ok(titled(map, &title(shifts.periods()[period].years.clone()))
                .period(shifts, period)?)
        };
        let figures: Vec<_> = (0..shifts.periods().len()).into_par_iter().map(draw).collect();
        for (number, figure) in (1..).zip(figures) {
            page.figure(&format!("period-{number}"), figure?);
        }
        Ok(())
    }

    fn changes(&self, map: Option<Map<'_>>, page: &mut Report) -> Result<()> {
        let shifts = self.shifts;
        for (position, period) in shifts.periods().iter().enumerate() {
            page.heading(format!("What has changed by {}", in_words(&period.years)));
            if let Some(map) = map {
                page.figure(&format!("changes-{}", position + 1), map.changes(shifts, position)?);
                if shifts.runs() > 1 {
                    page.figure(
                        &format!("agreement-{}", position + 1),
                        map.agreement(shifts, position)?,
                    );
                }
            }
            page.table(self.period_table(period));
            page.text("The transitions, as shares of the whole:");
            page.table(self.transitions(period));
        }
        Ok(())
    }
}

impl Report {
    /// The page of some shifts: the short form of [`ShiftsSummary::report`].
    ///
    /// # Errors
    /// If the shifts are not of this source.
    pub fn shifts(shifts: &Shifts, source: &dyn SeriesSource) -> Result<Self> {
        ShiftsSummary::new(shifts, source)?.report()
    }
}
