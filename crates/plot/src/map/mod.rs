//! Maps of grids and stations.

mod drawing;
mod insets;
mod outlines;
mod projection;
mod shifts;
mod signs;
mod trends;

use isoclime::Zones;
use isoclime::features::{Features, Sites};
use isoclime::zones::Classification;

use crate::PlotError;
use crate::axis::range;
use crate::canvas::Figure;
use crate::palette::{GREY, PALE, Rgb, Shades, color, koppen_color};

/// Maps of the series at some sites, with coastlines and national borders, in a plate carrée that
/// has true proportions at its middle latitude. Outlying islands get small maps of their own.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let map = isoclime_plot::Map::new(grid.sites().unwrap());
/// assert!(map.zones(&zones)?.svg().contains("Longitude"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Map<'a> {
    sites: &'a Sites,
    names: &'a [String],
    title: Option<&'a str>,
    /// What is drawn over each series, if anything is.
    signs: &'a [Option<signs::Sign>],
}

/// A series and the index of its colour.
type Mark = (usize, usize);

impl<'a> Map<'a> {
    /// Starts from the sites of the source that was zoned.
    pub fn new(sites: &'a Sites) -> Self {
        Self { sites, names: &[], title: None, signs: &[] }
    }

    /// A name for each station. They show on hovering, and on the map if there are few.
    pub fn names(self, names: &'a [String]) -> Self {
        Self { names, ..self }
    }

    /// A title in place of the usual one.
    pub fn title(self, title: &'a str) -> Self {
        Self { title: Some(title), ..self }
    }

    /// The zones.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert!(map.zones(&zones)?.svg().contains("Zone 2 (2)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the zones are not of these sites, or none has coordinates.
    pub fn zones(&self, zones: &Zones) -> Result<Figure, PlotError> {
        let features = zones.features();
        let colors: Vec<Rgb> = (0..zones.k()).map(color).collect();
        let fitted = features.series_numbers().iter().copied().zip(zones.labels().iter().copied());
        // A short record often lies at the site of a long one, which is drawn over it.
        let marks = zones.placed().iter().map(|own| (own.series, own.zone)).chain(fitted).collect();
        let mut canvas = self.draw(
            format!("Climate zones, {}", features.axis()),
            features.series_count(),
            marks,
            &colors,
        )?;
        let with_placed = |(zone, (color, label)): (usize, (Rgb, String))| match zones
            .placed()
            .iter()
            .filter(|own| own.zone == zone)
            .count()
        {
            0 => (color, label),
            placed => (color, label.replace(')', &format!(" + {placed} placed)"))),
        };
        canvas.legend(crate::zones::legend(zones).enumerate().map(with_placed));
        Ok(canvas.finish())
    }

    /// Each series' class.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// let sites = Sites::stations(vec![[-3.6, 42.4], [-8.6, 42.2]])?;
    /// let trees = isoclime::zones::Classification::new("trees", [Some("pine"), Some("oak")]);
    /// assert!(isoclime_plot::Map::new(&sites).classes(&trees)?.svg().contains("pine"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no series with a class has coordinates.
    pub fn classes(&self, classification: &Classification) -> Result<Figure, PlotError> {
        let usual: Option<Vec<Rgb>> =
            classification.classes().iter().map(|own| koppen_color(own)).collect();
        let colors =
            usual.unwrap_or_else(|| (0..classification.classes().len()).map(color).collect());
        let count = self.sites.coordinates().len();
        let marks =
            (0..count).filter_map(|series| Some((series, classification.number_of(series)?)));
        let title = format!("Classes: {}", classification.name());
        let mut canvas = self.draw(title, count, marks.collect(), &colors)?;
        let names = classification.classes().iter().map(|name| crate::canvas::shortened(name, 40));
        canvas.legend(colors.into_iter().zip(names));
        Ok(canvas.finish())
    }

