//! A grid's coordinates as its file has them.

use std::ops::Range;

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
    /// Whether a region was chosen, so that results need only the rows and columns around it.
    pub(crate) is_cut: bool,
}

impl GridFrame {
    /// The rows and columns that results are written on. There are two of each if the grid has
    /// them, since one does not show the spacing.
    pub(crate) fn window(&self) -> [Range<usize>; 2] {
        let Some(cells) = self.cells.as_ref().filter(|_| self.is_cut) else {
            return self.shape.map(|len| 0..len);
        };
        let around = bounds(cells, self.shape[1]);
        [0, 1].map(|axis| {
            let end = around[axis].end.max(2).min(self.shape[axis]);
            around[axis].start.min(end.saturating_sub(2))..end
        })
    }

    pub(crate) fn cell(&self, series: usize) -> usize {
        self.cells.as_ref().and_then(|cells| cells.get(series).copied()).unwrap_or(series)
    }
}

/// The rows and the columns that hold some cells of a grid that has this many `columns`.
pub(crate) fn bounds(cells: &[usize], columns: usize) -> [Range<usize>; 2] {
    let span = |index: &dyn Fn(&usize) -> usize| {
        cells.iter().map(index).min().unwrap_or(0)
            ..cells.iter().map(index).max().map_or(0, |last| last + 1)
    };
    [span(&|cell| cell / columns), span(&|cell| cell % columns)]
}
