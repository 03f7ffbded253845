//! Comparing two labelings of the same rows.

use crate::clusters::Clusters;
use crate::error::Result;

/// How many rows each pair of labels shares. Its rows are the first labeling's labels and its
/// columns the second's, both rising. Only the cells that are not 0 are stored.
///
/// ```
/// let table = isoclime_validity::Contingency::new(&[5, 5, 9, 9], &[0, 1, 1, 1])?;
/// assert_eq!(table.counts(), [[1, 1], [0, 2]]);
/// assert_eq!(table.row_percentages(), [[50.0, 50.0], [0.0, 100.0]]);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Contingency {
    /// Row, column and count.
    pub(crate) cells: Vec<(usize, usize, usize)>,
    pub(crate) row_sums: Vec<usize>,
    pub(crate) column_sums: Vec<usize>,
}

impl Contingency {
    /// Counts the pairs.
    ///
    /// ```
    /// use isoclime_validity::Contingency;
    ///
    /// assert_eq!(Contingency::new(&[4, 4, 9], &[1, 1, 0])?.counts(), [[0, 2], [1, 0]]);
    /// assert!(Contingency::new(&[4, 4, 9], &[1, 1]).is_err());
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If the labelings differ in length.
    pub fn new(first: &[usize], second: &[usize]) -> Result<Self> {
        let (rows, columns) =
            (Clusters::new(first, first.len())?, Clusters::new(second, first.len())?);
        let (numbers, mut cells) = (columns.numbers(), Vec::new());
        for (row, members) in rows.members().enumerate() {
            let mut found: Vec<usize> = members.iter().map(|&member| numbers[member]).collect();
            found.sort_unstable();
            cells.extend(found.chunk_by(|a, b| a == b).map(|same| (row, same[0], same.len())));
        }
        let sizes = |clusters: &Clusters| clusters.members().map(<[usize]>::len).collect();
        Ok(Self { cells, row_sums: sizes(&rows), column_sums: sizes(&columns) })
    }

    /// The whole table.
    ///
    /// ```
    /// use isoclime_validity::Contingency;
    ///
    /// let table = Contingency::new(&[0, 0, 0, 0, 1], &[0, 1, 1, 1, 1])?;
    /// assert_eq!(table.counts(), [[1, 3], [0, 1]]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn counts(&self) -> Vec<Vec<usize>> {
        let mut counts = vec![vec![0; self.column_sums.len()]; self.row_sums.len()];
        self.cells.iter().for_each(|&(row, column, count)| counts[row][column] = count);
        counts
    }

    /// The percentage of each first label's rows that has each second label.
    ///
    /// ```
    /// use isoclime_validity::Contingency;
    ///
    /// let table = Contingency::new(&[0, 0, 0, 0, 1], &[0, 1, 1, 1, 1])?;
    /// assert_eq!(table.row_percentages(), [[25.0, 75.0], [0.0, 100.0]]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn row_percentages(&self) -> Vec<Vec<f64>> {
        let percentages = |(counts, &sum): (Vec<usize>, &usize)| {
            counts.iter().map(|&count| 100.0 * count as f64 / sum as f64).collect()
        };
        self.counts().into_iter().zip(&self.row_sums).map(percentages).collect()
    }

    /// See [`adjusted_rand_index`].
    ///
    /// ```
    /// use isoclime_validity::Contingency;
    ///
    /// let crossed = Contingency::new(&[0, 0, 1, 1], &[0, 1, 0, 1])?;
    /// assert!((crossed.adjusted_rand_index() + 0.5).abs() < 1e-12);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn adjusted_rand_index(&self) -> f64 {
        let pairs = |size: usize| size as f64 * (size as f64 - 1.0) / 2.0;
        let both: f64 = self.cells.iter().map(|&(_, _, count)| pairs(count)).sum();
        let [first, second] = [&self.row_sums, &self.column_sums]
            .map(|sums| sums.iter().copied().map(pairs).sum::<f64>());
        if both == first && both == second {
            return 1.0;
        }
        let chance = first * second / pairs(self.row_sums.iter().sum());
        (both - chance) / (0.5 * (first + second) - chance)
    }
}

/// Hubert and Arabie's adjusted Rand index: 1 for the same clusters under any names, and about 0
/// for unrelated ones.
///
/// ```
/// assert_eq!(isoclime_validity::adjusted_rand_index(&[0, 0, 1], &[7, 7, 2])?, 1.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
///
/// # Errors
/// If the labelings differ in length.
pub fn adjusted_rand_index(first: &[usize], second: &[usize]) -> Result<f64> {
    Ok(Contingency::new(first, second)?.adjusted_rand_index())
}
