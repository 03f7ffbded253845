//! Dots and crosses over the colours of a map.

use std::collections::BTreeMap;

use super::projection::Projection;
use super::{Map, Mark};
use crate::palette::{INK, hex};
use crate::panel::Panel;

/// Over an image, signs lie this many pixels apart.
const PITCH: f64 = 6.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Dot,
    Cross,
}

impl Map<'_> {
    /// Among too many series to tell apart, a patch gets a dot if most of its series have one.
    pub(super) fn add_signs(
        &self,
        panel: &mut Panel,
        projection: &Projection,
        marks: &[Mark],
        are_apart: bool,
    ) {
        if self.signs.is_empty() {
            return;
        }
        let mut dots = String::new();
        let mut crosses = String::new();
        let mut lead_of_dots: BTreeMap<[i32; 2], i32> = BTreeMap::new();
        for &(series, _) in marks {
            let [x, y] = panel.pixel(projection.place(self.sites.coordinates()[series]));
            match self.signs[series] {
                Some(Sign::Cross) => crosses += &format!("M{x:.1} {y:.1}m-3-3l6 6m0-6l-6 6"),
                sign if !are_apart => {
                    let patch = [x, y].map(|pixel| (pixel / PITCH) as i32);
                    *lead_of_dots.entry(patch).or_default() +=
                        if sign == Some(Sign::Dot) { 1 } else { -1 };
                }
                Some(Sign::Dot) => dots += &format!("M{x:.1} {y:.1}h.01"),
                None => {}
            }
        }
        for (patch, _) in lead_of_dots.into_iter().filter(|&(_, lead)| lead > 0) {
            let [x, y] = patch.map(|number| (f64::from(number) + 0.5) * PITCH);
            dots += &format!("M{x} {y}h.01");
        }
        // A white rim keeps a sign clear on the darkest shades.
        let dot = if self.sites.shape().is_some() { 1.8 } else { 3.0 };
        for (data, width) in
            [(dots, dot), (crosses, 1.2)].into_iter().filter(|own| !own.0.is_empty())
        {
            for (color, width) in [("#fff".to_owned(), width + 1.0), (hex(INK), width)] {
                panel.marks += &format!(
                    r#"<path d="{data}" fill="none" stroke="{color}" stroke-width="{width}" stroke-linecap="round" pointer-events="none"/>"#
                );
            }
        }
    }
}
