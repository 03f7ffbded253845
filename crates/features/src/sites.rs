//! Where series lie, and how much ground each stands for.

use nalgebra::Vector3;

use crate::error::{Result, require_count, require_setting};

/// The place of each series, as longitude and latitude in degrees. NaN marks an unknown place.
///
/// ```
/// let sites = isoclime_features::Sites::grid(&[0.0, 60.0], &[10.0, 20.0])?;
/// assert_eq!(sites.coordinates()[1], [20.0, 0.0]);
/// let areas = sites.areas().unwrap();
/// assert!((areas[2] / areas[0] - 0.5).abs() < 1e-12);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Sites {
    coordinates: Vec<[f64; 2]>,
    shape: Option<[usize; 2]>,
    rectilinear: bool,
}

/// The point of the unit sphere at a place.
pub(crate) fn on_sphere([lon, lat]: [f64; 2]) -> Vector3<f64> {
    let (lon, lat) = (lon.to_radians(), lat.to_radians());
    Vector3::new(lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin())
}

/// The shorter way from one longitude to another, in degrees east.
fn eastward(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// The spacing before and after one of `len` positions; at an end, the other side's.
fn spacings(i: usize, len: usize, step: impl Fn(usize) -> f64) -> [f64; 2] {
    if len < 2 { [1.0; 2] } else { [step(i.max(1) - 1), step(i.min(len - 2))] }
}

impl Sites {
    /// Scattered places.
    ///
    /// # Errors
    /// If a latitude is outside -90 to 90, or a longitude outside -360 to 720.
    pub fn stations(coordinates: Vec<[f64; 2]>) -> Result<Self> {
        for &[lon, lat] in &coordinates {
            require_setting(
                lat.is_nan() || lat.abs() <= 90.0001,
                "a latitude",
                lat,
                "from -90 to 90",
            )?;
            require_setting(
                lon.is_nan() || (-360.0..=720.0).contains(&lon),
                "a longitude",
                lon,
                "from -360 to 720",
            )?;
        }
        Ok(Self { coordinates, shape: None, rectilinear: false })
    }

    /// A latitude-longitude grid, with the longitude running fastest.
    ///
    /// # Errors
    /// As [`stations`](Self::stations).
    pub fn grid(latitudes: &[f64], longitudes: &[f64]) -> Result<Self> {
        let coordinates =
            latitudes.iter().flat_map(|&lat| longitudes.iter().map(move |&lon| [lon, lat]));
        Ok(Self {
            rectilinear: true,
            ..Self::curvilinear(latitudes.len(), longitudes.len(), coordinates.collect())?
        })
    }

    /// A rotated, projected or otherwise bent grid, row after row.
    ///
    /// # Errors
    /// As [`stations`](Self::stations), or if there are not `rows` times `columns` places.
    pub fn curvilinear(rows: usize, columns: usize, coordinates: Vec<[f64; 2]>) -> Result<Self> {
        require_count("places", coordinates.len(), rows.saturating_mul(columns))?;
        Ok(Self { shape: Some([rows, columns]), ..Self::stations(coordinates)? })
    }

    /// Longitude and latitude of each series.
    pub fn coordinates(&self) -> &[[f64; 2]] {
        &self.coordinates
    }

    /// For a grid, its numbers of rows and columns.
    pub fn shape(&self) -> Option<[usize; 2]> {
        self.shape
    }

    pub(crate) fn first_unplaced(&self, mut series: impl Iterator<Item = usize>) -> Option<usize> {
        series.find(|&series| {
            self.coordinates.get(series).is_none_or(|place| place[0].is_nan() || place[1].is_nan())
        })
    }

    /// For a grid with known coordinates, each cell's solid angle, with its edges halfway to its
    /// neighbours and no farther than the pole.
    pub fn areas(&self) -> Option<Vec<f64>> {
        let [rows, columns] = self.shape?;
        let at = |row: usize, column: usize| self.coordinates[row * columns + column];
        let areas: Vec<f64> = if self.rectilinear {
            let height = |row: usize| {
                let [before, after] = spacings(row, rows, |i| at(i + 1, 0)[1] - at(i, 0)[1]);
                let edge =
                    |shift: f64| (at(row, 0)[1] + shift).clamp(-90.0, 90.0).to_radians().sin();
                (edge(0.5 * after) - edge(-0.5 * before)).abs()
            };
            // The narrower side, where they differ greatly, spans a seam and not a cell.
            let width = |column: usize| {
                let [a, b] =
                    spacings(column, columns, |j| eastward(at(0, j)[0], at(0, j + 1)[0]).abs());
                (0.5 * (a + b)).min(2.0 * a.min(b)).to_radians()
            };
            let widths: Vec<f64> = (0..columns).map(width).collect();
            (0..rows)
                .map(height)
                .flat_map(|height| widths.iter().map(move |width| height * width))
                .collect()
        } else {
            let area = |cell: usize| {
                let (row, column) = (cell / columns, cell % columns);
                let (up, down, left, right) = (
                    row.max(1) - 1,
                    (row + 1).min(rows - 1),
                    column.max(1) - 1,
                    (column + 1).min(columns - 1),
                );
                let along =
                    (on_sphere(at(row, right)) - on_sphere(at(row, left))) / (right - left) as f64;
                along.cross(&(on_sphere(at(down, column)) - on_sphere(at(up, column)))).norm()
                    / (down - up) as f64
            };
            (0..rows * columns).map(area).collect()
        };
        // Cells that meet at a pole can have no area at all, but a weight must be positive.
        let least = 1e-9 * areas.iter().copied().fold(0.0, f64::max);
        // A cell beside one without coordinates cannot be measured, and gets the usual area.
        let known = || areas.iter().filter(|area| !area.is_nan());
        let usual = known().sum::<f64>() / known().count() as f64;
        (least > 0.0).then(|| {
            areas.iter().map(|area| if area.is_nan() { usual } else { area.max(least) }).collect()
        })
    }
}
