//! A few plain words for each zone.

use isoclime_features::{Meaning, Months, Profile, Variable};

use crate::zones::Zones;

/// Each word, from its least mean temperature in °C.
const WARMTH: [(f64, &str); 7] = [
    (f64::NEG_INFINITY, "frozen"),
    (-10.0, "very cold"),
    (0.0, "cold"),
    (7.0, "cool"),
    (12.0, "mild"),
    (17.0, "warm"),
    (24.0, "hot"),
];
/// From its least difference between the warmest month and the coldest.
const SEASONS: [(f64, &str); 4] = [
    (0.0, "even all year"),
    (5.0, "slight seasons"),
    (14.0, "marked seasons"),
    (25.0, "extreme seasons"),
];
/// From its least millimetres a year.
const WETNESS: [(f64, &str); 5] = [
    (f64::NEG_INFINITY, "arid"),
    (250.0, "dry"),
    (500.0, "moist"),
    (1000.0, "wet"),
    (2000.0, "very wet"),
];
/// The daily maximum lies about this far above the mean, and the minimum below.
const HALF_A_DAYS_RANGE: f64 = 5.0;
const MOST_DECIMALS: usize = 3;

fn word(words: &[(f64, &'static str)], value: f64) -> &'static str {
    words.iter().rfind(|(least, _)| value >= *least).unwrap_or(&words[0]).1
}

fn has_all_months(profile: &Profile) -> bool {
    profile.axis.period() == 12
}

fn of_temperature(variable: &Variable, profile: &Profile) -> Option<Vec<String>> {
    let above_mean = match variable.meaning() {
        Some(Meaning::HighestTemperature) => HALF_A_DAYS_RANGE,
        Some(Meaning::LowestTemperature) => -HALF_A_DAYS_RANGE,
        _ => 0.0,
    };
    let mean = variable.in_celsius(profile.mean())?;
    let range = variable.in_celsius(profile.mean() + profile.annual_range())? - mean;
    let mut words = vec![word(&WARMTH, mean - above_mean).to_owned()];
    words.extend(has_all_months(profile).then(|| word(&SEASONS, range).to_owned()));
    Some(words)
}

fn of_rain(variable: &Variable, profile: &Profile) -> Option<Vec<String>> {
    let (factor, unit) =
        variable.total_on(profile.axis).filter(|_| profile.axis.is_of_whole_years())?;
    let millimetres = Variable::new("").with_unit(unit).in_millimetres(factor * profile.mean())?;
    let mut words = vec![word(&WETNESS, millimetres).to_owned()];
    if has_all_months(profile) && profile.annual_range() > profile.mean() {
        words.push(format!("wettest in {}", Months::name(profile.peak_step())));
    }
    Some(words)
}

/// Where a value lies among those of all zones.
fn by_rank(variable: &Variable, value: f64, all: &[f64]) -> String {
    let below = all.iter().filter(|&&other| other < value).count();
    let above = all.iter().filter(|&&other| other > value).count();
    let rank = match (below, above) {
        (0, 1..) => 0,
        (1.., 0) => 4,
        _ if above > 2 * below => 1,
        _ if below > 2 * above => 3,
        _ => 2,
    };
    match variable.meaning() {
        Some(Meaning::Precipitation) => {
            ["driest", "drier", "middling rain", "wetter", "wettest"][rank].into()
        }
        Some(_) => ["coldest", "colder", "middling warmth", "warmer", "warmest"][rank].into(),
        None => {
            format!("{} {}", ["lowest", "low", "middling", "high", "highest"][rank], variable.name)
        }
    }
}

impl Zones {
    /// A short name for each zone, from its prototypes, such as "cool, marked seasons, wet".
    ///
    /// Temperatures and rain in known units get words on fixed scales, and anything else its rank
    /// among the zones. Zones that would share a name also get their mean.
    ///
    /// | words | from |
    /// | --- | --- |
    /// | frozen, very cold, cold, cool, mild, warm, hot | -10, 0, 7, 12, 17 and 24 °C; for daily maxima 5 more, and for minima 5 less |
    /// | even all year; slight, marked, extreme seasons | 5, 14 and 25 °C between the months |
    /// | arid, dry, moist, wet, very wet | 250, 500, 1,000 and 2,000 mm a year |
    /// | wettest in a month | a range between the months above their mean |
    ///
    /// ```
    /// # use isoclime_features::{SeriesSet, Variable};
    /// let month = |i: usize| [3.0, 4.0, 25.0, 26.0][i / 120] + ((i * i) as f64).sin();
    /// let values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// let stations = SeriesSet::monthly(2001, 1, &values, 4)?.measuring([Variable::new("t").with_unit("°C")])?;
    /// let zones = isoclime_zones::Zoning::new().k(2).fit(&stations)?;
    /// assert_eq!(zones.names(), ["cold, even all year", "hot, even all year"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn names(&self) -> Vec<String> {
        let mut words = vec![Vec::new(); self.k()];
        for (number, variable) in self.features().variables().iter().enumerate() {
            let profiles: Vec<&Profile> =
                self.iter().filter_map(|zone| zone.profiles().get(number)).collect();
            let means: Vec<f64> = profiles.iter().map(|profile| profile.mean()).collect();
            for (words, profile) in words.iter_mut().zip(profiles) {
                let known =
                    of_temperature(variable, profile).or_else(|| of_rain(variable, profile));
                for word in known.unwrap_or_else(|| vec![by_rank(variable, profile.mean(), &means)])
                {
                    if !words.contains(&word) {
                        words.push(word);
                    }
                }
            }
        }
        let mut names: Vec<String> = words.iter().map(|words| words.join(", ")).collect();
        let alike =
            |names: &[String], zone: usize| names.iter().filter(|own| **own == names[zone]).count();
        let shared: Vec<usize> = (0..self.k()).filter(|&zone| alike(&names, zone) > 1).collect();
        for decimals in 0..=MOST_DECIMALS {
            for &zone in &shared {
                let mean = self.mean_in_words(zone, decimals);
                names[zone] = [&words[zone][..], &[mean]].concat().join(", ");
            }
            if shared.iter().all(|&zone| alike(&names, zone) == 1) {
                break;
            }
        }
        names
    }

    fn mean_in_words(&self, zone: usize, decimals: usize) -> String {
        let profile = self.zones[zone].profile();
        let variable = self.features().variables().first();
        let (factor, unit) =
            variable.map_or((1.0, String::new()), |own| own.for_people(profile.axis));
        format!("mean {:.decimals$} {unit}", factor * profile.mean()).trim_end().to_owned()
    }
}
