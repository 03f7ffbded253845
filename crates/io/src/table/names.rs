//! What column names mean.

pub(super) use crate::spelling::{key, split_unit};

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
    Hour,
    /// Says which variable a row holds.
    Variable,
    /// Describes a series or a row, and is no measurement.
    Other,
}

/// The names of each role, the surest first.
const ROLES: [(Role, &str); 11] = [
    (
        Role::Id,
        "id stationid stationsid station stationcode stationnumber stationno stn stnid staid siteid site code indicativo estacion wmo wmoid climateid location series cell poste numposte",
    ),
    (Role::Name, "name stationname stationsname sitename nombre nom nome city"),
    (Role::Longitude, "lon longitude long lng longitud geolaenge laenge"),
    (Role::Latitude, "lat latitude latitud geobreite breite"),
    (
        Role::Date,
        "date datetime timestamp messdatum messdatumbeginn fecha datum data yyyymm yyyymmdd aaaamm aaaammjj yearmonth time validtime period",
    ),
    (Role::Year, "year yr yyyy ano anio anyo annee jahr anno jaar"),
    (Role::Month, "month mon mo mm mes mois monat mese maand"),
    (Role::Day, "day dy dd dia jour tag giorno dag"),
    (Role::Hour, "hour hr hh time hora heure stunde ora"),
    (Role::Variable, "variable var element parameter"),
    (
        Role::Other,
        "elev elevation alt altitude altitud height messdatumende qn4 qn6 zone cluster label class confidence filled first last doy index row rowid",
    ),
];

impl Role {
    /// Where a name stands among those of this role.
    pub(super) fn rank(self, key: &str) -> Option<usize> {
        ROLES[self as usize].1.split(' ').position(|name| name == key)
    }
}

pub(super) fn has_role(key: &str) -> bool {
    ROLES.iter().any(|(role, _)| role.rank(key).is_some())
}

/// In English, Spanish, French, German, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "january enero janvier januar gennaio janeiro januari",
    "february febrero fevrier februar febbraio fevereiro februari",
    "march marzo mars marz mrz marco maart",
    "april abril avril aprile",
    "may mayo mai maggio maio mei",
    "june junio juin juni giugno junho",
    "july julio juillet juli luglio julho",
    "august agosto aout augustus",
    "september septiembre septembre settembre setembro",
    "october octubre octobre oktober ottobre outubro",
    "november noviembre novembre novembro",
    "december diciembre decembre dezember dicembre dezembro",
];

/// The month, from 1, that a name or its first three or more letters stand for.
pub(super) fn month_named(name: &str) -> Option<u8> {
    let key = Some(key(name)).filter(|key| key.len() >= 3)?;
    let mut months =
        (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|full| full.starts_with(&key)));
    months.next().filter(|_| months.next().is_none()).map(|(month, _)| month)
}
