//! Reading a number of clusters off the gap curve.

use crate::gap::{GapCurve, GapPoint};

/// How to choose k from a [`GapCurve`].
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::{Gap, GapChoice, GapRule};
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
/// // The gap still rises where the range ends.
/// let curve = Gap::new(1..=2).fit(&points, &HkMeans::default())?;
/// assert_eq!(curve.choose(GapRule::GlobalMax), GapChoice::K(2));
/// assert_eq!(curve.choose(GapRule::Guarded), GapChoice::Undecided);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum GapRule {
    /// No clusters if no gap exceeds that at k = 1 by three of its standard errors. Otherwise
    /// [`FirstSeMax`](Self::FirstSeMax) from k = 2, abstaining at the top of the range.
    ///
    /// R's default says k = 1 on most real data, and MATLAB's finds clusters in uniform data.
    #[default]
    Guarded,
    /// The least k within one standard error of the first local maximum: R's default.
    FirstSeMax,
    /// The same about the global maximum: MATLAB's default, `globalMaxSE`.
    GlobalSeMax,
    /// The first k whose gap reaches the next one's less its standard error: the original paper's
    /// rule, and MATLAB's `firstMaxSE`.
    Tibshirani,
    /// The first local maximum.
    FirstMax,
    /// The global maximum.
    GlobalMax,
}

/// What a [`GapRule`] says.
///
/// ```
/// use isoclime_validity::GapChoice;
///
/// assert_eq!(GapChoice::K(3).k(), Some(3));
/// assert_eq!(GapChoice::NoClusters.k(), None);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum GapChoice {
    /// The data is no more clustered than uniform data: k = 1.
    NoClusters,
    /// This many clusters.
    K(usize),
    /// The gap still rises at the top of the range.
    Undecided,
}

impl GapChoice {
    /// The number of clusters, if the choice is two or more.
    pub fn k(self) -> Option<usize> {
        if let Self::K(k) = self { Some(k) } else { None }
    }
}

/// The first point that is `enough` beside the next, or else the last.
fn first_where(curve: &[GapPoint], enough: impl Fn(&GapPoint, &GapPoint) -> bool) -> &GapPoint {
    curve
        .windows(2)
        .find(|pair| enough(&pair[0], &pair[1]))
        .map_or(&curve[curve.len() - 1], |pair| &pair[0])
}

fn first_max(curve: &[GapPoint]) -> &GapPoint {
    first_where(curve, |point, next| point.gap >= next.gap)
}

fn global_max(curve: &[GapPoint]) -> &GapPoint {
    curve.iter().fold(&curve[0], |best, point| if point.gap > best.gap { point } else { best })
}

fn least_near(curve: &[GapPoint], peak: &GapPoint) -> usize {
    curve.iter().find(|point| point.gap >= peak.gap - peak.standard_error).unwrap_or(peak).k
}

impl GapCurve {
    /// Applies a rule.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::{Gap, GapChoice, GapRule};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let curve = Gap::new(1..=3).fit(&points, &HkMeans::default())?;
    /// assert_eq!(curve.choose(GapRule::Tibshirani), GapChoice::K(2));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn choose(&self, rule: GapRule) -> GapChoice {
        let curve = &self.points[..];
        let k = match rule {
            GapRule::Guarded
                if curve
                    .iter()
                    .all(|point| point.gap - curve[0].gap <= 3.0 * point.standard_error) =>
            {
                1
            }
            GapRule::Guarded => match least_near(&curve[1..], first_max(&curve[1..])) {
                k if k == curve[curve.len() - 1].k && curve[curve.len() - 1].gap.is_finite() => {
                    return GapChoice::Undecided;
                }
                k => k,
            },
            GapRule::FirstSeMax => least_near(curve, first_max(curve)),
            GapRule::GlobalSeMax => least_near(curve, global_max(curve)),
            GapRule::Tibshirani => {
                first_where(curve, |point, next| point.gap >= next.gap - next.standard_error).k
            }
            GapRule::FirstMax => first_max(curve).k,
            GapRule::GlobalMax => global_max(curve).k,
        };
        if k == 1 { GapChoice::NoClusters } else { GapChoice::K(k) }
    }
}

#[cfg(test)]
mod tests {
    use super::{GapChoice::*, GapRule::*, *};

    fn curve(gaps: &[f64]) -> GapCurve {
        let point = |(&gap, k)| GapPoint { k, log_w: 0.0, gap, standard_error: 0.1 };
        GapCurve { points: gaps.iter().zip(1..).map(point).collect() }
    }

    #[test]
    fn each_rule_reads_its_own_point() {
        let bumpy = curve(&[0.0, 0.84, 0.92, 1.0, 0.5, 1.95, 2.0, 1.0]);
        let rules = [Tibshirani, FirstSeMax, FirstMax, GlobalSeMax, GlobalMax, Guarded];
        assert_eq!(rules.map(|rule| bumpy.choose(rule)), [K(2), K(3), K(4), K(6), K(7), K(3)]);
    }

    #[test]
    fn the_guarded_rule_looks_past_a_dip_and_knows_when_to_be_silent() {
        let dip = curve(&[0.5, 0.3, 1.0, 0.8]);
        assert_eq!([dip.choose(FirstSeMax), dip.choose(Guarded)], [NoClusters, K(3)]);
        assert_eq!(curve(&[0.0, 0.1, 0.29, 0.2]).choose(Guarded), NoClusters);
        assert_eq!(curve(&[0.0, 0.1, 0.31, 0.2]).choose(Guarded), K(3));
        assert_eq!(curve(&[0.0, 0.5, 1.0]).choose(Guarded), Undecided);
    }
}
