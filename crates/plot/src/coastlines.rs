//! Natural Earth's coastlines; `data/README.md` gives their source and format.

use crate::panel::Panel;

const POINTS: &[u8] = include_bytes!("../data/coastlines.bin");
/// Points nearer than this many pixels to the last one drawn are skipped.
const FINEST: f64 = 0.8;

/// Draws the coasts on a panel of longitude and latitude, whose longitudes may run past 180.
pub(crate) fn draw(panel: &mut Panel) {
    let points: Vec<[i16; 2]> = POINTS
        .as_chunks::<4>()
        .0
        .iter()
        .map(|&[a, b, c, d]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])])
        .collect();
    let mut data = String::new();
    for (turn, line) in [-360.0, 0.0, 360.0]
        .into_iter()
        .flat_map(|turn| points.split(|point| point[0] == i16::MIN).map(move |line| (turn, line)))
    {
        let pixels: Vec<[f64; 2]> = line
            .iter()
            .map(|&[lon, lat]| panel.pixel([f64::from(lon) / 180.0 + turn, f64::from(lat) / 180.0]))
            .collect();
        let is_near = |[x, y]: &[f64; 2]| {
            (-80.0..panel.width + 80.0).contains(x) && (-80.0..panel.height + 80.0).contains(y)
        };
        for run in pixels.split(|pixel| !is_near(pixel)) {
            let mut kept = run.to_vec();
            kept.dedup_by(|next, last| (next[0] - last[0]).hypot(next[1] - last[1]) < FINEST);
            for (i, [x, y]) in kept.iter().enumerate().filter(|_| kept.len() > 2) {
                data += &format!("{}{x:.1} {y:.1}", if i == 0 { 'M' } else { ' ' });
            }
        }
    }
    panel.stroke(&data, crate::palette::INK, 0.7);
}
