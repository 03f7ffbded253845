//! A grid's coordinates as its file has them.

/// A dimension of a grid, with its coordinate and that one's text attributes, if it has one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Dimension {
    pub(crate) name: String,
    pub(crate) values: Option<Vec<f64>>,
    pub(crate) attributes: Vec<(&'static str, String)>,
}

/// What is needed to write a result on the same grid.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GridFrame {
    pub(crate) shape: [usize; 2],
    pub(crate) dimensions: [Dimension; 2],
    /// The names of longitude and latitude, if those are not the dimensions themselves.
    pub(crate) auxiliary: Option<[String; 2]>,
}
