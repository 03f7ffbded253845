//! The map of every series' trend.

use isoclime::features::Trends;

use super::Map;
use super::signs::Sign;
use crate::PlotError;
use crate::canvas::{Figure, WIDTH};
use crate::palette::{GREY, Rgb, Shades};

/// The scale holds this share of the slopes, so that a few wild ones do not bleach the rest.
const ON_SCALE: f64 = 0.98;

impl Map<'_> {
    /// Sen's slope of one variable, counted from 0, on a scale that is white at 0. A dot marks a
    /// significant trend without a break, and a cross a break. Series that are not
    /// [comparable](Trends::comparable) are grey.
    ///
    /// ```
    /// use isoclime::prelude::*;
    ///
    /// let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// let year = |i: usize| 0.01 * (i / 30 * (i % 30)) as f64 + 0.1 * ((i * i) as f64).sin();
    /// let grid = SeriesSet::new(TimeAxis::new(1991, 1, 1, 30)?, (0..120).map(year).collect::<Vec<_>>())?;
    /// let figure = isoclime_plot::Map::new(&sites).trends(&Trending::new().fit(&grid)?, 0)?;
    /// assert!(figure.svg().contains("significant (3 of 4)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the trends are not of these sites, there is no such variable, or no series with a trend
    /// has coordinates.
    pub fn trends(&self, trends: &Trends, variable: usize) -> Result<Figure, PlotError> {
        let measured =
            trends.variables().get(variable).ok_or(PlotError::Absent("such variable"))?;
        let (factor, unit) = trends.for_people(variable);
        let shown = trends.comparable(variable);
        let sizes = shown.clone().map(|own| (factor * own.sen.per_decade).abs());
        let shades = Shades::diverging(reach(sizes.collect()), measured.amount);

        let mut indices = vec![Shades::COUNT; trends.series_count()];
        let mut signs = vec![None; trends.series_count()];
        for own in shown.clone() {
            indices[own.series] = shades.index(factor * own.sen.per_decade);
            signs[own.series] =
                own.step.map(|_| Sign::Cross).or(own.significant.then_some(Sign::Dot));
        }
        let mut marks: Vec<_> =
            trends.of_variable(variable).map(|own| (own.series, indices[own.series])).collect();
        // A short record often lies at the site of a long one, which is drawn over it.
        marks.sort_by_key(|&(_, index)| index < Shades::COUNT);

        let count = |sign: Sign| signs.iter().filter(|&&own| own == Some(sign)).count();
        let total = shown.count();
        let mut key =
            format!("• significant ({} of {})", count(Sign::Dot), total - count(Sign::Cross));
        for (count, what) in
            [(count(Sign::Cross), "× has a break"), (marks.len() - total, "grey: other years")]
        {
            if count > 0 {
                key += &format!("; {what} ({count})");
            }
        }

        let colors: Vec<Rgb> =
            (0..Shades::COUNT).map(|index| shades.shade(index)).chain([GREY]).collect();
        let title = format!("Trend of {}, {}", measured.name, trends.axis());
        let mut canvas =
            Map { signs: &signs, ..*self }.draw(title, trends.series_count(), marks, &colors)?;
        canvas.color_bar(
            shades,
            &format!("Sen's slope ({})", format!("{unit} a decade").trim_start()),
        );
        canvas.text([WIDTH / 2.0, canvas.bottom + 10.0], "middle", "", &key);
        canvas.bottom += 18.0;
        Ok(canvas.finish())
    }
}

/// How far the scale reaches to each side of 0.
fn reach(mut sizes: Vec<f64>) -> f64 {
    sizes.sort_unstable_by(f64::total_cmp);
    let within =
        sizes.get((ON_SCALE * sizes.len() as f64) as usize).into_iter().chain(sizes.last());
    within.copied().find(|size| size.is_normal()).unwrap_or(1.0)
}
