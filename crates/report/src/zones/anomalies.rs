//! What there is to say of regions that vary together.

use serde_json::{Value, json};

use super::ZonesSummary;
use crate::numbers::{fixed, percent};
use crate::table::Table;

/// The correlations between more zones than this are only in the JSON.
const MOST_COLUMNS: usize = 20;

impl ZonesSummary<'_> {
    /// Each zone's correlation within itself and with the others, if the zones are of anomalies.
    pub(super) fn correlation_table(&self) -> Option<Table> {
        let covariation = self.zones.covariation()?;
        let mut table = Table::default();
        table.column("zone", (1..=self.zones.k()).map(|number| number.to_string()));
        table.column("within", covariation.within.iter().copied().map(fixed));
        for (zone, correlations) in covariation.between.iter().enumerate().take(MOST_COLUMNS) {
            table.column(&format!("with {}", zone + 1), correlations.iter().copied().map(fixed));
        }
        Some(table)
    }

    pub(super) fn modes_in_brief(&self) -> Option<String> {
        let modes = self.zones.features().modes()?;
        Some(format!(
            "The zones are regions whose anomalies go up and down together, by {} principal \
             components that hold {} of the variance. \"Within\" is the mean correlation of a \
             zone's series with its own mean; the other correlations are between those means.",
            modes.count(),
            percent(modes.shares().iter().sum())
        ))
    }

    pub(super) fn anomalies_as_json(&self) -> Option<Value> {
        let (modes, covariation) = self.zones.features().modes().zip(self.zones.covariation())?;
        Some(json!({
            "mode_shares": modes.shares(),
            "correlation_within": covariation.within,
            "correlation_between": covariation.between,
        }))
    }

    /// The columns that tables show: all but the lesser modes.
    pub(super) fn shown_columns(&self) -> impl Iterator<Item = usize> + Clone {
        const MOST_MODES: usize = 8;
        let columns = self.zones.features().columns();
        (0..columns.len()).filter(|&j| j < MOST_MODES || !columns[j].is_mode())
    }
}
