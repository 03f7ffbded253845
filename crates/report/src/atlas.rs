//! What the maps of one page share.

use isoclime::features::{Features, SeriesSource, Sites};
use isoclime_plot::Map;

use crate::front_end::{FrontEnd, Setting};
use crate::page::Report;

pub(crate) struct Atlas<'a> {
    /// Absent if no series with a row has coordinates.
    sites: Option<&'a Sites>,
    names: Vec<String>,
}

impl<'a> Atlas<'a> {
    pub(crate) fn new(features: &'a Features, source: &'a dyn SeriesSource) -> Self {
        Self::of(
            features.sites().or(source.sites()),
            features.series_numbers().iter().copied(),
            source,
        )
    }

    /// For a result that has only some `series`.
    pub(crate) fn of(
        sites: Option<&'a Sites>,
        mut series: impl Iterator<Item = usize>,
        source: &dyn SeriesSource,
    ) -> Self {
        let sites =
            sites.filter(|sites| series.any(|series| !sites.coordinates()[series][0].is_nan()));
        let mut names = Vec::new();
        if sites.is_some_and(|sites| sites.shape().is_none()) {
            names.extend((0..source.count()).map(|series| source.full_name(series)));
        }
        Self { sites, names }
    }

    pub(crate) fn map(&self) -> Option<Map<'_>> {
        self.sites.map(|sites| Map::new(sites).names(&self.names))
    }
}

/// The map with a user's title, if there is one.
pub(crate) fn titled<'a>(map: Map<'a>, title: &'a Option<String>) -> Map<'a> {
    title.as_ref().map_or(map, |title| map.title(title))
}

impl Report {
    pub(crate) fn no_map(&mut self, front_end: &FrontEnd) {
        self.text(format!(
            "There is no map, because the series have no coordinates. Give them with {}.",
            front_end.spell(Setting::Sites)
        ));
    }
}
