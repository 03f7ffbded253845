//! Rows sorted by label.

use std::ops::Range;

use crate::error::{Result, require_defined, require_labels};

pub(crate) struct Clusters {
    /// The rows, cluster after cluster in rising order of label.
    pub(crate) order: Vec<usize>,
    /// Where each cluster lies in `order`.
    pub(crate) spans: Vec<Range<usize>>,
}

impl Clusters {
    pub(crate) fn new(labels: &[usize], len: usize) -> Result<Self> {
        require_labels(labels.len(), len)?;
        let mut order: Vec<usize> = (0..len).collect();
        if let Some(bound) = labels.iter().max().filter(|&&last| last < len).map(|last| last + 1) {
            let mut next = vec![0; bound + 1];
            labels.iter().for_each(|&label| next[label + 1] += 1);
            (0..bound).for_each(|label| next[label + 1] += next[label]);
            for (row, &label) in labels.iter().enumerate() {
                order[next[label]] = row;
                next[label] += 1;
            }
        } else {
            order.sort_by_key(|&row| labels[row]);
        }
        let mut start = 0;
        let span = |rows: &[usize]| {
            start += rows.len();
            start - rows.len()..start
        };
        let spans = order.chunk_by(|&a, &b| labels[a] == labels[b]).map(span).collect();
        Ok(Self { order, spans })
    }

    pub(crate) fn require_several(&self, index: &'static str) -> Result<()> {
        require_defined(self.spans.len() > 1, index, "for a single cluster")
    }

    pub(crate) fn members(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        self.spans.iter().map(|span| &self.order[span.clone()])
    }

    /// Each row's cluster, numbered from 0.
    pub(crate) fn numbers(&self) -> Vec<usize> {
        let mut numbers = vec![0; self.order.len()];
        self.members()
            .enumerate()
            .for_each(|(number, rows)| rows.iter().for_each(|&row| numbers[row] = number));
        numbers
    }
}
