//! A CF file of maps on an input's grid.

use std::ops::{Range, RangeInclusive};

use netcdf_writer::{DimensionId, NcAttrValue, NcFileBuilder, NcWriteOptions, NcWriteType, Result};

use crate::dataset::Dataset;
use crate::grid_frame::{Attributes, Dimension, GridFrame, Value};

type Pairs<'a> = Vec<(&'a str, NcAttrValue)>;

pub(super) struct GridFile<'a> {
    builder: NcFileBuilder,
    grid: &'a GridFrame,
    /// The rows and columns that the file holds.
    window: [Range<usize>; 2],
    /// The dimensions of a map: its rows and columns, after any layers.
    plane: Vec<DimensionId>,
    layers: usize,
    /// The number of series in a layer.
    count: usize,
    /// The names that are in use.
    taken: Vec<String>,
}

pub(super) fn chars(text: &str) -> NcAttrValue {
    NcAttrValue::Chars(text.to_owned())
}

fn copied(attributes: &Attributes) -> Pairs<'_> {
    let value = |value: &Value| match value {
        Value::Text(text) => chars(text),
        Value::Numbers(numbers) => NcAttrValue::Doubles(numbers.clone()),
    };
    attributes.iter().map(|(name, own)| (name.as_str(), value(own))).collect()
}

