//! Tables of different series, made one.

use std::collections::HashMap;

use super::{Extraction, Features};
use crate::error::{FeatureError, Result};
use crate::exclusion::Excluded;
use crate::ids::Ids;
use crate::sites::Sites;

fn refusal(reason: String) -> FeatureError {
    FeatureError::Unjoinable { reason }
}

impl Features {
    /// Joins the tables of different series, as if their sources had been one. Parts of a source,
    /// extracted [over](crate::Extractor::over) one period, give the table of the whole.
    ///
    /// ```
    /// use isoclime_features::{Excerpt, Extractor, Features, SeriesSet};
    ///
    /// // Four years at two stations, the second 10 degrees warmer.
    /// let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
    /// let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
    /// let extractor = Extractor::new().years(2001..=2004);
    /// let first = extractor.extract(&Excerpt::new(&stations).series(&[0])?)?;
    /// let second = extractor.extract(&Excerpt::new(&stations).series(&[1])?)?;
    /// assert_eq!(Features::concat([first, second])?, extractor.extract(&stations)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no table; they differ in period, settings, variables or columns; an id is in two
    /// of them; or only some have ids, sites or areas.
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        // A part without series cannot say whether series have ids.
        if parts.iter().any(|part| part.count > 0) {
            parts.retain(|part| part.count > 0);
        }
        let first = parts.first().ok_or_else(|| refusal("there are none".to_owned()))?;
        for part in &parts {
            first.require_alike(part)?;
        }
        let ids: Option<Vec<&Ids>> = parts.iter().map(|part| part.ids.as_ref()).collect();
        let ids = ids.as_deref().map(join_ids).transpose()?;
        let sites: Option<Vec<&Sites>> = parts.iter().map(Self::sites).collect();
        let sites = sites.as_deref().map(Sites::concat).transpose()?;

        let whole = parts.into_iter().reduce(Self::append).expect("there is a first part");
        Ok(Self { ids, sites, ..whole })
    }

    fn append(mut self, part: Self) -> Self {
        let before = self.count;
        let moved = |excluded: Excluded| Excluded { series: before + excluded.series, ..excluded };
        self.series.extend(part.series.into_iter().map(|series| before + series));
        self.excluded.extend(part.excluded.into_iter().map(moved));
        self.values.extend(part.values);
        self.errors.extend(part.errors);
        self.details.extend(part.details);
        self.count += part.count;
        self
    }

    fn require_alike(&self, other: &Self) -> Result<()> {
        let settings = |table: &Self| {
            table.extraction.map(|settings| Extraction { period_chosen: false, ..settings })
        };
        let names = |table: &Self| {
            table.columns.iter().map(|column| column.name()).collect::<Vec<_>>().join(", ")
        };
        let reason = if self.axis != other.axis {
            let periods = format!("one is of {} and another of {}", self.axis, other.axis);
            format!("{periods}; give all the same period with `Extractor::over`")
        } else if settings(self) != settings(other) {
            "they were extracted with different settings".to_owned()
        } else if self.variables != other.variables {
            format!("one measures {:?} and another {:?}", self.variables, other.variables)
        } else if self.modes != other.modes {
            "their anomalies have different modes; extract the rest with `Features::extractor` of the first".to_owned()
        } else if self.columns != other.columns {
            format!("one has the columns {} and another {}", names(self), names(other))
        } else if self.ids.is_some() != other.ids.is_some() {
            "only some have ids".to_owned()
        } else if self.sites.is_some() != other.sites.is_some() {
            "only some have sites".to_owned()
        } else {
            return Ok(());
        };
        Err(refusal(reason))
    }
}

/// A series in two parts would count twice.
fn join_ids(parts: &[&Ids]) -> Result<Ids> {
    let mut owners = HashMap::new();
    for (part, ids) in parts.iter().enumerate() {
        if let Some(id) = ids.iter().find(|&id| *owners.entry(id).or_insert(part) != part) {
            return Err(refusal(format!("the id {id:?} is in two of them")));
        }
    }
    Ok(parts.iter().flat_map(|ids| ids.iter()).collect())
}
