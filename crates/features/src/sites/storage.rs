//! Sites are stored as the arguments that make them, and so are checked as they are read.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Layout, Sites};
use crate::error::{Result, require_count, require_setting};

/// Two short axes must not unfold into more cells than any reader takes.
const MOST_CELLS: f64 = 2e7;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Stations {
        places: Places,
    },
    Mesh {
        places: Places,
        areas: Vec<f64>,
    },
    Grid {
        axes: Places,
        cells: Option<Vec<usize>>,
        areas: Option<Vec<f64>>,
    },
    Curvilinear {
        shape: [usize; 2],
        places: Places,
        cells: Option<Vec<usize>>,
        areas: Option<Vec<f64>>,
    },
}

#[derive(Serialize, Deserialize)]
struct Places {
    #[serde(with = "crate::missing")]
    lon: Vec<f64>,
    #[serde(with = "crate::missing")]
    lat: Vec<f64>,
}

impl Places {
    fn of(coordinates: &[[f64; 2]]) -> Self {
        let (lon, lat) = coordinates.iter().map(|&[lon, lat]| (lon, lat)).unzip();
        Self { lon, lat }
    }

    fn paired(self) -> Result<Vec<[f64; 2]>> {
        require_count("latitudes", self.lat.len(), self.lon.len())?;
        Ok(self.lon.into_iter().zip(self.lat).map(Into::into).collect())
    }
}

impl Stored {
    fn of(sites: &Sites) -> Self {
        let places = || Places::of(&sites.coordinates);
        match &sites.layout {
            Layout::Scattered { areas: None } => Self::Stations { places: places() },
            Layout::Scattered { areas: Some(areas) } => {
                Self::Mesh { places: places(), areas: areas.to_vec() }
            }
            Layout::Gridded { grid, cells } => {
                let cells = cells.as_deref().map(<[usize]>::to_vec);
                let areas = grid.given_areas.as_deref().map(<[f64]>::to_vec);
                let shape @ [rows, columns] = grid.shape;
                if !grid.rectilinear {
                    return Self::Curvilinear {
                        shape,
                        places: Places::of(&grid.coordinates),
                        cells,
                        areas,
                    };
                }
                let lon = (0..columns).map(|column| grid.longitude(column)).collect();
                let lat = (0..rows).map(|row| grid.latitude(row)).collect();
                Self::Grid { axes: Places { lon, lat }, cells, areas }
            }
        }
    }

    fn build(self) -> Result<Sites> {
        let (mut all, cells, areas) = match self {
            Self::Stations { places } => (Sites::stations(places.paired()?)?, None, None),
            Self::Mesh { places, areas } => (Sites::stations(places.paired()?)?, None, Some(areas)),
            Self::Grid { axes: Places { lon, lat }, cells, areas } => {
                let count = lon.len() as f64 * lat.len() as f64;
                require_setting(
                    count <= MOST_CELLS,
                    "the number of cells",
                    count,
                    "at most 20 million",
                )?;
                (Sites::grid(&lat, &lon)?, cells, areas)
            }
            Self::Curvilinear { shape: [rows, columns], places, cells, areas } => {
                (Sites::curvilinear(rows, columns, places.paired()?)?, cells, areas)
            }
        };
        if let Some(areas) = areas {
            all = all.with_areas(areas)?;
        }
        match cells {
            Some(cells) => all.select(&cells),
            None => Ok(all),
        }
    }
}

impl Serialize for Sites {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        Stored::of(self).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Sites {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        Stored::deserialize(from)?.build().map_err(D::Error::custom)
    }
}
