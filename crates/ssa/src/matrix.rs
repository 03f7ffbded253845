//! One way between the matrices of faer, nalgebra and ndarray.

use faer::{Mat, MatRef};

/// A matrix of any of the three libraries, which turns into that of any other in one call. nalgebra
/// and ndarray each need the cargo feature of their name.
///
/// ```
/// use isoclime_ssa::{Matrix, Ssa};
///
/// let ssa = Ssa::new(3).rank(2).decompose(&[1.0, 4.0, 2.0, 8.0, 5.0, 7.0])?;
/// let vectors = ssa.eigenvectors();
/// assert_eq!(vectors.to_faer(), vectors);
/// # #[cfg(all(feature = "nalgebra", feature = "ndarray"))]
/// assert_eq!(vectors.to_nalgebra().to_ndarray()[[2, 1]], vectors[(2, 1)]);
/// # Ok::<(), isoclime_ssa::SsaError>(())
/// ```
pub trait Matrix {
    /// The numbers of rows and of columns.
    fn size(&self) -> (usize, usize);

    /// One entry. Like a slice, this panics past the end.
    fn entry(&self, row: usize, column: usize) -> f64;

    /// A copy for faer.
    fn to_faer(&self) -> Mat<f64> {
        let (rows, columns) = self.size();
        Mat::from_fn(rows, columns, |row, column| self.entry(row, column))
    }

    /// A copy for nalgebra.
    #[cfg(feature = "nalgebra")]
    fn to_nalgebra(&self) -> nalgebra::DMatrix<f64> {
        let (rows, columns) = self.size();
        nalgebra::DMatrix::from_fn(rows, columns, |row, column| self.entry(row, column))
    }

    /// A copy for ndarray.
    #[cfg(feature = "ndarray")]
    fn to_ndarray(&self) -> ndarray::Array2<f64> {
        ndarray::Array2::from_shape_fn(self.size(), |(row, column)| self.entry(row, column))
    }
}

macro_rules! matrices {
    ($($matrix:ty),*) => {$(
        impl Matrix for $matrix {
            fn size(&self) -> (usize, usize) {
                (self.nrows(), self.ncols())
            }

            fn entry(&self, row: usize, column: usize) -> f64 {
                self[(row, column)]
            }
        }
    )*};
}

matrices!(Mat<f64>, MatRef<'_, f64>);
#[cfg(feature = "nalgebra")]
matrices!(nalgebra::DMatrix<f64>);
#[cfg(feature = "ndarray")]
matrices!(ndarray::Array2<f64>, ndarray::ArrayView2<'_, f64>);
