//! Step 1: the trajectory matrix.

use std::{borrow::Cow, fmt, ops::Range, sync::Arc};

use faer::Mat;

use crate::correlation::{Correlator, DIRECT_LIMIT, Scratch, Transforms, correlate_directly};
use crate::error::{Result, SsaError, require_finite};
use crate::vector::{add_scaled, normalize_exponent, subtract_mean};

/// The trajectory matrix of a series: column `j` is `series[j..j + window]`.
///
/// It has `window` rows (L) and `len - window + 1` columns (K). Only the series is stored, and a
/// product with the matrix costs O(len log len).
///
/// ```
/// let trajectory = isoclime_ssa::Trajectory::new(&[1.0, 2.0, 3.0, 4.0], 2)?;
/// assert_eq!(trajectory.to_matrix(), faer::mat![[1.0, 2.0, 3.0], [2.0, 3.0, 4.0]]);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
#[derive(Clone)]
pub struct Trajectory {
    /// The channels end to end, divided by `unit`.
    pub(crate) values: Vec<f64>,
    pub(crate) unit: f64,
    pub(crate) channels: Vec<Channel>,
    pub(crate) transforms: Arc<Transforms>,
    window: usize,
    pub(crate) centering: Centering,
}

/// The means that are taken off the matrix while a centred variant is solved.
#[derive(Clone, Copy, Default)]
pub(crate) struct Centering {
    pub(crate) rows: bool,
    pub(crate) columns: bool,
    /// Their larger singular value, beside which rounding is judged.
    pub(crate) size: f64,
}

/// Where one series lies among the values and among the columns.
#[derive(Clone)]
pub(crate) struct Channel {
    pub(crate) values: Range<usize>,
    pub(crate) columns: Range<usize>,
    correlator: Option<Correlator>,
}

impl Channel {
    pub(crate) fn is_direct(&self) -> bool {
        self.correlator.is_none()
    }
}

pub(crate) fn require_window(window: usize, len: usize) -> Result<()> {
    if (2..len).contains(&window) { Ok(()) } else { Err(SsaError::Window { window, len }) }
}

impl Trajectory {
    /// Embeds a series.
    ///
    /// ```
    /// assert_eq!(isoclime_ssa::Trajectory::new(&[1.0; 10], 4)?.columns(), 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the window is outside `2..series.len()`, or a value is not finite.
    pub fn new(series: &[f64], window: usize) -> Result<Self> {
        Self::of_channels(&[series], window)
    }

    /// Embeds several series of any lengths, with their matrices side by side. Scale them first if
    /// they are to count alike. Every series that comes out holds the channels end to end.
    ///
    /// ```
    /// let both = isoclime_ssa::Trajectory::of_channels(&[&[1.0; 3], &[2.0; 5]], 2)?;
    /// assert_eq!(both.columns(), 2 + 4);
    /// assert_eq!(both.channel_spans(), [0..3, 3..8]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the window does not fit the shortest, or a value is not finite.
    pub fn of_channels(channels: &[&[f64]], window: usize) -> Result<Self> {
        let longest = channels.iter().map(|channel| channel.len()).max().unwrap_or(0);
        Self::planned(channels, window, Transforms::new(longest, window), &mut Scratch::default())
    }

    /// Where each channel lies in a reconstructed series.
    pub fn channel_spans(&self) -> Vec<Range<usize>> {
        self.channels.iter().map(|channel| channel.values.clone()).collect()
    }

    pub(crate) fn planned(
        series: &[&[f64]],
        window: usize,
        transforms: Arc<Transforms>,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        require_window(window, series.iter().map(|channel| channel.len()).min().unwrap_or(0))?;
        let mut values = series.concat();
        require_finite(&values)?;
        let unit = normalize_exponent(&mut values);
        let (mut value, mut column) = (0, 0);
        let channels = series.iter().map(|channel| {
            let (span, width) = (value..value + channel.len(), channel.len() - window + 1);
            let correlator = (window.min(width) > DIRECT_LIMIT)
                .then(|| Correlator::new(&values[span.clone()], &transforms, scratch));
            (value, column) = (span.end, column + width);
            Channel { values: span, columns: column - width..column, correlator }
        });
        let channels = channels.collect();
        Ok(Self { values, unit, channels, transforms, window, centering: Centering::default() })
    }

    /// The number of rows, L.
    pub fn window(&self) -> usize {
        self.window
    }