    /// One column of the features. `label` names it, with its unit.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert_eq!(map.feature(zones.features(), 0, "mu (°C)")?.title(), "Feature mu (°C)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if there is no such column.
    pub fn feature(
        &self,
        features: &Features,
        column: usize,
        label: &str,
    ) -> Result<Figure, PlotError> {
        let values: Option<Vec<f64>> =
            (0..features.len()).map(|row| features.row(row).get(column).copied()).collect();
        let values = values.ok_or(PlotError::Absent("such column"))?;
        let (low, high) = range(values.iter().copied());
        self.shaded(
            format!("Feature {label}"),
            label,
            features,
            &values,
            Shades::viridis(low, high),
        )
    }

    /// Each series' mean of one variable, counted from 0, in the unit of the series. That of an
    /// amount is the [total of a year](isoclime::features::Variable::yearly), where there is one.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// let sites = Sites::stations(vec![[-3.6, 42.4], [-8.6, 42.2]])?;
    /// let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 90 + i % 12)).collect();
    /// let rain = SeriesSet::monthly(2001, 1, &values, 2)?
    ///     .measuring([Variable::new("rain").with_unit("mm").as_total()])?;
    /// let figure = isoclime_plot::Map::new(&sites).means(&Extractor::new().extract(&rain)?, 0)?;
    /// assert!(figure.svg().contains("rain (mm a year)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if there is no such variable.
    pub fn means(&self, features: &Features, variable: usize) -> Result<Figure, PlotError> {
        let measured =
            features.variables().get(variable).ok_or(PlotError::Absent("such variable"))?;
        let (factor, unit) = measured.for_people(features.axis());
        let mean = |row: usize| factor * features.details(row)[variable].mean;
        let means: Vec<f64> = (0..features.len()).map(mean).collect();
        let name = &measured.name;
        let label = if unit.is_empty() { name.clone() } else { format!("{name} ({unit})") };
        let (low, high) = range(means.iter().copied());
        self.shaded(format!("Mean {name}"), &label, features, &means, Shades::viridis(low, high))
    }

    /// Each series' confidence in its zone.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).stability(3).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert_eq!(map.confidence(&zones)?.title(), "Confidence");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if stability was not measured.
    pub fn confidence(&self, zones: &Zones) -> Result<Figure, PlotError> {
        let confidence = zones.stability().ok_or(PlotError::Absent("stability"))?.confidence();
        self.shaded(
            "Confidence".into(),
            "Share of resampled records in the same zone",
            zones.features(),
            confidence,
            Shades::viridis(0.0, 1.0),
        )
    }

    /// Which series were complete, filled or left out.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert!(map.left_out(zones.features())?.svg().contains("Gaps filled (1)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones).
    pub fn left_out(&self, features: &Features) -> Result<Figure, PlotError> {
        let used = features.series_numbers().iter().enumerate().map(|(row, &series)| {
            (series, usize::from(features.details(row).iter().any(|details| details.filled > 0)))
        });
        let marks: Vec<Mark> =
            used.chain(features.excluded().iter().map(|excluded| (excluded.series, 2))).collect();
        let count = |kind: usize| marks.iter().filter(|mark| mark.1 == kind).count();
        let colors = [GREY, color(4), color(5)];
        let legend: Vec<_> = ["No gaps", "Gaps filled", "Left out"]
            .iter()
            .enumerate()
            .map(|(kind, name)| (colors[kind], format!("{name} ({})", count(kind))))
            .collect();
        let mut canvas =
            self.draw("Series filled or left out".into(), features.series_count(), marks, &colors)?;
        canvas.legend(legend);
        Ok(canvas.finish())
    }

    /// A value that is NaN shows pale.
    fn shaded(
        &self,
        title: String,
        label: &str,
        features: &Features,
        values: &[f64],
        shades: Shades,
    ) -> Result<Figure, PlotError> {
        let colors: Vec<Rgb> =
            (0..Shades::COUNT).map(|index| shades.shade(index)).chain([PALE]).collect();
        let index = |&value: &f64| if value.is_nan() { Shades::COUNT } else { shades.index(value) };
        let marks = features.series_numbers().iter().copied().zip(values.iter().map(index));
        let mut canvas = self.draw(title, features.series_count(), marks.collect(), &colors)?;
        canvas.color_bar(shades, label);
        Ok(canvas.finish())
    }
}
