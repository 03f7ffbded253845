//! Level and season straight from the normals: the features of `Recipe::Normals`.

use crate::analysis::{Description, Kind, Scale};
use crate::axis::TimeAxis;
use crate::details::{Details, Route};
use crate::feature::{ByFeature, Feature};
use crate::gaps;
use crate::harmonics::{self, Harmonics};
use crate::least_squares::dot;
use crate::normals::Tally;
use crate::recipe::Recipe;
use crate::sampling_error::sampling_errors;

/// Describes series that have one number of steps to a year.
pub(crate) struct Climatology {
    period: usize,
    harmonics: Harmonics,
    /// For each feature, what each normal counts in it.
    basis: Vec<(Feature, Vec<f64>)>,
}

impl Climatology {
    pub(crate) fn new(period: usize) -> Self {
        let harmonics = Harmonics::new(period, period);
        let ones = vec![1.0; period];
        let waves = (0..2).flat_map(|harmonic| harmonics.columns(harmonic, 1, period));
        // Over a whole year these are orthogonal, so each is fitted on its own.
        let fit = |wave: &[f64]| wave.iter().map(|value| value / dot(wave, wave)).collect();
        let fits = [&ones[..]].into_iter().chain(waves).map(fit);
        let basis = Feature::of(Recipe::Normals, period).zip(fits).collect();
        Self { period, harmonics, basis }
    }

    pub(crate) fn width(&self) -> usize {
        self.basis.len()
    }

    /// The features of a value for each step of the year, in the order of their columns.
    pub(crate) fn project(&self, year: &[f64]) -> impl Iterator<Item = f64> {
        self.basis.iter().map(move |(_, weights)| dot(weights, year))
    }

    /// The series must have a value at each step of the year.
    pub(crate) fn describe(&self, axis: TimeAxis, values: &[f64], kind: Kind) -> Description {
        let span = gaps::extent(values).unwrap_or(0..0);
        let first = axis.time(span.start);
        let first_step = (first - 1) % self.period;
        let (scale, mut series) = Scale::apply(Recipe::Normals, &kind.of(&values[span.clone()]));
        let normals: Vec<f64> = Tally::of(self.period, first_step, &series).normals().collect();

        let mut features = ByFeature::default();
        for ((feature, _), value) in self.basis.iter().zip(self.project(&normals)) {
            features[*feature] = value;
        }
        features[Feature::Mu] += scale.center;
        features.scale(scale.unit);

        let filled = gaps::count_missing(&series);
        let observed = series.len() - filled;
        let mut squares = 0.0;
        for (value, &normal) in series.iter_mut().zip(normals.iter().cycle().skip(first_step)) {
            if value.is_nan() {
                *value = normal;
            }
            squares += (*value - normal).powi(2);
        }
        let mut errors = sampling_errors(&series, &self.harmonics, first, self.period, observed);
        errors.scale(scale.unit);

        let mean = if kind == Kind::RootedAmount {
            let as_measured = Tally::of(self.period, first_step, &values[span.clone()]);
            as_measured.normals().sum::<f64>() / self.period as f64
        } else {
            features[Feature::Mu]
        };
        let has = |harmonic: usize| harmonic < harmonics::count(self.period);
        let details = Details {
            first: span.start,
            last: span.end - 1,
            filled,
            wild: 0,
            mean,
            weather: (squares / observed as f64).sqrt() * scale.unit,
            routes: [0, 1].map(|own| if has(own) { Route::LeastSquares } else { Route::Absent }),
            smooth_trend: true,
            converged: true,
        };
        Description { values: features, errors, details }
    }
}