/// The bytes of a file with the maps that `fill` adds, if the data is a grid. An error bears `name`.
pub(super) fn write_maps(
    data: &Dataset,
    name: &str,
    title: &str,
    fill: impl FnOnce(&mut GridFile<'_>) -> Result<()>,
) -> crate::error::Result<Option<Vec<u8>>> {
    let Some(grid) = &data.grid else { return Ok(None) };
    let build = || {
        let mut file = GridFile::new(data, grid, title)?;
        fill(&mut file)?;
        file.finish()
    };
    build().map(Some).map_err(|error| crate::error::content(name, error))
}

impl<'a> GridFile<'a> {
    /// Starts with the grid's coordinates and projection.
    fn new(data: &Dataset, grid: &'a GridFrame, title: &str) -> Result<Self> {
        let mut file = Self {
            builder: NcFileBuilder::new(),
            grid,
            window: grid.window(),
            plane: Vec::new(),
            layers: 1,
            count: data.count,
            taken: Vec::new(),
        };
        let source = concat!("isoclime ", env!("CARGO_PKG_VERSION"));
        let history = format!("Written by {source}");
        for (name, text) in
            [("Conventions", "CF-1.8"), ("title", title), ("source", source), ("history", &history)]
        {
            file.builder.add_attribute(name, chars(text))?;
        }
        let has_bounds = grid.dimensions.iter().any(|dimension| dimension.bounds.is_some());
        let edges = has_bounds.then(|| file.builder.add_dimension("cell_edges", 2)).transpose()?;
        for (dimension, span) in grid.dimensions.iter().zip(grid.window()) {
            file.add_dimension(dimension, span, edges)?;
        }
        if let Some(projection) = &grid.projection {
            let mut attributes = copied(&projection.attributes);
            attributes.retain(|(name, _)| *name != "coordinates");
            file.add(&projection.name, &[], &[0_i32], attributes)?;
        }
        let Some((places, _)) = data.sites.as_ref().and_then(|sites| sites.in_grid(0)) else {
            return Ok(file);
        };
        let roles = [("longitude", "degrees_east"), ("latitude", "degrees_north")];
        for (axis, (name, (standard_name, units))) in
            grid.auxiliary.iter().flatten().zip(roles).enumerate()
        {
            let cells = file.window[0].clone().flat_map(|row| {
                file.window[1].clone().map(move |column| row * grid.shape[1] + column)
            });
            let degrees: Vec<f64> = cells.map(|cell| places[cell][axis]).collect();
            let attributes = vec![
                ("standard_name", chars(standard_name)),
                ("units", chars(units)),
                ("_FillValue", NcAttrValue::Doubles(vec![f64::NAN])),
            ];
            file.add(name, &file.plane.clone(), &degrees, attributes)?;
        }
        Ok(file)
    }

    fn add_dimension(
        &mut self,
        dimension: &Dimension,
        span: Range<usize>,
        edges: Option<DimensionId>,
    ) -> Result<()> {
        let id = self.builder.add_dimension(&dimension.name, span.len() as u64)?;
        self.plane.push(id);
        let Some(values) = dimension.values.as_ref().map(|all| &all[span.clone()]) else {
            self.taken.push(dimension.name.clone());
            return Ok(());
        };
        let mut attributes = copied(&dimension.attributes);
        if let Some((bounds, edges)) = dimension.bounds.as_ref().zip(edges) {
            let name = format!("{}_bnds", dimension.name);
            self.add(&name, &[id, edges], &bounds[2 * span.start..2 * span.end], Vec::new())?;
            attributes.push(("bounds", chars(&name)));
        }
        if dimension.is_single {
            let singles: Vec<f32> = values.iter().map(|&value| value as f32).collect();
            return self.add(&dimension.name, &[id], &singles, attributes);
        }
        self.add(&dimension.name, &[id], values, attributes)
    }

    fn add<T: NcWriteType>(
        &mut self,
        name: &str,
        dimensions: &[DimensionId],
        values: &[T],
        attributes: Pairs<'_>,
    ) -> Result<()> {
        self.taken.push(name.to_owned());
        let variable = self.builder.add_variable::<T>(name, dimensions)?;
        for (key, value) in attributes {
            self.builder.add_variable_attribute(variable, key, value)?;
        }
        self.builder.write_variable(variable, values)
    }

    fn by_cell<T: Copy>(&self, by_series: impl Iterator<Item = Option<T>>, fill: T) -> Vec<T> {
        let [rows, columns] = &self.window;
        let mut values = vec![fill; self.layers * rows.len() * columns.len()];
        for (i, value) in by_series.enumerate() {
            let cell = self.grid.cell(i % self.count);
            let row = i / self.count * rows.len() + cell / self.grid.shape[1] - rows.start;
            let column = cell % self.grid.shape[1] - columns.start;
            values[row * columns.len() + column] = value.unwrap_or(fill);
        }
        values
    }

    fn add_map<T: NcWriteType>(
        &mut self,
        name: &str,
        values: &[T],
        mut attributes: Pairs<'_>,
    ) -> Result<()> {
        if let Some(names) = &self.grid.auxiliary {
            attributes.push(("coordinates", chars(&names.join(" "))));
        }
        if let Some(projection) = &self.grid.projection {
            attributes.push(("grid_mapping", chars(&projection.name)));
        }
        let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        while self.taken.contains(&name) || !name.starts_with(char::is_alphabetic) {
            name.insert_str(0, "v_");
        }
        self.add(&name, &self.plane.clone(), values, attributes)
    }

    /// From here on each map has a layer for each period, and takes their series end to end.
    pub(super) fn start_periods(&mut self, periods: &[RangeInclusive<i32>]) -> Result<()> {
        let id = self.builder.add_dimension("period", periods.len() as u64)?;
        let (firsts, lasts): (Vec<i32>, Vec<i32>) =
            periods.iter().cloned().map(RangeInclusive::into_inner).unzip();
        for (name, long_name, values) in [
            ("period", "number of the period", (1..=periods.len() as i32).collect()),
            ("first_year", "first year of the period", firsts),
            ("last_year", "last year of the period", lasts),
        ] {
            self.add(name, &[id], &values, vec![("long_name", chars(long_name))])?;
        }
        self.plane.insert(0, id);
        self.layers = periods.len();
        Ok(())
    }

    /// A map of whole numbers that are not negative, with one or none for each series.
    pub(super) fn add_whole_numbers(
        &mut self,
        name: &str,
        by_series: impl Iterator<Item = Option<i32>>,
        mut attributes: Pairs<'_>,
    ) -> Result<()> {
        attributes.push(("_FillValue", NcAttrValue::Ints(vec![-1])));
        self.add_map(name, &self.by_cell(by_series, -1), attributes)
    }

    /// A map of classes, which are numbered from `first` in the order of their `meanings`.
    pub(super) fn add_classes(
        &mut self,
        name: &str,
        by_series: impl IntoIterator<Item = Option<usize>>,
        long_name: &str,
        first: i32,
        meanings: &[String],
    ) -> Result<()> {
        let as_word = |meaning: &String| {
            meaning.replace(
                |letter: char| !letter.is_ascii_alphanumeric() && !"-.+@".contains(letter),
                "_",
            )
        };
        let attributes = vec![
            ("long_name", chars(long_name)),
            ("flag_values", NcAttrValue::Ints((first..).take(meanings.len()).collect())),
            ("flag_meanings", chars(&meanings.iter().map(as_word).collect::<Vec<_>>().join(" "))),
        ];
        let numbers = by_series.into_iter().map(|class| class.map(|class| class as i32 + first));
        self.add_whole_numbers(name, numbers, attributes)
    }

    /// A map in single precision. An empty unit is left out.
    pub(super) fn add_numbers(
        &mut self,
        name: &str,
        by_series: impl IntoIterator<Item = Option<f64>>,
        long_name: &str,
        unit: &str,
    ) -> Result<()> {
        let mut attributes = vec![
            ("long_name", chars(long_name)),
            ("_FillValue", NcAttrValue::Floats(vec![f32::NAN])),
        ];
        if !unit.is_empty() {
            attributes.push(("units", chars(unit)));
        }
        let singles = by_series.into_iter().map(|value| value.map(|value| value as f32));
        self.add_map(name, &self.by_cell(singles, f32::NAN), attributes)
    }

    fn finish(self) -> Result<Vec<u8>> {
        Ok(self.builder.to_vec(NcWriteOptions::offset64())?.1)
    }
}
