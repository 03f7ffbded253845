//! A grid's coordinates as its file has them.

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Text(String),
    Numbers(Vec<f64>),
}

pub(crate) type Attributes = Vec<(String, Value)>;

/// A dimension of a grid, with its coordinate if it has one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Dimension {
    pub(crate) name: String,
    pub(crate) values: Option<Vec<f64>>,
    /// Whether the file has them in single precision.
    pub(crate) is_single: bool,
    /// The two edges of each cell.
    pub(crate) bounds: Option<Vec<f64>>,
    pub(crate) attributes: Attributes,
}

/// The variable that says how the grid is projected.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Projection {
    pub(crate) name: String,
    pub(crate) attributes: Attributes,
}

impl Projection {
    pub(crate) fn number(&self, name: &str) -> Option<f64> {
        self.attributes.iter().find_map(|attribute| match attribute {
            (own, Value::Numbers(numbers)) if own == name => numbers.first().copied(),
            _ => None,
        })
    }
}

/// What is needed to write a result on the same grid.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GridFrame {
    pub(crate) shape: [usize; 2],
    pub(crate) dimensions: [Dimension; 2],
    /// The names of longitude and latitude, if the file has them and they are not the dimensions.
    pub(crate) auxiliary: Option<[String; 2]>,
    pub(crate) projection: Option<Projection>,
    /// The cell of each series, where the file holds only some, such as those on land.
    pub(crate) cells: Option<Vec<usize>>,
}

impl GridFrame {
    pub(crate) fn cell(&self, series: usize) -> usize {
        self.cells.as_ref().and_then(|cells| cells.get(series).copied()).unwrap_or(series)
    }
}
