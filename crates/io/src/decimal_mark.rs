//! The decimal mark, which a user may have to name.

/// The mark between whole and fraction.
///
/// ```
/// use isoclime_io::{DecimalMark, Reader};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "year;rain\n2001;1,234\n2002;1,500\n")?;
/// assert_eq!(Reader::new().decimal(DecimalMark::Point).read(&[path])?.series(0)?[0], 1234.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}
