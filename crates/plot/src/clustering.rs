//! Figures of a clustering. `noun` is what the legend calls a group, such as `Zone` or `Cluster`.

use isoclime::cluster::{Dendrogram, Pca, Points};
use isoclime::validity::{Contingency, Index, KChoice, Silhouette};

use crate::axis::Axis;
use crate::canvas::{CHARACTER, Canvas, Figure, WIDTH, shortened};
use crate::palette::{GREY, INK, Shades, color};
use crate::panel::Panel;
use crate::{PlotError, require_count};

const MOST_DOTS: usize = 5000;

fn distinct(labels: &[usize]) -> Vec<usize> {
    std::collections::BTreeSet::from_iter(labels.iter().copied()).into_iter().collect()
}

fn finish(title: &str, panel: Panel, labels: &[usize], noun: &str) -> Figure {
    let mut canvas = Canvas::new(title);
    canvas.add(panel);
    canvas.legend(
        distinct(labels).into_iter().map(|label| (color(label), format!("{noun} {}", label + 1))),
    );
    canvas.finish()
}

/// The points, or an even 5,000 of them, on their first two principal components. `noun` is what
/// the legend calls a group, such as `Zone`.
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0, 11.0], 1)?;
/// assert!(isoclime_plot::clusters(&points, &[0, 0, 1, 1], "Zone")?.svg().contains("Zone 2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there is not one label for each row.
pub fn clusters(points: &Points<'_>, labels: &[usize], noun: &str) -> Result<Figure, PlotError> {
    require_count("labels", labels.len(), points.len())?;
    let (pca, (rows, sample)) = (Pca::fit(points)?, points.sample(MOST_DOTS, 0)?);
    let (scores, shares) = (pca.transform(&sample, 2)?, pca.explained_shares());
    let dots: Vec<[f64; 2]> =
        scores.rows().map(|row| [row[0], row.get(1).copied().unwrap_or(0.0)]).collect();
    let axis = |i: usize| {
        Axis::around(
            &format!(
                "Component {} ({:.0}% of the variance)",
                i + 1,
                100.0 * shares.get(i).unwrap_or(&0.0)
            ),
            dots.iter().map(|dot| dot[i]),
            7,
        )
    };
    let mut panel = Panel::wide(axis(0), axis(1), 340.0);
    for label in distinct(labels) {
        panel.dots(
            dots.iter().zip(&rows).filter(|&(_, &row)| labels[row] == label).map(|(dot, _)| *dot),
            color(label),
            if dots.len() > 500 { 3.0 } else { 7.0 },
        );
    }
    Ok(finish(&format!("{noun}s on two principal components"), panel, labels, noun))
}

/// The silhouette widths of each cluster, from the widest, with their mean as a line.
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0, 11.0], 1)?;
/// let widths = silhouette(&points, &[0, 0, 1, 1], Euclidean)?;
/// let figure = isoclime_plot::silhouette(&widths, &[0, 0, 1, 1], "Zone")?;
/// assert_eq!(figure.title(), "Silhouette, mean 0.84");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there is not one label for each width.
pub fn silhouette(
    silhouette: &Silhouette,
    labels: &[usize],
    noun: &str,
) -> Result<Figure, PlotError> {
    let widths = silhouette.widths();
    require_count("labels", labels.len(), widths.len())?;
    let x = Axis {
        ticks: Vec::new(),
        ..Axis::exact("Members, from the best placed", (0.0, widths.len() as f64), 1)
    };
    let (mut panel, mut start) = (
        Panel::wide(
            x,
            Axis::around("Silhouette width", widths.iter().copied().chain([0.0, 1.0]), 7),
            260.0,
        ),
        0,
    );
    for label in distinct(labels) {
        let mut own: Vec<f64> = widths
            .iter()
            .zip(labels)
            .filter(|&(_, &other)| other == label)
            .map(|(&width, _)| width)
            .collect();
        own.sort_by(|a, b| b.total_cmp(a));
        let steps = own
            .iter()
            .zip(start..)
            .flat_map(|(&width, at)| [at, at + 1].map(|x| (x as f64, [0.0, width])));
        panel.band(&steps.collect::<Vec<_>>(), color(label), 1.0);
        start += own.len();
    }
    panel.rule_at_y(silhouette.mean(), INK);
    Ok(finish(&format!("Silhouette, mean {:.2}", silhouette.mean()), panel, labels, noun))
}

/// The top of a tree, with 30 leaves that show how many rows they hold. `method` ends the title.
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0, 11.0], 1)?;
/// let figure = isoclime_plot::dendrogram(&Agglomerative::ward().fit(&points)?, "Ward");
/// assert_eq!(figure.title(), "Dendrogram, Ward");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn dendrogram(tree: &Dendrogram, method: &str) -> Figure {
    let top = tree.collapse(30);
    let (order, sizes, merges) = (top.tree.leaf_order(), top.leaves.sizes(), top.tree.merges());
    let x = Axis::named("Rows in each leaf", order.iter().map(|&leaf| sizes[leaf].to_string()));
    let highest = merges.iter().map(|merge| merge.height).fold(f64::MIN_POSITIVE, f64::max);
    let mut panel = Panel::wide(x, Axis::exact("Height", (0.0, 1.05 * highest), 6), 280.0);
    let mut nodes = vec![[0.0; 2]; order.len()];
    order.iter().enumerate().for_each(|(slot, &leaf)| nodes[leaf][0] = slot as f64);
    for merge in merges {
        let (left, right) = (nodes[merge.left], nodes[merge.right]);
        panel.line([left, [left[0], merge.height], [right[0], merge.height], right], INK, 1.2);
        nodes.push([left[0].midpoint(right[0]), merge.height]);
    }
    let mut canvas = Canvas::new(format!("Dendrogram, {method}"));
    canvas.add(panel);
    canvas.finish()
}

