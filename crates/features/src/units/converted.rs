//! A source in other units.

use std::{fmt, ops::Range};

use rayon::prelude::*;

use super::Conversion;
use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, SourceError, require_count};
use crate::screening::discard_marks;
use crate::source::{SeriesSource, with_the_places_of_its_source};
use crate::variable::Variable;

/// A source with its values in the units of some other variables.
///
/// | quantity | units |
/// | --- | --- |
/// | temperature | K, °C, °F |
/// | depth of water | mm, cm, m, inches, kg m-2 |
/// | rate | any such depth in a second, minute, hour, day, month or year |
///
/// A rate and a [total](Variable::total) convert by the length of each step, with 28.25 days in
/// February. Other units must be equal. A unit that is not stated is taken to be the other one,
/// unless that is a rate.
///
/// ```
/// use isoclime_features::{Converted, SeriesSet, Variable};
///
/// let drizzle = SeriesSet::monthly(2001, 3, &[2.0, 2.0], 1)?
///     .measuring([Variable::new("pr").with_unit("mm/day")])?;
/// let totals = Converted::new(&drizzle, &[Variable::new("rain").with_unit("mm").as_total()])?;
/// assert_eq!(SeriesSet::collect(&totals)?.values(), [62.0, 60.0]);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Clone)]
pub struct Converted<'a> {
    source: &'a dyn SeriesSource,
    variables: Vec<Variable>,
    conversions: Vec<Option<Conversion>>,
}

fn conversion(own: &Variable, wanted: &Variable, axis: TimeAxis) -> Result<Option<Conversion>> {
    let other_unit = || {
        let [found, expected] = [own, wanted].map(Variable::unit_in_words);
        FeatureError::OtherUnit { variable: own.name.clone(), found, expected }
    };
    let found = match Conversion::between(own, wanted, axis) {
        Some(found) => found.changes_values().then_some(found),
        None if own.symbol() == wanted.symbol() => None,
        None if own.symbol().is_empty() && !wanted.is_rate() => None,
        None if wanted.symbol().is_empty() && !own.is_rate() => None,
        None => return Err(other_unit()),
    };
    // Of a source that describes nothing, the caller knows best.
    if own.may_be_mean_beside(wanted) && (own.amount || !own.symbol().is_empty()) {
        return Err(FeatureError::NoTotal { variable: own.name.clone() });
    }
    Ok(found)
}

impl<'a> Converted<'a> {
    /// Each variable of the source keeps its name, and takes the unit of one of `wanted`, in order.
    ///
    /// # Errors
    /// If their numbers differ, two units neither convert nor agree, or totals are wanted of an
    /// amount that is neither a total nor a rate.
    pub fn new(source: &'a dyn SeriesSource, wanted: &[Variable]) -> Result<Self> {
        require_count("variables", source.variable_count(), wanted.len())?;
        let mut converted = Self { source, variables: Vec::new(), conversions: Vec::new() };
        for (own, wanted) in source.variables().into_iter().zip(wanted) {
            converted.conversions.push(conversion(&own, wanted, source.axis())?);
            converted.variables.push(Variable { name: own.name, ..wanted.clone() });
        }
        Ok(converted)
    }
}

impl SeriesSource for Converted<'_> {
    with_the_places_of_its_source!();

    fn axis(&self) -> TimeAxis {
        self.source.axis()
    }

    fn variable(&self, index: usize) -> Variable {
        self.variables[index].clone()
    }

    fn read(&self, series: Range<usize>, out: &mut [f64]) -> std::result::Result<(), SourceError> {
        self.source.read(series, out)?;
        let axis = self.axis();
        out.par_chunks_mut(axis.len()).enumerate().with_min_len(64).for_each(|(i, series)| {
            let variable = i % self.variables.len();
            if let Some(conversion) = &self.conversions[variable] {
                // Once converted, -99.9 would no longer be known for a mark.
                discard_marks(series, self.variables[variable].amount);
                conversion.apply(series, axis.offset);
            }
        });
        Ok(())
    }
}

impl fmt::Debug for Converted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Converted").field("variables", &self.variables).finish_non_exhaustive()
    }
}
