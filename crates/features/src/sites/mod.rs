//! Where series lie, and how much ground each stands for.

mod corners;
mod grid;
mod nearby;
mod neighbors;
#[doc(hidden)]
pub mod sphere;
#[cfg(feature = "serde")]
mod storage;

use std::sync::Arc;

use crate::error::{
    FeatureError, Result, require_count, require_series, require_setting, require_weights,
};
use grid::Grid;

/// The place of each series, as longitude and latitude in degrees. NaN marks an unknown place.
///
/// Some of a grid's cells remain cells of that grid, with the same areas and neighbours.
///
/// ```
/// let sites = isoclime_features::Sites::grid(&[0.0, 60.0], &[10.0, 20.0])?;
/// assert_eq!(sites.coordinates()[1], [20.0, 0.0]);
/// let areas = sites.areas().unwrap();
/// assert!((areas[2] / areas[0] - 0.5).abs() < 1e-12);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sites {
    coordinates: Arc<[[f64; 2]]>,
    layout: Layout,
}

#[derive(Debug, Clone, PartialEq)]
enum Layout {
    Scattered {
        areas: Option<Arc<[f64]>>,
    },
    /// `cells` is absent where the sites are all cells, in order.
    Gridded {
        grid: Grid,
        cells: Option<Arc<[usize]>>,
    },
}

impl PartialEq for Sites {
    fn eq(&self, other: &Self) -> bool {
        sphere::same_places(&self.coordinates, &other.coordinates) && self.layout == other.layout
    }
}

fn require_on_earth(coordinates: &[[f64; 2]]) -> Result<()> {
    for &[lon, lat] in coordinates {
        let valid = lat.is_nan() || lat.abs() <= 90.0001;
        require_setting(valid, "a latitude", lat, "from -90 to 90")?;
        let valid = lon.is_nan() || (-360.0..=720.0).contains(&lon);
        require_setting(valid, "a longitude", lon, "from -360 to 720")?;
    }
    Ok(())
}

impl Sites {
    /// Scattered places.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// assert_eq!(Sites::stations(vec![[-3.7, 42.3], [f64::NAN; 2]])?.areas(), None);
    /// assert!(Sites::stations(vec![[40.4, -103.7]]).is_err()); // the longitude comes first
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a latitude is outside -90 to 90, or a longitude outside -360 to 720.
    pub fn stations(coordinates: Vec<[f64; 2]>) -> Result<Self> {
        require_on_earth(&coordinates)?;
        Ok(Self { coordinates: coordinates.into(), layout: Layout::Scattered { areas: None } })
    }

    /// Scattered places that each stand for an area, in any one unit, as the cells of a mesh do.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// let mesh = Sites::mesh(vec![[0.0, 0.0], [1.0, 70.0]], vec![900.0, 300.0])?;
    /// assert_eq!(mesh.areas(), Some(vec![900.0, 300.0]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`stations`](Self::stations), or if there is not one positive area for each place.
    pub fn mesh(coordinates: Vec<[f64; 2]>, areas: Vec<f64>) -> Result<Self> {
        Self::stations(coordinates)?.with_areas(areas)
    }

    /// Gives each site its area, in any one unit. For a grid these replace the areas that follow
    /// from the spacing, and are of all its cells, whichever were [selected](Self::select).
    ///
    /// ```
    /// let coast = isoclime_features::Sites::grid(&[40.0], &[0.0, 1.0])?.with_areas(vec![9.0, 2.0])?;
    /// assert_eq!(coast.select(&[1])?.areas(), Some(vec![2.0]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one positive area for each.
    pub fn with_areas(mut self, areas: Vec<f64>) -> Result<Self> {
        let (own, count) = match &mut self.layout {
            Layout::Scattered { areas } => (areas, self.coordinates.len()),
            Layout::Gridded { grid, .. } => (&mut grid.given_areas, grid.coordinates.len()),
        };
        require_weights(&areas, count)?;
        *own = Some(areas.into());
        Ok(self)
    }

    /// A latitude-longitude grid, with the longitude running fastest.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// assert_eq!(Sites::grid(&[40.0, 41.0], &[-4.0, -3.0, -2.0])?.shape(), Some([2, 3]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`stations`](Self::stations), or if there is no cell.
    pub fn grid(latitudes: &[f64], longitudes: &[f64]) -> Result<Self> {
        let row = |&lat: &f64| longitudes.iter().map(move |&lon| [lon, lat]);
        let coordinates = latitudes.iter().flat_map(row).collect();
        Self::whole([latitudes.len(), longitudes.len()], coordinates, true)
    }

    /// A rotated, projected or otherwise bent grid, row after row.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// let slanted = Sites::curvilinear(2, 2, vec![[0.0, 0.0], [1.0, 0.2], [-0.2, 1.0], [0.8, 1.2]])?;
    /// assert_eq!(slanted.neighbors(&[0, 1, 2, 3])?.len(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`grid`](Self::grid), or if there are not `rows` times `columns` places.
    pub fn curvilinear(rows: usize, columns: usize, coordinates: Vec<[f64; 2]>) -> Result<Self> {
        Self::whole([rows, columns], coordinates, false)
    }

