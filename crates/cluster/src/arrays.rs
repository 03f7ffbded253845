//! Points from and to ndarray's arrays.

use ndarray::{Array2, ArrayBase, ArrayView2, Data, Ix2};

use crate::error::{ClusterError, Result};
use crate::points::Points;

impl Points<'_> {
    /// The values as an ndarray view, without a copy. Needs the feature `ndarray`.
    ///
    /// ```
    /// use isoclime_cluster::{Points, ndarray::array};
    ///
    /// let table = array![[1.0, 2.0], [3.0, 4.0]];
    /// let points = Points::try_from(&table)?;
    /// assert_eq!(points.row(1), [3.0, 4.0]);
    /// assert_eq!(points.as_ndarray(), table);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn as_ndarray(&self) -> ArrayView2<'_, f64> {
        ArrayView2::from_shape((self.len(), self.dimension()), self.values())
            .expect("the values make whole rows")
    }

    /// The values as an ndarray array of their own. Needs the feature `ndarray`.
    ///
    /// ```
    /// use isoclime_cluster::{Points, ndarray::array};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 4.0], 2)?;
    /// assert_eq!(points.to_ndarray(), array![[1.0, 2.0], [3.0, 4.0]]);
    /// # Ok::<(), isoclime_cluster::ClusterError>(())
    /// ```
    pub fn to_ndarray(&self) -> Array2<f64> {
        self.as_ndarray().to_owned()
    }
}

/// Borrows the values if they lie row after row, and copies them otherwise.
impl<'a> TryFrom<ArrayView2<'a, f64>> for Points<'a> {
    type Error = ClusterError;

    fn try_from(view: ArrayView2<'a, f64>) -> Result<Self> {
        match view.to_slice() {
            Some(values) => Self::from_rows(values, view.ncols()),
            None => Self::from_vec(view.iter().copied().collect(), view.ncols()),
        }
    }
}

/// Borrows the values if they lie row after row, and copies them otherwise.
impl<'a, S: Data<Elem = f64>> TryFrom<&'a ArrayBase<S, Ix2>> for Points<'a> {
    type Error = ClusterError;

    fn try_from(array: &'a ArrayBase<S, Ix2>) -> Result<Self> {
        array.view().try_into()
    }
}
