//! The Köppen-Geiger classes.

use std::fmt;

use rayon::prelude::*;

use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result};
use crate::excerpt::Excerpt;
use crate::extractor::Extractor;
use crate::meaning::Meaning;
use crate::normals::Tally;
use crate::source::{SeriesSource, for_each_block, stride};
use crate::units::Conversion;
use crate::variable::Variable;

/// The fewest values that a month's normal may rest on.
const FEWEST_YEARS: f64 = 3.0;
/// No month's normal lies outside these degrees Celsius.
const ON_EARTH: std::ops::Range<f64> = -80.0..50.0;

/// One of the 30 Köppen-Geiger classes, by the rules of Beck et al. (2018), Scientific Data
/// 5:180214, with 0 °C between C and D. Summer is the warmer of April to September and October to
/// March, so they hold in both hemispheres. It displays as its letters.
///
/// ```
/// use isoclime_features::Koppen;
///
/// let degrees = [11.0, 12.0, 15.0, 17.0, 21.0, 25.0, 28.0, 28.0, 25.0, 20.0, 15.0, 12.0];
/// let millimetres = [65.0, 50.0, 35.0, 55.0, 30.0, 10.0, 2.0, 5.0, 25.0, 70.0, 90.0, 100.0];
/// assert_eq!(Koppen::of(&degrees, &millimetres).unwrap().to_string(), "Csa");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Koppen {
    group: char,
    second: char,
    third: Option<char>,
}

impl fmt::Display for Koppen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&[self.group, self.second].into_iter().chain(self.third).collect::<String>())
    }
}

struct Spread {
    least: f64,
    most: f64,
    sum: f64,
}

impl Spread {
    fn of(values: &[f64]) -> Self {
        Self {
            least: values.iter().copied().fold(f64::INFINITY, f64::min),
            most: values.iter().copied().fold(f64::NEG_INFINITY, f64::max),
            sum: values.iter().sum(),
        }
    }

    /// Of April to September, and of October to March.
    fn of_halves(months: &[f64; 12]) -> [Self; 2] {
        [Self::of(&months[3..9]), Self::of(&[&months[9..], &months[..3]].concat())]
    }
}

impl Koppen {
    /// The class of twelve normals of mean temperature in °C and of precipitation in mm, January
    /// first. `None` if one is not finite.
    pub fn of(celsius: &[f64; 12], millimetres: &[f64; 12]) -> Option<Self> {
        if !celsius.iter().chain(millimetres).all(|value| value.is_finite()) {
            return None;
        }
        let heat = Spread::of(celsius);
        let rain = Spread::of(millimetres);
        let mean = heat.sum / 12.0;
        let [from_april, from_october] = Spread::of_halves(celsius);
        let mut halves = Spread::of_halves(millimetres);
        if from_october.sum > from_april.sum {
            halves.reverse();
        }
        let [summer, winter] = halves;
        let class = |group, second, third| Some(Self { group, second, third });

        let threshold = match 0.7 * rain.sum {
            most if winter.sum > most => 2.0 * mean,
            most if summer.sum > most => 2.0 * mean + 28.0,
            _ => 2.0 * mean + 14.0,
        };
        if rain.sum < 10.0 * threshold {
            let dryness = if rain.sum < 5.0 * threshold { 'W' } else { 'S' };
            return class('B', dryness, Some(if mean >= 18.0 { 'h' } else { 'k' }));
        }
        if heat.least >= 18.0 {
            let season = match rain.least {
                60.0.. => 'f',
                least if least >= 100.0 - rain.sum / 25.0 => 'm',
                _ => 'w',
            };
            return class('A', season, None);
        }
        if heat.most <= 10.0 {
            return class('E', if heat.most > 0.0 { 'T' } else { 'F' }, None);
        }

        let has_dry_summer = summer.least < 40.0 && summer.least < winter.most / 3.0;
        let has_dry_winter = winter.least < summer.most / 10.0;
        let dry_season = match (has_dry_summer, has_dry_winter) {
            (true, true) if summer.sum > winter.sum => 'w',
            (true, _) => 's',
            (false, true) => 'w',
            (false, false) => 'f',
        };
        let warmth = match celsius.iter().filter(|&&month| month > 10.0).count() {
            _ if heat.most >= 22.0 => 'a',
            4.. => 'b',
            _ if heat.least < -38.0 => 'd',
            _ => 'c',
        };
        class(if heat.least > 0.0 { 'C' } else { 'D' }, dry_season, Some(warmth))
    }

