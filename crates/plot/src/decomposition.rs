//! The figures by which eigentriples are grouped.

use isoclime::features::TimeAxis;
use isoclime::ssa::Decomposition;

use crate::axis::Axis;
use crate::canvas::{Canvas, Figure};
use crate::palette::{Shades, color};
use crate::panel::Panel;
use crate::series::{Quantity, dated, series_panel};

/// The singular values, on a logarithmic scale. A cycle shows as a step of two.
///
/// ```
/// let series: Vec<f64> = (0..120).map(|t| 15.0 + (f64::from(t) * 0.5236).sin()).collect();
/// let ssa = isoclime::ssa::Ssa::new(60).rank(3).decompose(&series)?;
/// let figure = isoclime_plot::singular_values(&ssa);
/// assert_eq!(figure.title(), "Singular values, window 60");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn singular_values(decomposition: &Decomposition) -> Figure {
    let points: Vec<[f64; 2]> = decomposition
        .singular_values()
        .iter()
        .zip(1..)
        .map(|(sigma, i)| [f64::from(i), sigma.log10()])
        .collect();
    let y = Axis::logarithmic("Singular value", points.iter().map(|point| point[1]));
    let mut panel = Panel::wide(Axis::counting("Eigentriple", 1, points.len(), 10), y, 260.0);
    panel.dotted_line(&points, color(0));
    let mut canvas =
        Canvas::new(format!("Singular values, window {}", decomposition.trajectory().window()));
    canvas.add(panel);
    canvas.finish()
}

fn vector(decomposition: &Decomposition, index: usize) -> Vec<f64> {
    decomposition.eigenvectors().col(index).iter().copied().collect()
}

fn small_panel(xs: &[f64], ys: &[f64], width: f64, height: f64, heading: String) -> Panel {
    let [x, y] =
        [xs, ys].map(|values| Axis::around("", values.iter().copied().chain([0.0]), 2).bare());
    let mut panel = Panel::new(x, y, width, height).headed(heading);
    panel.line(xs.iter().zip(ys).map(|(&x, &y)| [x, y]), color(0), 0.7);
    panel
}

/// The first `count` eigenvectors against their lag, each with its contribution.
///
/// ```
/// let series: Vec<f64> = (0..120).map(|t| 15.0 + (f64::from(t) * 0.5236).sin()).collect();
/// let ssa = isoclime::ssa::Ssa::new(60).rank(3).decompose(&series)?;
/// let figure = isoclime_plot::eigenvectors(&ssa, 3);
/// assert_eq!(figure.title(), "Eigenvectors against lag, 0 to 59");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn eigenvectors(decomposition: &Decomposition, count: usize) -> Figure {
    let lags: Vec<f64> = (0..decomposition.trajectory().window()).map(|lag| lag as f64).collect();
    let panel = |(i, share): (usize, f64)| {
        small_panel(
            &lags,
            &vector(decomposition, i),
            256.0,
            64.0,
            format!("{} ({:.2}%)", i + 1, 100.0 * share),
        )
    };
    let mut canvas = Canvas::new(format!("Eigenvectors against lag, 0 to {}", lags.len() - 1));
    canvas.add_grid(
        decomposition.contributions().into_iter().enumerate().take(count).map(panel).collect(),
        2,
    );
    canvas.finish()
}

/// Each of the first `count` eigenvectors against the next. A cycle's pair draws a polygon.
///
/// ```
/// let series: Vec<f64> = (0..120).map(|t| 15.0 + (f64::from(t) * 0.5236).sin()).collect();
/// let ssa = isoclime::ssa::Ssa::new(60).rank(3).decompose(&series)?;
/// let figure = isoclime_plot::eigenvector_pairs(&ssa, 2);
/// assert_eq!(figure.title(), "Pairs of eigenvectors");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn eigenvector_pairs(decomposition: &Decomposition, count: usize) -> Figure {
    let first = |i: usize| vector(decomposition, i).into_iter().take(2000).collect::<Vec<_>>();
    let panel = |i: usize| {
        small_panel(&first(i - 1), &first(i), 120.0, 120.0, format!("{i} and {}", i + 1))
    };
    let mut canvas = Canvas::new("Pairs of eigenvectors");
    canvas.add_grid((1..decomposition.rank()).take(count).map(panel).collect(), 4);
    canvas.finish()
}

/// The series of each of the first `count` eigentriples. Of several channels it shows the first.
///
/// ```
/// let series: Vec<f64> = (0..120).map(|t| 15.0 + (f64::from(t) * 0.5236).sin()).collect();
/// let ssa = isoclime::ssa::Ssa::new(60).rank(3).decompose(&series)?;
/// let axis = isoclime::features::TimeAxis::new(2001, 1, 12, 120)?;
/// let quantity = isoclime_plot::Quantity { name: "tmax", unit: "°C" };
/// let figure = isoclime_plot::elementary_components(&ssa, 3, axis, quantity);
/// assert_eq!(figure.title(), "Elementary components (°C)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn elementary_components(
    decomposition: &Decomposition,
    count: usize,
    axis: TimeAxis,
    quantity: Quantity<'_>,
) -> Figure {
    let (mut canvas, count) =
        (Canvas::new(quantity.label("Elementary components", "")), count.min(decomposition.rank()));
    for (i, component) in (0..count).filter_map(|i| decomposition.reconstruct([i]).ok()).enumerate()
    {
        let component = &component[decomposition.trajectory().channel_spans().remove(0)];
        let mut panel =
            series_panel(axis, component, &format!("No. {}", i + 1), 70.0, i + 1 == count);
        panel.line(dated(axis, 0, component), color(0), 0.7);
        canvas.add(panel);
    }
    canvas.finish()
}

/// The sizes of the w-correlations between the first 50 elementary components.
///
/// ```
/// let series: Vec<f64> = (0..120).map(|t| 15.0 + (f64::from(t) * 0.5236).sin()).collect();
/// let ssa = isoclime::ssa::Ssa::new(60).rank(3).decompose(&series)?;
/// let figure = isoclime_plot::w_correlations(&ssa);
/// assert_eq!(figure.title(), "W-correlations");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn w_correlations(decomposition: &Decomposition) -> Figure {
    let (w, shades, size) =
        (decomposition.w_correlations(), Shades::blues(1.0), decomposition.rank().min(50));
    let axis = Axis::counting("Eigentriple", 1, size, 10);
    let mut panel = Panel::new(axis.clone(), axis, 380.0, 380.0);
    for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
        let (x, y) = (i as f64, j as f64);
        panel.cell(
            [x + 0.5, y + 0.5],
            [x + 1.5, y + 1.5],
            shades.shade(shades.index(w[(i, j)].abs())),
        );
    }
    let mut canvas = Canvas::new("W-correlations");
    canvas.add_at(100.0, panel);
    canvas.color_bar(shades, "Absolute w-correlation");
    canvas.finish()
}
