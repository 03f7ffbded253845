//! A CF file of maps on an input's grid.

use netcdf_writer::{DimensionId, NcAttrValue, NcFileBuilder, NcWriteOptions, NcWriteType, Result};

use crate::dataset::Dataset;
use crate::grid_frame::{Attributes, Dimension, GridFrame, Value};

type Pairs<'a> = Vec<(&'a str, NcAttrValue)>;

pub(super) struct GridFile<'a> {
    builder: NcFileBuilder,
    grid: &'a GridFrame,
    plane: Vec<DimensionId>,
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

impl<'a> GridFile<'a> {
    /// Starts with the grid's coordinates and projection.
    pub(super) fn new(data: &Dataset, grid: &'a GridFrame, title: &str) -> Result<Self> {
        let mut file =
            Self { builder: NcFileBuilder::new(), grid, plane: Vec::new(), taken: Vec::new() };
        let source = concat!("isoclime ", env!("CARGO_PKG_VERSION"));
        let history = format!("Written by {source}");
        for (name, text) in
            [("Conventions", "CF-1.8"), ("title", title), ("source", source), ("history", &history)]
        {
            file.builder.add_attribute(name, chars(text))?;
        }
        let has_bounds = grid.dimensions.iter().any(|dimension| dimension.bounds.is_some());
        let edges = has_bounds.then(|| file.builder.add_dimension("cell_edges", 2)).transpose()?;
        for (dimension, size) in grid.dimensions.iter().zip(grid.shape) {
            file.add_dimension(dimension, size, edges)?;
        }
        if let Some(projection) = &grid.projection {
            let mut attributes = copied(&projection.attributes);
            attributes.retain(|(name, _)| *name != "coordinates");
            file.add(&projection.name, &[], &[0_i32], attributes)?;
        }
        let roles = [("longitude", "degrees_east"), ("latitude", "degrees_north")];
        for (axis, (name, (standard_name, units))) in
            grid.auxiliary.iter().flatten().zip(roles).enumerate()
        {
            let degrees = (0..data.count).map(|series| Some(data.place(series)[axis]));
            let attributes = vec![
                ("standard_name", chars(standard_name)),
                ("units", chars(units)),
                ("_FillValue", NcAttrValue::Doubles(vec![f64::NAN])),
            ];
            file.add(name, &file.plane.clone(), &file.by_cell(degrees, f64::NAN), attributes)?;
        }
        Ok(file)
    }

    fn add_dimension(
        &mut self,
        dimension: &Dimension,
        size: usize,
        edges: Option<DimensionId>,
    ) -> Result<()> {
        let id = self.builder.add_dimension(&dimension.name, size as u64)?;
        self.plane.push(id);
        let Some(values) = &dimension.values else {
            self.taken.push(dimension.name.clone());
            return Ok(());
        };
        let mut attributes = copied(&dimension.attributes);
        if let Some((bounds, edges)) = dimension.bounds.as_ref().zip(edges) {
            let name = format!("{}_bnds", dimension.name);
            self.add(&name, &[id, edges], bounds, Vec::new())?;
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
        let mut values = vec![fill; self.grid.shape[0] * self.grid.shape[1]];
        for (series, value) in by_series.enumerate() {
            values[self.grid.cell(series)] = value.unwrap_or(fill);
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

    /// A map of whole numbers from 1, with one or none for each series.
    pub(super) fn add_classes(
        &mut self,
        name: &str,
        by_series: impl Iterator<Item = Option<i32>>,
        mut attributes: Pairs<'_>,
    ) -> Result<()> {
        attributes.push(("_FillValue", NcAttrValue::Ints(vec![-1])));
        self.add_map(name, &self.by_cell(by_series, -1), attributes)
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

    pub(super) fn finish(self) -> Result<Vec<u8>> {
        Ok(self.builder.to_vec(NcWriteOptions::offset64())?.1)
    }
}
