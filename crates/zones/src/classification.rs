//! Other classes of the same series, and how the zones lie to them.

use std::collections::HashMap;

use isoclime_features::FeatureError;
use isoclime_validity::adjusted_rand_index;

use crate::error::Result;
use crate::zones::Zones;

/// A named class for each series of a source, or for some: its Köppen class, its province, its
/// vegetation.
///
/// ```
/// # use isoclime_features::SeriesSet;
/// use isoclime_zones::{Classification, Zoning};
///
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + ((i * i) as f64).sin();
/// # let values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # let stations = SeriesSet::monthly(2001, 1, &values, 4)?;
/// // Two cold `stations`, and then two warm ones.
/// let trees = Classification::new("trees", [Some("pine"), Some("oak"), Some("oak"), None]);
/// let zones = Zoning::new().k(2).fit(&stations)?.with_classification(trees)?;
///
/// let table = zones.cross_tables().remove(0);
/// assert_eq!(table.counts, [[1, 1], [1, 0]]);
/// assert_eq!(table.main_classes(1), [("oak", 1.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Classification {
    name: String,
    classes: Vec<String>,
    by_series: Vec<Option<usize>>,
}

/// How much of each zone lies in each class, among the fitted series that have one.
///
/// [`Classification`] has an example.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CrossTable<'a> {
    /// The classes.
    pub classification: &'a Classification,
    /// For each zone, the number of its series in each class.
    pub counts: Vec<Vec<usize>>,
    /// For each zone, each class's share of it: of its area where cells weigh by area.
    pub shares: Vec<Vec<f64>>,
    /// The adjusted Rand index of zones and classes, if two series or more have a class.
    pub agreement: Option<f64>,
}

impl Classification {
    /// The name of one that holds [`Koppen`](isoclime_features::Koppen) classes.
    pub const KOPPEN: &'static str = "koppen";

    /// From the class of each series, or `None` for one that has none.
    pub fn new(name: &str, by_series: impl IntoIterator<Item = Option<impl ToString>>) -> Self {
        let texts: Vec<Option<String>> =
            by_series.into_iter().map(|own| Some(own?.to_string())).collect();
        let mut numbers: HashMap<&String, usize> =
            texts.iter().flatten().map(|own| (own, 0)).collect();
        let mut classes: Vec<&String> = numbers.keys().copied().collect();
        let value = |class: &String| class.parse().unwrap_or(f64::INFINITY);
        classes.sort_by(|a, b| value(a).total_cmp(&value(b)).then(a.cmp(b)));
        numbers.extend(classes.iter().copied().zip(0..));
        Self {
            name: name.to_owned(),
            classes: classes.into_iter().cloned().collect(),
            by_series: texts.iter().map(|own| Some(numbers[own.as_ref()?])).collect(),
        }
    }

    /// What the classes are.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The classes that occur: numbers by their value, and then the rest in order.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The class of a series, by its number in the source.
    pub fn class_of(&self, series: usize) -> Option<&str> {
        self.number_of(series).map(|class| self.classes[class].as_str())
    }

    /// Its position among the [classes](Self::classes).
    pub fn number_of(&self, series: usize) -> Option<usize> {
        (*self.by_series.get(series)?).filter(|&class| class < self.classes.len())
    }
}

impl CrossTable<'_> {
    /// The classes of one zone with their shares, the largest first. Like a slice, this panics
    /// past the last zone.
    pub fn main_classes(&self, zone: usize) -> Vec<(&str, f64)> {
        let named = self.classification.classes.iter().map(String::as_str);
        let mut classes: Vec<_> = named.zip(self.shares[zone].iter().copied()).collect();
        classes.retain(|&(_, share)| share > 0.0);
        classes.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        classes
    }
}

impl Zones {
    /// Sets other classes beside the zones, for their tables, files and report. It changes no zone.
    ///
    /// # Errors
    /// If they are of another number of series than the source has.
    pub fn with_classification(mut self, classification: Classification) -> Result<Self> {
        let found = classification.by_series.len();
        let expected = self.features().series_count();
        if found != expected {
            return Err(FeatureError::Mismatch {
                what: "classes, one for each series",
                found,
                expected,
            }
            .into());
        }
        self.classifications.push(classification);
        Ok(self)
    }

    /// Those that were [set beside](Self::with_classification) the zones.
    pub fn classifications(&self) -> &[Classification] {
        &self.classifications
    }

    /// The zones against each of the [classifications](Self::classifications).
    pub fn cross_tables(&self) -> Vec<CrossTable<'_>> {
        self.classifications.iter().map(|own| self.cross_table(own)).collect()
    }

    fn cross_table<'a>(&self, classification: &'a Classification) -> CrossTable<'a> {
        let mut counts = vec![vec![0; classification.classes.len()]; self.k()];
        let mut shares = vec![vec![0.0; classification.classes.len()]; self.k()];
        let mut zones = Vec::new();
        let mut classes = Vec::new();
        for (row, &zone) in self.labels().iter().enumerate() {
            if let Some(class) = classification.number_of(self.features().series_numbers()[row]) {
                counts[zone][class] += 1;
                shares[zone][class] += self.points().weight(row);
                zones.push(zone);
                classes.push(class);
            }
        }
        for of_zone in &mut shares {
            let total = of_zone.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            for share in of_zone {
                *share /= total;
            }
        }
        let agreement = adjusted_rand_index(&zones, &classes).ok().filter(|_| zones.len() > 1);
        CrossTable { classification, counts, shares, agreement }
    }
}
