//! Finding a model's variables and columns among those of other series.

use isoclime_cluster::Points;
use isoclime_features::{
    Column, Converted, Excerpt, Extraction, Feature, Features, Recipe, Seasonal, SeriesSource,
    TimeAxis, Variable,
};

use super::ZoneModel;
use crate::embedding::Coordinate;
use crate::error::{Result, ZoningError};

fn part_of_year(axis: TimeAxis) -> String {
    match (axis.season(), axis.months()) {
        (Some(season), _) => format!("one value a year for {season}"),
        (None, Some(months)) if months.len() < 12 => format!("the months {months:?}"),
        _ => "the whole year".to_owned(),
    }
}

/// A source as a model needs it: in its season, with its variables in its order and units.
pub(crate) struct Matched<'a> {
    pub(crate) source: &'a dyn SeriesSource,
    /// Those variables as the source has them.
    pub(crate) measured: Vec<Variable>,
}

impl ZoneModel {
    pub(crate) fn with_matched<T>(
        &self,
        source: &dyn SeriesSource,
        work: impl FnOnce(&Matched<'_>) -> Result<T>,
    ) -> Result<T> {
        self.with_all_matched(&[source], |_, error| error, |all| work(&all[0]))
    }

    /// Each view borrows from the one before, so they are lent to `work` and not returned. `blame`
    /// gets an error with the position of its source.
    pub(crate) fn with_all_matched<T>(
        &self,
        sources: &[&dyn SeriesSource],
        blame: impl Fn(usize, ZoningError) -> ZoningError,
        work: impl FnOnce(&[Matched<'_>]) -> Result<T>,
    ) -> Result<T> {
        let is_own = |own: &&Coordinate| own.is_used() && own.column.is_own();
        if let Some(own) = self.coordinates().iter().find(is_own) {
            return Err(ZoningError::MissingColumn { name: own.column.name().to_owned() });
        }
        let mut seasons = Vec::new();
        for (i, &source) in sources.iter().enumerate() {
            let months = self.period().season().filter(|_| source.axis().period() > 1);
            let season = months.map(|months| Seasonal::new(source, months)).transpose();
            seasons.push(season.map_err(|error| blame(i, error.into()))?);
        }
        let mut chosen = Vec::new();
        for (i, season) in seasons.iter().enumerate() {
            let source = season.as_ref().map_or(sources[i], |season| season);
            chosen.push(self.own_variables_of(source).map_err(|error| blame(i, error))?);
        }
        let mut converted = Vec::new();
        for (i, source) in chosen.iter().enumerate() {
            let own = Converted::new(source, self.variables());
            converted.push(own.map_err(|error| blame(i, error.into()))?);
        }
        let matched = converted.iter().zip(&chosen).map(|(source, chosen)| Matched {
            source,
            measured: <dyn SeriesSource>::variables(chosen),
        });
        work(&matched.collect::<Vec<_>>())
    }

    fn own_variables_of<'a>(&self, source: &'a dyn SeriesSource) -> Result<Excerpt<'a>> {
        self.require_steps(source.axis())?;
        Ok(Excerpt::new(source).variables(&self.find_variables(&source.variables())?)?)
    }

    fn require_steps(&self, axis: TimeAxis) -> Result<()> {
        let expected = self.period().period();
        if axis.period() != expected {
            let found = axis.period();
            return Err(ZoningError::Incompatible { what: "steps a year", found, expected });
        }
        let [found, expected] = [axis, self.period()].map(part_of_year);
        if found != expected {
            return Err(ZoningError::OtherSeason { found, expected });
        }
        Ok(())
    }

    /// The position among `others` of each of the model's variables: by name or its meaning if all
    /// are there, and otherwise in order.
    fn find_variables(&self, others: &[Variable]) -> Result<Vec<usize>> {
        let own = self.variables();
        let by_name = |own: &Variable| own.find_among(others);
        let are_distinct = |all: &Vec<usize>| (0..all.len()).all(|i| !all[..i].contains(&all[i]));
        let named = own.iter().map(by_name).collect::<Option<_>>().filter(are_distinct);
        let positions = match named {
            Some(positions) => return Ok(positions),
            None if others.len() == own.len() => (0..own.len()).collect(),
            None => return Err(ZoningError::other_variables(others, own)),
        };
        for (position, (variable, other)) in own.iter().zip(others).enumerate() {
            if by_name(variable).is_some_and(|named| named != position) {
                return Err(ZoningError::VariableOrder { name: variable.name.clone() });
            }
            if variable.meaning().zip(other.meaning()).is_some_and(|(a, b)| a != b) {
                return Err(ZoningError::other_variables(others, own));
            }
        }
        Ok(positions)
    }

    /// As [`find_variables`](Self::find_variables), in a table that must mean what the fitted one did.
    pub(super) fn find_variables_of(&self, features: &Features) -> Result<Vec<usize>> {
        if !self.depends_on_series() {
            return Ok(Vec::new());
        }
        self.require_steps(features.axis())?;
        let positions = self.find_variables(features.variables())?;
        let meaning = |own: &Extraction| {
            (own.recipe == Recipe::Paper, own.persistence, own.shift_south, own.root_amounts)
        };
        if features.extraction().map(meaning) != self.parts.extraction.as_ref().map(meaning)
            || features.modes() != self.parts.modes.as_ref()
        {
            return Err(ZoningError::OtherExtraction);
        }
        let has_roots = self.parts.extraction.is_some_and(|own| own.root_amounts);
        for (own, &position) in self.variables().iter().zip(&positions) {
            let other = &features.variables()[position];
            let are_known = !own.symbol().is_empty() && !other.symbol().is_empty();
            if are_known && own.symbol() != other.symbol() {
                return Err(ZoningError::OtherUnit {
                    variable: other.name.clone(),
                    found: other.unit.clone(),
                    expected: own.unit.clone(),
                });
            }
            if has_roots && own.amount != other.amount {
                return Err(ZoningError::OtherExtraction);
            }
        }
        Ok(positions)
    }

    /// A unit that is in doubt was taken to be the other one. That was wrong if the median level
    /// lies further outside all fitted ones than those spread.
    pub(super) fn require_like_levels(
        &self,
        points: &Points<'_>,
        measured: &[Variable],
    ) -> Result<()> {
        let used = self.coordinates().iter().filter(|own| own.is_used());
        for (axis, coordinate) in used.enumerate() {
            let column = &coordinate.column;
            let Some((variable, Feature::Mu)) = column.variable().zip(column.feature()) else {
                continue;
            };
            let [own, other] = [&self.variables()[variable], &measured[variable]];
            if !own.is_in_doubt_with(other) {
                continue;
            }
            let mut levels: Vec<f64> = points.rows().map(|point| point[axis]).collect();
            let median = *levels.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1;
            let allowed =
                coordinate.weight + 3.0 * coordinate.of_change(coordinate.signal.sampling_error);
            let extents = || self.parts.extents.iter();
            if extents().all(|extent| median < extent.low[axis] - allowed)
                || extents().all(|extent| median > extent.high[axis] + allowed)
            {
                return Err(ZoningError::doubtful_unit(other, own));
            }
        }
        Ok(())
    }

    /// Each coordinate that has a weight, with the position of its column in `features`.
    pub(crate) fn find_columns(&self, features: &Features) -> Result<Vec<(usize, &Coordinate)>> {
        let variables = self.find_variables_of(features)?;
        let mut found = Vec::new();
        for coordinate in self.coordinates().iter().filter(|coordinate| coordinate.is_used()) {
            let own = &coordinate.column;
            let is_same = |other: &Column| match own.variable() {
                Some(variable) => {
                    other.variable() == Some(variables[variable])
                        && other.feature() == own.feature()
                }
                None => other == own,
            };
            let position = features.columns().iter().position(is_same);
            let missing = || ZoningError::MissingColumn { name: own.name().to_owned() };
            found.push((position.ok_or_else(missing)?, coordinate));
        }
        Ok(found)
    }
}
