//! Values that follow each other, though they are held in several pieces.

pub(crate) struct Pieces {
    pieces: Vec<Vec<f64>>,
    /// The position of each one's first value.
    starts: Vec<usize>,
}

impl Pieces {
    pub(crate) fn new(pieces: Vec<Vec<f64>>) -> Self {
        let mut total = 0;
        let mut starts = Vec::new();
        for piece in &pieces {
            starts.push(total);
            total += piece.len();
        }
        Self { pieces, starts }
    }

    /// The values from a position to the end of its piece.
    pub(crate) fn at(&self, position: usize) -> &[f64] {
        let piece = self.starts.partition_point(|&start| start <= position) - 1;
        &self.pieces[piece][position - self.starts[piece]..]
    }

    /// Fills `out` with the values from a position on.
    pub(crate) fn copy(&self, position: usize, out: &mut [f64]) {
        let mut done = 0;
        while done < out.len() {
            let values = self.at(position + done);
            let count = values.len().min(out.len() - done);
            out[done..][..count].copy_from_slice(&values[..count]);
            done += count;
        }
    }
}
