//! Small NetCDF files, written from a list of their variables.

use netcdf_writer::{NcAttrValue, NcFileBuilder, NcWriteOptions};

#[derive(Clone)]
enum Values {
    Doubles(Vec<f64>),
    Floats(Vec<f32>),
    Shorts(Vec<i16>),
    Text(Vec<u8>),
}

#[derive(Clone)]
pub struct Var {
    name: String,
    dimensions: String,
    values: Values,
    attributes: Vec<(String, NcAttrValue)>,
}

/// `dimensions` are like `time=12 lat=2`.
pub fn var(name: &str, dimensions: &str, values: impl IntoIterator<Item = impl Into<f64>>) -> Var {
    let values = Values::Doubles(values.into_iter().map(Into::into).collect());
    Var { name: name.into(), dimensions: dimensions.into(), values, attributes: Vec::new() }
}

/// A coordinate variable.
pub fn axis(name: &str, units: &str, values: impl IntoIterator<Item = impl Into<f64>>) -> Var {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    var(name, &format!("{name}={}", values.len()), values).with("units", units)
}

pub fn labels(name: &str, dimensions: &str, text: &str) -> Var {
    Var { values: Values::Text(text.into()), ..var(name, dimensions, [0]) }
}

impl Var {
    pub fn with(self, name: &str, text: &str) -> Self {
        self.with_value(name, NcAttrValue::Chars(text.into()))
    }

    pub fn with_numbers(self, name: &str, numbers: &[f64]) -> Self {
        self.with_value(name, NcAttrValue::Doubles(numbers.to_vec()))
    }

    fn with_value(mut self, name: &str, value: NcAttrValue) -> Self {
        self.attributes.push((name.into(), value));
        self
    }

    fn doubles(&self) -> impl Iterator<Item = f64> {
        let Values::Doubles(values) = &self.values else { panic!("the type was set twice") };
        values.iter().copied()
    }

    pub fn in_floats(self) -> Self {
        let values = Values::Floats(self.doubles().map(|value| value as f32).collect());
        Self { values, ..self }
    }

    pub fn in_shorts(self) -> Self {
        let values = Values::Shorts(self.doubles().map(|value| value as i16).collect());
        Self { values, ..self }
    }
}

pub fn file(variables: &[Var]) -> Vec<u8> {
    let mut file = NcFileBuilder::new();
    let mut known = std::collections::HashMap::new();
    for Var { name, dimensions, values, attributes } in variables {
        let mut ids = Vec::new();
        for (name, size) in dimensions.split_whitespace().filter_map(|own| own.split_once('=')) {
            ids.push(
                *known
                    .entry(name)
                    .or_insert_with(|| file.add_dimension(name, size.parse().unwrap()).unwrap()),
            );
        }
        let id = match values {
            Values::Doubles(_) => file.add_variable::<f64>(name, &ids),
            Values::Floats(_) => file.add_variable::<f32>(name, &ids),
            Values::Shorts(_) => file.add_variable::<i16>(name, &ids),
            Values::Text(_) => file.add_char_variable(name, &ids),
        };
        let id = id.unwrap();
        for (name, value) in attributes {
            file.add_variable_attribute(id, name, value.clone()).unwrap();
        }
        let written = match values {
            Values::Doubles(values) => file.write_variable(id, values),
            Values::Floats(values) => file.write_variable(id, values),
            Values::Shorts(values) => file.write_variable(id, values),
            Values::Text(bytes) => file.write_char_variable(id, bytes),
        };
        written.unwrap();
    }
    file.to_vec(NcWriteOptions::offset64()).unwrap().1
}
