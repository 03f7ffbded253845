//! Points from and to the matrices of other crates.

use isoclime_cluster::ndarray::{Array2, Axis, Slice, array};
use isoclime_cluster::{ClusterError, Points};
use isoclime_test_support::*;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn points_come_back_from_every_kind_of_matrix(points in any_points(20)) {
        prop_assert_eq!(&Points::try_from(points.as_faer())?, &points);
        prop_assert_eq!(&Points::try_from(&points.to_nalgebra())?, &points);
        prop_assert_eq!(&Points::try_from(points.as_ndarray())?, &points);
        let array = points.to_ndarray();
        prop_assert_eq!(&Points::try_from(&array)?, &points);
    }
}

#[test]
fn an_array_is_borrowed_if_it_can_be_and_read_by_rows_in_any_layout() {
    let table = array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    assert_eq!(Points::try_from(&table).unwrap().values().as_ptr(), table.as_ptr());

    let transposed = Points::try_from(table.t()).unwrap();
    assert_eq!(transposed, Points::from_rows(&[1.0, 4.0, 2.0, 5.0, 3.0, 6.0], 2).unwrap());
    let every_other_backwards = table.slice_axis(Axis(1), Slice::new(0, None, -2));
    let strided = Points::try_from(every_other_backwards).unwrap();
    assert_eq!(strided, Points::from_rows(&[3.0, 1.0, 6.0, 4.0], 2).unwrap());
}

#[test]
fn an_array_is_checked_as_a_slice_is() {
    let holed = array![[1.0, f64::NAN], [3.0, 4.0]];
    let error = Points::try_from(holed.t()).unwrap_err();
    assert!(matches!(error, ClusterError::NotFinite { row: 1, column: 0, .. }));
    for shape in [(0, 2), (2, 0)] {
        let empty = Array2::<f64>::zeros(shape);
        assert!(matches!(Points::try_from(&empty), Err(ClusterError::Shape { len: 0, .. })));
    }
}