    fn whole(shape: [usize; 2], coordinates: Vec<[f64; 2]>, rectilinear: bool) -> Result<Self> {
        let cells = shape[0].saturating_mul(shape[1]);
        require_setting(cells > 0, "the number of cells", 0.0, "at least 1")?;
        require_count("places", coordinates.len(), cells)?;
        require_on_earth(&coordinates)?;
        let coordinates: Arc<[[f64; 2]]> = coordinates.into();
        Ok(Self::of_cells(Grid { shape, coordinates, rectilinear, given_areas: None }, None))
    }

    fn of_cells(grid: Grid, cells: Option<Vec<usize>>) -> Self {
        let cells = cells.filter(|cells| !cells.iter().copied().eq(0..grid.coordinates.len()));
        let coordinates = match &cells {
            Some(cells) => cells.iter().map(|&cell| grid.coordinates[cell]).collect(),
            None => Arc::clone(&grid.coordinates),
        };
        Self { coordinates, layout: Layout::Gridded { grid, cells: cells.map(Arc::from) } }
    }

    /// Some of the sites, in the order given.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// let grid = Sites::grid(&[0.0, 60.0], &[10.0, 20.0])?;
    /// assert_eq!(grid.select(&[3])?.areas().unwrap(), grid.areas().unwrap()[3..]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one is past the end.
    pub fn select(&self, series: &[usize]) -> Result<Self> {
        for &series in series {
            require_series(series, self.coordinates.len())?;
        }
        Ok(match &self.layout {
            Layout::Scattered { areas } => {
                let areas = areas.as_ref().map(|areas| series.iter().map(|&i| areas[i]).collect());
                let coordinates = series.iter().map(|&i| self.coordinates[i]).collect();
                Self { coordinates, layout: Layout::Scattered { areas } }
            }
            Layout::Gridded { grid, .. } => {
                Self::of_cells(grid.clone(), Some(series.iter().map(|&i| self.cell(i)).collect()))
            }
        })
    }

    /// The sites of one or more parts, end to end. Cells of different grids become a mesh.
    pub(crate) fn concat(parts: &[&Self]) -> Result<Self> {
        let shared = parts[0]
            .own_grid()
            .filter(|&grid| parts.iter().all(|part| part.own_grid() == Some(grid)));
        if let Some(grid) = shared {
            let cells =
                parts.iter().flat_map(|part| (0..part.coordinates.len()).map(|i| part.cell(i)));
            return Ok(Self::of_cells(grid.clone(), Some(cells.collect())));
        }
        let coordinates = parts.iter().flat_map(|part| part.coordinates()).copied().collect();
        let areas: Vec<Vec<f64>> = parts.iter().filter_map(|part| part.areas()).collect();
        match areas.len() {
            0 => Self::stations(coordinates),
            count if count == parts.len() => Self::mesh(coordinates, areas.concat()),
            _ => Err(FeatureError::Unjoinable { reason: "only some have areas".to_owned() }),
        }
    }

    /// Longitude and latitude of each series.
    pub fn coordinates(&self) -> &[[f64; 2]] {
        &self.coordinates
    }

    /// For cells of a grid, that grid's numbers of rows and columns.
    pub fn shape(&self) -> Option<[usize; 2]> {
        self.own_grid().map(|grid| grid.shape)
    }

    /// For cells of a grid, the places of all its cells, and the number of one series' cell.
    #[doc(hidden)]
    pub fn in_grid(&self, series: usize) -> Option<(&[[f64; 2]], usize)> {
        Some((&self.own_grid()?.coordinates, self.cell(series)))
    }

    fn own_grid(&self) -> Option<&Grid> {
        match &self.layout {
            Layout::Gridded { grid, .. } => Some(grid),
            Layout::Scattered { .. } => None,
        }
    }

    fn cell(&self, series: usize) -> usize {
        match &self.layout {
            Layout::Gridded { cells: Some(cells), .. } => cells[series],
            _ => series,
        }
    }

    pub(crate) fn first_unplaced(&self, mut series: impl Iterator<Item = usize>) -> Option<usize> {
        series.find(|&series| {
            self.coordinates.get(series).is_none_or(|[lon, lat]| lon.is_nan() || lat.is_nan())
        })
    }

    /// The area of each site of a [mesh](Self::mesh), or of a grid with known coordinates. Unless
    /// they were [given](Self::with_areas), a grid cell's is its solid angle, with its edges halfway
    /// to its neighbours and no farther than the pole.
    ///
    /// ```
    /// use isoclime_features::Sites;
    ///
    /// let globe = Sites::grid(&[-45.0, 45.0], &[0.0, 90.0, 180.0, 270.0])?;
    /// assert!((globe.areas().unwrap().iter().sum::<f64>() - 4.0 * std::f64::consts::PI).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn areas(&self) -> Option<Vec<f64>> {
        match &self.layout {
            Layout::Scattered { areas } => areas.as_deref().map(<[f64]>::to_vec),
            Layout::Gridded { grid, cells: None } => grid.areas(),
            Layout::Gridded { grid, cells: Some(cells) } => {
                grid.areas().map(|all| cells.iter().map(|&cell| all[cell]).collect())
            }
        }
    }
}
