//! What the zones are: their names, and the other classes that they hold.

use isoclime::zones::{Classification, CrossTable};
use isoclime_plot::Map;
use serde_json::{Value, json};

use super::ZonesSummary;
use crate::error::Result;
use crate::numbers::{fixed, or_dash, percent};
use crate::page::Report;
use crate::table::Table;

const MAIN_CLASSES: usize = 3;
/// A page shows no wider a table.
const MOST_CLASSES: usize = 40;

fn name_of(classification: &Classification) -> &str {
    match classification.name() {
        Classification::KOPPEN => "Köppen-Geiger",
        own => own,
    }
}

fn main_classes(table: &CrossTable<'_>, zone: usize) -> String {
    let main = table
        .main_classes(zone)
        .into_iter()
        .take(MAIN_CLASSES)
        .filter(|&(_, share)| share >= 0.005);
    let main: Vec<String> =
        main.map(|(class, share)| format!("{class} {}", percent(share))).collect();
    or_dash((!main.is_empty()).then(|| main.join(", ")))
}

impl ZonesSummary<'_> {
    pub(super) fn name_table(&self) -> Table {
        let mut table = Table::default();
        table.column("zone", (1..=self.zones.k()).map(|number| number.to_string()));
        table.column("name", self.zones.names());
        for own in self.zones.cross_tables() {
            let cells = (0..self.zones.k()).map(|zone| main_classes(&own, zone));
            table.column(name_of(own.classification), cells);
        }
        table
    }

    pub(super) fn other_classes(&self, map: Option<Map<'_>>, page: &mut Report) -> Result<()> {
        for (number, own) in self.zones.cross_tables().iter().enumerate() {
            if number == 0 {
                page.heading("The zones beside other classes");
            }
            let classification = own.classification;
            let name = name_of(classification);
            let classified: usize = own.counts.iter().flatten().sum();
            page.text(format!(
                "{name}: the number of series in each zone and class. {classified} of {} have a \
                 class. The adjusted Rand index is {}, where 1 is the same division and 0 an \
                 unrelated one.",
                self.zones.labels().len(),
                or_dash(own.agreement.map(fixed))
            ));
            let mut table = Table::default();
            table.column("zone", (1..=self.zones.k()).map(|number| number.to_string()));
            for (class, heading) in classification.classes().iter().enumerate().take(MOST_CLASSES) {
                table.column(heading, own.counts.iter().map(|counts| counts[class].to_string()));
            }
            page.table(table);
            if classification.classes().len() > MOST_CLASSES {
                page.text(format!(
                    "The table stops at {MOST_CLASSES} classes; the summary has all."
                ));
            }
            let is_drawn = |series: usize| {
                classification.number_of(series).is_some() && !self.source.place(series)[0].is_nan()
            };
            if let Some(map) = map.filter(|_| (0..self.source.count()).any(is_drawn)) {
                let title = format!("Classes: {name}");
                page.figure(
                    &format!("classes-{}", number + 1),
                    map.title(&title).classes(classification)?,
                );
            }
        }
        Ok(())
    }

    pub(super) fn cross_tables_as_json(&self) -> Value {
        let table = |own: CrossTable<'_>| {
            json!({
                "name": own.classification.name(),
                "classes": own.classification.classes(),
                "counts": own.counts,
                "shares": own.shares,
                "adjusted_rand_index": own.agreement,
            })
        };
        self.zones.cross_tables().into_iter().map(table).collect()
    }
}
