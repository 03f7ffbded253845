//! Reading settings and results back, and checking that their parts fit.

use isoclime_cluster::Method;
use isoclime_features::{Break, Covariation, Features, Profile};
use isoclime_validity::{KChoice, Stability};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::embedding;
use crate::zoning::MethodChoice;
use crate::{Classification, Placed, Zone, ZoneFit, ZoneModel, Zones, Zoning};

/// A value, or what is wrong with it.
pub(crate) type Checked<T> = Result<T, String>;

pub(crate) fn require(holds: bool, flaw: impl FnOnce() -> String) -> Checked<()> {
    if holds { Ok(()) } else { Err(flaw()) }
}

impl Serialize for MethodChoice {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Named(method) => method.serialize(to),
            Self::Own(_) => Err(ser::Error::custom(
                "a zoning with its own clusterer cannot be stored; name one with `Zoning::method`, \
                 or store only the model",
            )),
        }
    }
}

impl<'de> Deserialize<'de> for MethodChoice {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Method::deserialize(from).map(Self::Named)
    }
}

#[derive(Deserialize)]
struct StoredFit {
    zoning: Zoning,
    features: Features,
    model: ZoneModel,
    labels: Vec<usize>,
    choice: Option<KChoice>,
    distinct: bool,
    hopkins: f64,
}

impl StoredFit {
    fn check(self) -> Checked<ZoneFit> {
        let Self { zoning, features, model, labels, choice, distinct, hopkins } = self;
        let is_its_own =
            model.columns().eq(features.columns()) && model.period() == features.axis();
        require(is_its_own, || "the model is not of these features".into())?;
        let size = |zone: usize| labels.iter().filter(|&&label| label == zone).count();
        let are_counted =
            model.centers().iter().enumerate().all(|(zone, own)| own.size == size(zone));
        let are_zones =
            labels.len() == features.len() && labels.iter().all(|&label| label < model.k());
        require(are_zones && are_counted, || {
            "the labels are not those of the model's zones".into()
        })?;

        let areas = embedding::areas(&features);
        let points = embedding::apply(model.coordinates(), &features, areas.as_deref());
        let points = points.map_err(|error| error.to_string())?;
        Ok(ZoneFit { zoning, features, model, points, labels, choice, distinct, hopkins })
    }
}

impl<'de> Deserialize<'de> for ZoneFit {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        StoredFit::deserialize(from)?.check().map_err(de::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(remote = "Zone")]
struct StoredZone {
    size: usize,
    share: f64,
    representative: usize,
    profiles: Vec<Profile>,
}

impl<'de> Deserialize<'de> for Zone {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let zone = StoredZone::deserialize(from)?;
        if zone.profiles.is_empty() {
            return Err(de::Error::custom("a zone has no profile"));
        }
        Ok(zone)
    }
}

#[derive(Deserialize)]
struct StoredZones {
    fit: ZoneFit,
    zones: Vec<Zone>,
    placed: Vec<Placed>,
    agreement: Option<f64>,
    stability: Option<Stability>,
    #[serde(default)]
    classifications: Vec<Classification>,
    #[serde(default)]
    breaks: Vec<Break>,
    #[serde(default)]
    covariation: Option<Covariation>,
}

impl StoredZones {
    fn check(self) -> Checked<Zones> {
        let Self { fit, zones, placed, agreement, stability, classifications, breaks, covariation } =
            self;
        require(zones.len() == fit.k(), || "there is not one zone for each of the model's".into())?;
        let features = fit.features();
        for (number, zone) in zones.iter().enumerate() {
            let fits = zone.representative < features.series_count()
                && zone.profiles.len() == zones[0].profiles.len()
                && zone.profiles.iter().all(|profile| profile.axis == features.axis());
            require(fits, || format!("zone {number}, counted from 0, is not of these features"))?;
        }
        let is_known = |own: &Placed| own.series < features.series_count() && own.zone < fit.k();
        require(placed.iter().all(is_known), || "a placed series is not of these zones".into())?;
        let is_fitted = |own: &Break| {
            own.series < features.series_count() && own.variable < zones[0].profiles.len()
        };
        require(breaks.iter().all(is_fitted), || "a break is not of these zones".into())?;
        let rows = covariation.iter().flat_map(|own| own.between.iter().chain([&own.within]));
        let is_square =
            rows.map(Vec::len).eq(covariation.iter().flat_map(|_| vec![fit.k(); fit.k() + 1]));
        require(is_square, || "the correlations are not of these zones".into())?;
        if let Some(stability) = &stability {
            let fits = stability.jaccard().len() == fit.k()
                && stability.confidence().len() == features.len();
            require(fits, || "the stability is not of these zones".into())?;
        }
        Ok(Zones { fit, zones, placed, agreement, stability, classifications, breaks, covariation })
    }
}

impl<'de> Deserialize<'de> for Zones {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        StoredZones::deserialize(from)?.check().map_err(de::Error::custom)
    }
}
