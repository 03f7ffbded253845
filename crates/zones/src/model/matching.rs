//! Finding a model's variables and columns among those of other series.

use isoclime_features::{Column, Extraction, Features, TimeAxis, Variable};

use super::ZoneModel;
use crate::embedding::Coordinate;
use crate::error::{Result, ZoningError};

impl ZoneModel {
    pub(super) fn require_steps(&self, axis: TimeAxis) -> Result<()> {
        let expected = self.period().period();
        if axis.period() != expected {
            let found = axis.period();
            return Err(ZoningError::Incompatible { what: "steps a year", found, expected });
        }
        let [found, expected] = [axis, self.period()].map(|axis| axis.months());
        if found != expected {
            let [found, expected] = [found, expected].map(|months| match months {
                Some(months) => format!("the months {months:?}"),
                None => "the whole year".to_owned(),
            });
            return Err(ZoningError::OtherSeason { found, expected });
        }
        Ok(())
    }

    /// The position among `others` of each of the model's variables: by name if all are there, and
    /// otherwise in order.
    pub(super) fn find_variables(&self, others: &[Variable]) -> Result<Vec<usize>> {
        let own = self.variables();
        let by_name = |own: &Variable| others.iter().position(|other| other.name == own.name);
        let positions: Vec<usize> = match own.iter().map(by_name).collect() {
            Some(positions) => positions,
            None if others.len() == own.len() => (0..own.len()).collect(),
            None => {
                let what = "variables";
                return Err(ZoningError::Incompatible {
                    what,
                    found: others.len(),
                    expected: own.len(),
                });
            }
        };
        for (own, &position) in own.iter().zip(&positions) {
            let other = &others[position];
            if by_name(own).is_some_and(|named| named != position) {
                return Err(ZoningError::VariableOrder { name: own.name.clone() });
            }
            let are_known = !own.symbol().is_empty() && !other.symbol().is_empty();
            if are_known && own.symbol() != other.symbol() {
                return Err(ZoningError::OtherUnit {
                    variable: other.name.clone(),
                    found: other.unit.clone(),
                    expected: own.unit.clone(),
                });
            }
        }
        Ok(positions)
    }

    /// Each coordinate that has a weight, with the position of its column in `features`.
    pub(super) fn find_columns(&self, features: &Features) -> Result<Vec<(usize, &Coordinate)>> {
        let mut variables = Vec::new();
        if self.depends_on_series() {
            self.require_steps(features.axis())?;
            variables = self.find_variables(features.variables())?;
            let meaning =
                |own: &Extraction| (own.recipe, own.persistence, own.shift_south, own.root_amounts);
            if features.extraction().map(meaning) != self.parts.extraction.as_ref().map(meaning) {
                return Err(ZoningError::OtherExtraction);
            }
            let has_roots = self.parts.extraction.is_some_and(|own| own.root_amounts);
            let mut pairs = self.variables().iter().zip(&variables);
            if has_roots && pairs.any(|(own, &i)| own.amount != features.variables()[i].amount) {
                return Err(ZoningError::OtherExtraction);
            }
        }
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