    /// The class of each series of a monthly source, from the normals of two of its variables,
    /// counted from 0, over a period. A series needs each month three times in both.
    ///
    /// Units are [converted](crate::Converted), and taken for °C and mm if they are not stated. A
    /// plain depth is a month's total. [Wild values](Extractor#wild-values) are left out.
    ///
    /// ```
    /// use isoclime_features::{Koppen, SeriesSet, SeriesSource, Variable};
    ///
    /// let values = [[300.0; 36], [7.0; 36]].concat();
    /// let variables = [Variable::new("tas").with_unit("K"), Variable::new("pr").with_unit("mm/day")];
    /// let jungle = SeriesSet::monthly(2001, 1, &values, 2)?.measuring(variables)?;
    /// assert_eq!(Koppen::of_series(&jungle, 0, 1, jungle.axis())?[0].unwrap().to_string(), "Af");
    /// # Ok::<(), isoclime_features::FeatureError>(())
    /// ```
    ///
    /// # Errors
    /// If the source does not hold all twelve months, the name of the temperature says that it is
    /// a maximum or a minimum, a unit does not convert, most series'
    /// temperatures are not those of Earth in that unit, or as [`Extractor::excerpt`].
    pub fn of_series(
        source: &dyn SeriesSource,
        temperature: usize,
        precipitation: usize,
        period: TimeAxis,
    ) -> Result<Vec<Option<Self>>> {
        if source.axis().period() != 12 {
            let what = "steps a year for Köppen classes";
            return Err(FeatureError::Mismatch {
                what,
                found: source.axis().period(),
                expected: 12,
            });
        }
        let both = Excerpt::new(source).variables(&[temperature, precipitation])?;
        if both.variable(0).meaning().is_some_and(|own| own != Meaning::MeanTemperature) {
            return Err(FeatureError::NoMeanTemperature { variable: both.variable(0).name });
        }
        let extractor = match period.period() {
            12 => Extractor::new().over(period),
            _ => Extractor::new().years(period.year_range()),
        };
        let both = extractor.non_negative(&[1]).excerpt(&both)?;
        let axis = both.axis();
        let conversions = [
            conversion(both.variable(0), &Variable::new("").with_unit("°C"), axis)?,
            conversion(both.variable(1), &Variable::new("").with_unit("mm").as_total(), axis)?,
        ];

        let normals = |values: &[f64], conversion: &Conversion| {
            let tally = Tally::of(12, axis.offset, values);
            let mut normals: [f64; 12] = tally.normals().collect::<Vec<_>>().try_into().ok()?;
            conversion.apply(&mut normals, 0);
            tally.counts().iter().all(|&count| count >= FEWEST_YEARS).then_some(normals)
        };
        let classify = |values: &[f64]| {
            let (heat, rain) = values.split_at(axis.len());
            let normals = normals(heat, &conversions[0]).zip(normals(rain, &conversions[1]));
            match normals {
                Some((heat, _)) if !heat.iter().all(|month| ON_EARTH.contains(month)) => {
                    Found::Impossible
                }
                Some((heat, rain)) => Self::of(&heat, &rain).map_or(Found::Nothing, Found::Class),
                None => Found::Nothing,
            }
        };
        let mut found = Vec::with_capacity(source.count());
        for_each_block(&both, |_, values| {
            found.par_extend(values.par_chunks(stride(&both)).map(classify));
            Ok(())
        })?;

        let class =
            |found: &Found| if let Found::Class(class) = found { Some(*class) } else { None };
        let impossible = found.iter().filter(|own| matches!(own, Found::Impossible)).count();
        if impossible > found.iter().filter_map(class).count() {
            return Err(FeatureError::NotCelsius { variable: both.variable(0).name });
        }
        Ok(found.iter().map(class).collect())
    }
}

enum Found {
    Class(Koppen),
    /// Its temperatures are in another unit than they say.
    Impossible,
    Nothing,
}

fn conversion(own: Variable, wanted: &Variable, axis: TimeAxis) -> Result<Conversion> {
    let stated = if own.symbol().is_empty() { wanted } else { &own };
    let as_total = || Conversion::between(&stated.clone().as_total(), wanted, axis);
    let found =
        if stated.is_rate() { Conversion::between(stated, wanted, axis) } else { as_total() };
    found.ok_or_else(|| FeatureError::OtherUnit {
        variable: own.name.clone(),
        found: own.unit.clone(),
        expected: wanted.unit.clone(),
    })
}