    /// The number of columns, K.
    pub fn columns(&self) -> usize {
        self.channels.last().map_or(0, |channel| channel.columns.end)
    }

    /// The number of eigentriples in its SVD: the shorter side. The other variants may have
    /// [more](crate::Ssa::max_rank).
    pub fn max_rank(&self) -> usize {
        self.window.min(self.columns())
    }

    /// Writes the matrix out, in `window * columns` numbers.
    pub fn to_matrix(&self) -> Mat<f64> {
        self.scaled_matrix() * faer::Scale(self.unit)
    }

    pub(crate) fn scaled_matrix(&self) -> Mat<f64> {
        let mut matrix = Mat::zeros(self.window, self.columns());
        for channel in &self.channels {
            let lagged = self.values[channel.values.clone()].windows(self.window);
            for (column, lagged) in channel.columns.clone().zip(lagged) {
                matrix.col_as_slice_mut(column).copy_from_slice(lagged);
            }
        }
        if self.centering.rows {
            let means = self.uncentered_means();
            (0..self.columns())
                .for_each(|column| add_scaled(matrix.col_as_slice_mut(column), -1.0, &means));
        }
        if self.centering.columns {
            (0..self.columns()).for_each(|column| subtract_mean(matrix.col_as_slice_mut(column)));
        }
        matrix
    }

    fn uncentered_means(&self) -> Vec<f64> {
        let mut means = vec![0.0; self.window];
        self.correlate(
            &self.channels[0],
            &vec![(self.columns() as f64).recip(); self.columns()],
            &mut means,
            &mut Scratch::default(),
        );
        means
    }

    pub(crate) fn product(&self, v: &[f64]) -> Vec<f64> {
        let mut out = vec![0.0; self.window];
        self.multiply(v, &mut out, &mut Scratch::default());
        out
    }

    pub(crate) fn transposed_product(&self, u: &[f64]) -> Vec<f64> {
        let mut out = vec![0.0; self.columns()];
        self.multiply_transposed(u, &mut out, &mut Scratch::default());
        out
    }

    /// How many cells of the matrix hold each value: the weights of diagonal averaging.
    pub(crate) fn cell_counts(&self) -> Vec<f64> {
        let mut counts = Vec::with_capacity(self.values.len());
        for channel in &self.channels {
            let (len, most) = (channel.values.len(), self.window.min(channel.columns.len()));
            counts.extend((1..most).map(|count| count as f64));
            counts.resize(counts.len() + len - 2 * (most - 1), most as f64);
            counts.extend((1..most).rev().map(|count| count as f64));
        }
        counts
    }

    /// `out = X v`, in units of `self.unit`.
    pub(crate) fn multiply(&self, v: &[f64], out: &mut [f64], scratch: &mut Scratch) {
        let v = centered_if(self.centering.rows, v);
        let (first, others) = (&self.channels[0], &self.channels[1..]);
        self.correlate(first, &v[first.columns.clone()], out, scratch);
        for channel in others {
            let mut part = vec![0.0; self.window];
            self.correlate(channel, &v[channel.columns.clone()], &mut part, scratch);
            add_scaled(out, 1.0, &part);
        }
        if self.centering.columns {
            subtract_mean(out);
        }
    }

    /// `out = X' u`, in units of `self.unit`.
    pub(crate) fn multiply_transposed(&self, u: &[f64], out: &mut [f64], scratch: &mut Scratch) {
        let u = centered_if(self.centering.columns, u);
        for channel in &self.channels {
            self.correlate(channel, &u, &mut out[channel.columns.clone()], scratch);
        }
        if self.centering.rows {
            subtract_mean(out);
        }
    }

    fn correlate(&self, channel: &Channel, vector: &[f64], out: &mut [f64], scratch: &mut Scratch) {
        match &channel.correlator {
            Some(correlator) => correlator.apply(vector, out, &self.transforms, scratch),
            None => correlate_directly(&self.values[channel.values.clone()], vector, out),
        }
    }
}

fn centered_if(wanted: bool, vector: &[f64]) -> Cow<'_, [f64]> {
    let mut vector = Cow::Borrowed(vector);
    if wanted {
        subtract_mean(vector.to_mut());
    }
    vector
}

impl fmt::Debug for Trajectory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trajectory")
            .field("window", &self.window)
            .field("columns", &self.columns())
            .finish_non_exhaustive()
    }
}
