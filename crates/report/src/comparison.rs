//! What there is to say of a comparison of clustering methods.

use std::fmt;

use isoclime::cluster::{Dendrogram, Model, Objective};
use isoclime::prelude::*;
use isoclime::validity::{Candidate, ComparisonTable, Sweep, ValidityError};
use isoclime_plot as plot;

use crate::error::Result;
use crate::front_end::FrontEnd;
use crate::numbers::{gap_vote, or_dash, rounded};
use crate::page::Report;
use crate::table::Table;

/// Beyond this many groups a table of them would be too wide.
const MOST_GROUPS: usize = 8;
const MOST_FIGURES: usize = 12;
const NO_LONE_ROWS: &str = "A fit that leaves a row in a cluster of its own gets no vote.";
const SHARES: &str = "The percentage of each group's rows in each cluster";

/// A comparison in tables. It prints as plain text, and gives a [page](Self::report).
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let result = Comparison::new(2..=3).methods(&[Method::Ward]).gap(None).fit(&points)?;
/// let summary = isoclime_report::ComparisonSummary::new(&result, &points);
/// assert!(summary.to_string().contains("The best k by each index"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ComparisonSummary<'a> {
    result: &'a ComparisonTable,
    points: &'a Points<'a>,
    groups: Option<Groups<'a>>,
    front_end: FrontEnd,
}

#[derive(Debug)]
struct Groups<'a> {
    /// Of those that have rows.
    names: Vec<String>,
    labels: &'a [usize],
    shares: Option<Table>,
}

