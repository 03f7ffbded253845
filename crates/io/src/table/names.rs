//! What column names mean.

use crate::amounts::is_precipitation;
use crate::spelling::is_among;
pub(super) use crate::spelling::key;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Id,
    Name,
    Longitude,
    Latitude,
    Date,
    Year,
    Month,
    Day,
    DayOfYear,
    Hour,
    /// Says which variable a row holds.
    Element,
    Unit,
    /// Describes a series or a row, and is no measurement.
    Other,
}

/// The names of each role, the surest first.
const ROLES: [(Role, &str); 13] = [
    (
        Role::Id,
        "id stationid stationsid station stationcode stationnumber stationno stn stnid staid \
         siteid site code indicativo estacion estacao codigoestacion estacaocodigo stazione \
         stationsnummer wmo wmoid climateid bureauofmeteorologystationnumber location series cell \
         poste numposte",
    ),
    (Role::Name, "name stationname stationsname sitename nombre nom nome nomusuel city"),
    (Role::Longitude, "lon longitude long lng longitud longitudine geolaenge laenge lange"),
    (Role::Latitude, "lat latitude latitud latitudine geobreite breite"),
    (
        Role::Date,
        "date datetime timestamp messdatum messdatumbeginn fecha datum data yyyymm yyyymmdd \
         aaaamm aaaammjj yearmonth time validtime period",
    ),
    (
        Role::Year,
        "year yr yyyy ano anio anyo annee jahr anno jaar yy wateryear wy endyear startyear",
    ),
    (Role::Month, "month mon mo mm mes mois monat mese maand months"),
    (Role::Day, "day dy dd dia jour tag giorno dag"),
    (Role::DayOfYear, "doy dayofyear yday jday julianday julian"),
    (Role::Hour, "hour hr hh time hora heure stunde ora"),
    (Role::Element, "variable var element parameter elem attr datatype"),
    (Role::Unit, "unit units unidad einheit"),
    (
        Role::Other,
        "elev elevation alt altitude altitud height messdatumende qn3 qn4 qn6 qn9 zone cluster \
         label class confidence filled first last index row rowid souid",
    ),
];

impl Role {
    /// Where a name stands among those of this role.
    pub(super) fn rank(self, key: &str) -> Option<usize> {
        let (_, names) = ROLES.iter().find(|(role, _)| *role == self)?;
        names.split(' ').position(|name| name == key)
    }
}

pub(super) fn has_role(key: &str) -> bool {
    ROLES.iter().any(|(_, names)| is_among(key, names))
}

/// A coordinate, a height or the like, which may have fractions and is still no measurement.
pub(super) fn describes_a_series(key: &str) -> bool {
    [Role::Longitude, Role::Latitude, Role::Other].iter().any(|role| role.rank(key).is_some())
}

/// The column of values, in a table that has an element a row.
pub(super) fn names_values(key: &str) -> bool {
    is_among(key, "value values val datavalue obsvalue wert valor valeur valore")
}

/// Whether a name is that of something measured, and so not that of a place.
pub(super) fn names_a_variable(name: &str) -> bool {
    let key = key(name);
    is_precipitation(name, "")
        || is_among(&key, "tmax tmin tavg tmean tmed tas tasmax tasmin t2m temp maxt mint")
        || key.contains("temperatur")
}