/// The percentage of each group's rows in each cluster, for the first 40 groups. `groups` names
/// the rows of the table.
///
/// ```
/// let table = isoclime::validity::Contingency::new(&[0, 0, 1, 1], &[0, 1, 1, 1])?;
/// let figure = isoclime_plot::allocation(&table, &["Burgos", "Vigo"], "Days")?;
/// assert!(figure.svg().contains("Vigo"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there is not one name for each row of the table.
pub fn allocation(
    table: &Contingency,
    groups: &[impl AsRef<str>],
    title: &str,
) -> Result<Figure, PlotError> {
    let (mut percentages, shades) = (table.row_percentages(), Shades::blues(100.0));
    require_count("names", groups.len(), percentages.len())?;
    percentages.truncate(40);
    let k = percentages.first().ok_or(PlotError::Absent("group"))?.len();
    let y =
        Axis::named("", groups.iter().take(40).map(|name| shortened(name.as_ref(), 24))).reversed();
    let left = 20.0
        + CHARACTER
            * y.ticks.iter().map(|(_, name)| name.chars().count()).max().unwrap_or(0).max(6) as f64
            * 1.15;
    let mut panel = Panel::new(
        Axis::counting("Cluster", 1, k, 14),
        y,
        WIDTH - left - 18.0,
        26.0 * percentages.len() as f64,
    );
    for (y, row) in (0..).map(f64::from).zip(&percentages) {
        for (x, &percent) in (1..).map(f64::from).zip(row) {
            panel.cell([x - 0.5, y - 0.5], [x + 0.5, y + 0.5], shades.shade(shades.index(percent)));
            if k <= 14 {
                panel.label(
                    [x, y],
                    &format!("{percent:.0}"),
                    if percent > 55.0 { [255; 3] } else { INK },
                );
            }
        }
    }
    let mut canvas = Canvas::new(title);
    canvas.add_at(left, panel);
    canvas.color_bar(shades, "Share of the group's rows (%)");
    Ok(canvas.finish())
}

/// The silhouette, the inertia and the gap against k, each with its own choice marked.
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[0.0, 2.0, 10.0, 11.0], 1)?;
/// let choice = KSelection::new(2..=3).fit(&points, &HkMeans::default())?;
/// assert_eq!(isoclime_plot::k_curves(&choice, "Choosing k").title(), "Choosing k");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn k_curves(choice: &KChoice, title: &str) -> Figure {
    let gap = choice.gap().map_or(&[][..], |curve| curve.points());
    let curves = [
        ("Silhouette", choice.curve(Index::Silhouette), choice.best_by(Index::Silhouette)),
        ("Inertia", choice.inertia_curve(), choice.elbow()),
        (
            "Gap",
            gap.iter().map(|point| (point.k, point.gap)).collect(),
            choice.gap_choice().and_then(|choice| choice.k()),
        ),
    ];
    let curves: Vec<_> = curves.into_iter().filter(|(_, curve, _)| !curve.is_empty()).collect();
    let (mut canvas, x) = (
        Canvas::new(title),
        Axis::counting(
            "Number of clusters, k",
            1,
            choice.inertia_curve().last().map_or(1, |point| point.0),
            12,
        ),
    );
    for (i, (name, curve, best)) in curves.iter().enumerate() {
        let errors = gap.iter().filter(|_| *name == "Gap").map(|point| {
            (point.k as f64, [-1.0, 1.0].map(|side| point.gap + side * point.standard_error))
        });
        let (errors, points): (Vec<_>, Vec<[f64; 2]>) =
            (errors.collect(), curve.iter().map(|&(k, value)| [k as f64, value]).collect());
        let y = Axis::around(
            name,
            points.iter().map(|point| point[1]).chain(errors.iter().flat_map(|error| error.1)),
            5,
        );
        let mut panel =
            Panel::wide(if i + 1 == curves.len() { x.clone() } else { x.clone().bare() }, y, 110.0);
        panel.band(&errors, GREY, 0.5);
        panel.dotted_line(&points, color(0));
        panel.dots(
            points.iter().copied().filter(|point| Some(point[0] as usize) == *best),
            color(5),
            11.0,
        );
        canvas.add(panel);
    }
    canvas.legend(
        [(color(5), "This index's choice".to_owned())]
            .into_iter()
            .chain((!gap.is_empty()).then(|| (GREY, "One standard error".to_owned()))),
    );
    canvas.finish()
}