impl<'a> ComparisonSummary<'a> {
    /// The files that the [figures](Report::figures) of its page may get. `*` stands for any text.
    pub const FIGURES: &'static [&'static str] =
        &["*-k.svg", "*-clusters.svg", "*-allocation.svg", "*-dendrogram.svg"];

    /// Starts from a result and the points that it is of.
    pub fn new(result: &'a ComparisonTable, points: &'a Points<'a>) -> Self {
        Self { result, points, groups: None, front_end: FrontEnd::new() }
    }

    /// Traces groups, such as stations, to the clusters. `labels` gives each row's among `names`.
    ///
    /// ```
    /// use isoclime::prelude::*;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
    /// let result = Comparison::new(2..=3).methods(&[Method::Ward]).gap(None).fit(&points)?;
    /// let summary = isoclime_report::ComparisonSummary::new(&result, &points);
    /// let summary = summary.groups(&["Burgos".into(), "Vigo".into()], &[0, 0, 1, 1, 1, 1])?;
    /// assert!(summary.to_string().contains("25/75"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one label for each row, or one has no name.
    pub fn groups(self, names: &[String], labels: &'a [usize]) -> Result<Self> {
        let mut used = labels.to_vec();
        used.sort_unstable();
        used.dedup();
        let name = |&label: &usize| {
            let expected = "below the number of names";
            names.get(label).cloned().ok_or(ValidityError::Setting {
                name: "a label",
                value: label,
                expected,
            })
        };
        let names = used.iter().map(name).collect::<std::result::Result<Vec<_>, _>>()?;
        let shares =
            (names.len() <= MOST_GROUPS).then(|| self.allocation(&names, labels)).transpose()?;
        Ok(Self { groups: Some(Groups { names, labels, shares }), ..self })
    }

    /// What your program adds. The notes should say what was [skipped](ComparisonTable::skipped),
    /// if the page is to.
    #[must_use]
    pub fn front_end(self, front_end: FrontEnd) -> Self {
        Self { front_end, ..self }
    }

    /// The page: the best k by each index, every fit, and figures of each method. `settings` is a
    /// sentence on how the points were prepared.
    ///
    /// ```
    /// use isoclime::prelude::*;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
    /// let result = Comparison::new(2..=3).methods(&[Method::Ward]).gap(None).fit(&points)?;
    /// let summary = isoclime_report::ComparisonSummary::new(&result, &points);
    /// let report = summary.report("The column was not scaled.")?;
    /// assert!(report.figures().any(|(file, _)| file == "ward-euclidean-dendrogram.svg"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the result is not of these points.
    pub fn report(&self, settings: &str) -> Result<Report> {
        let mut page =
            Report::new(format!("Clustering methods compared on {} rows", self.points.len()));
        page.heading("The best k by each index");
        page.table(self.best());
        page.text(NO_LONE_ROWS);
        page.heading("Every fit");
        page.text(
            "Higher is better for the silhouette, Dunn, Calinski-Harabasz and the gap; lower for \
             connectivity and Davies-Bouldin. Compare indices only under one metric, and objectives \
             only within one method.",
        );
        page.table(self.every_fit());
        if let Some(shares) = self.shares() {
            page.heading(SHARES);
            page.table(shares.clone());
        }
        page.heading("Each method at its chosen k");
        for sweep in self.result.sweeps.iter().take(MOST_FIGURES) {
            self.figures(sweep, &mut page)?;
        }
        page.heading("What was left out");
        page.notes(&self.front_end, &[]);
        Ok(page.finish(settings, &self.front_end))
    }

    fn shares(&self) -> Option<&Table> {
        self.groups.as_ref()?.shares.as_ref()
    }

    fn fits(&self) -> impl Iterator<Item = (&'a Sweep, &'a Candidate)> + use<'a> {
        let of_sweep =
            |sweep: &'a Sweep| sweep.choice.candidates().iter().map(move |fit| (sweep, fit));
        self.result.sweeps.iter().flat_map(of_sweep)
    }

    /// The columns that name each fit.
    fn table_of_fits(&self) -> Table {
        let mut table = Table::default();
        table.column("method", self.fits().map(|(sweep, _)| sweep.method.clone()));
        table.column("metric", self.fits().map(|(sweep, _)| sweep.metric.clone()));
        table.column("k", self.fits().map(|(_, fit)| fit.partition.k().to_string()));
        table
    }

    fn every_fit(&self) -> Table {
        let mut table = self.table_of_fits();
        for &index in Index::ALL {
            table.column(index.name(), self.fits().map(|(_, fit)| rounded(fit.scores.get(index))));
        }
        let gap = |(sweep, fit): (&Sweep, &Candidate)| {
            Some(sweep.choice.gap()?.at(fit.partition.k())?.gap)
        };
        table.column("gap", self.fits().map(gap).map(rounded));
        let objectives =
            self.fits().map(|(_, fit)| fit.partition.objective().map(Objective::value));
        table.column("objective", objectives.map(rounded));
        let times = self.result.sweeps.iter().flat_map(|sweep| &sweep.times);
        table.column("seconds", times.map(|time| format!("{:.3}", time.as_secs_f64())));
        let sizes = |fit: &Candidate| {
            fit.partition.sizes().iter().map(usize::to_string).collect::<Vec<_>>().join("/")
        };
        table.column("sizes", self.fits().map(|(_, fit)| sizes(fit)));
        table
    }

    fn allocation(&self, names: &[String], labels: &[usize]) -> Result<Table> {
        let mut by_fit = Vec::new();
        for (_, fit) in self.fits() {
            by_fit.push(Contingency::new(labels, fit.partition.labels())?.row_percentages());
        }
        let joined = |percentages: &[f64]| {
            percentages.iter().map(|percent| format!("{percent:.0}")).collect::<Vec<_>>().join("/")
        };
        let mut table = self.table_of_fits();
        for (group, name) in names.iter().enumerate() {
            table.column(name, by_fit.iter().map(|percentages| joined(&percentages[group])));
        }
        Ok(table)
    }

    fn best(&self) -> Table {
        let sweeps = || self.result.sweeps.iter();
        let mut table = Table::default();
        table.column("method", sweeps().map(|sweep| sweep.method.clone()));
        table.column("metric", sweeps().map(|sweep| sweep.metric.clone()));
        for &index in Index::ALL {
            table.column(index.name(), sweeps().map(|sweep| or_dash(sweep.best_by(index))));
        }
        let gap = |sweep: &Sweep| match sweep.choice.gap_choice().and_then(GapChoice::k) {
            Some(k) if !sweep.leaves_no_row_alone(k) => "-".to_owned(),
            _ => gap_vote(&sweep.choice),
        };
        let elbow = |sweep: &Sweep| sweep.choice.elbow().filter(|&k| sweep.leaves_no_row_alone(k));
        table.column("gap", sweeps().map(gap));
        table.column("elbow", sweeps().map(elbow).map(or_dash));
        table.column("vote", sweeps().map(Sweep::vote).map(or_dash));
        table
    }

    fn figures(&self, sweep: &Sweep, page: &mut Report) -> Result<()> {
        let name = format!("{}, {}", sweep.method, sweep.metric);
        let file = |kind: &str| format!("{}-{}-{kind}", sweep.method, sweep.metric);
        let partition = shown(sweep);
        page.text(format!("{name}: k = {}.", partition.k()));
        page.figure(&file("k"), plot::k_curves(&sweep.choice, &format!("Choosing k: {name}")));
        page.figure(&file("clusters"), plot::clusters(self.points, partition.labels(), "Cluster")?);
        if let Some(groups) = &self.groups {
            let table = Contingency::new(groups.labels, partition.labels())?;
            let figure = plot::allocation(&table, &groups.names, &format!("Allocation: {name}"))?;
            page.figure(&file("allocation"), figure);
        }
        if let Some(tree) = self.tree(sweep)? {
            page.figure(&file("dendrogram"), plot::dendrogram(&tree, &name));
        }
        Ok(())
    }

    /// The tree of a built-in linkage.
    fn tree(&self, sweep: &Sweep) -> Result<Option<Dendrogram>> {
        let method = sweep.method.parse::<Method>().ok().filter(|method| method.is_linkage());
        let (Some(method), Ok(metric)) = (method, sweep.metric.parse()) else { return Ok(None) };
        Ok(match method.fit(metric, self.points, shown(sweep).k(), 0)?.model() {
            Model::Tree(tree) => Some(tree.clone()),
            _ => None,
        })
    }
}

impl fmt::Display for ComparisonSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.every_fit())?;
        if let Some(shares) = self.shares() {
            write!(f, "\n{SHARES}:\n{shares}")?;
        }
        write!(f, "\nThe best k by each index:\n{}{NO_LONE_ROWS}\n", self.best())
    }
}

/// The fit that won the vote, or if none could, the one that the indices like best.
fn shown(sweep: &Sweep) -> &Partition {
    let voted = sweep.vote().and_then(|k| sweep.choice.candidate(k));
    voted.map_or(sweep.choice.partition(), |fit| &fit.partition)
}
