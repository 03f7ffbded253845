//! Natural Earth's coastlines and national borders; `data/README.md` gives their source and format.

use crate::palette::INK;
use crate::panel::Panel;

const COASTLINES: &[u8] = include_bytes!("../../data/coastlines.bin");
const BORDERS: &[u8] = include_bytes!("../../data/borders.bin");
/// Points nearer than this many pixels to the last one drawn are skipped.
const FINEST: f64 = 0.8;

/// Draws both on a panel of longitude and latitude, whose longitudes may run past 180.
pub(super) fn draw(panel: &mut Panel) {
    panel.stroke(&path(panel, BORDERS), INK, 0.35);
    panel.stroke(&path(panel, COASTLINES), INK, 0.7);
}

fn path(panel: &Panel, bytes: &[u8]) -> String {
    let pair = |&[a, b, c, d]: &[u8; 4]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])];
    let points: Vec<[i16; 2]> = bytes.as_chunks().0.iter().map(pair).collect();
    let is_near = |[x, y]: &[f64; 2]| {
        (-80.0..panel.width + 80.0).contains(x) && (-80.0..panel.height + 80.0).contains(y)
    };
    let mut data = String::new();
    for turn in [-360.0, 0.0, 360.0] {
        let pixel = |&[lon, lat]: &[i16; 2]| {
            panel.pixel([f64::from(lon) / 180.0 + turn, f64::from(lat) / 180.0])
        };
        for line in points.split(|point| point[0] == i16::MIN) {
            let pixels: Vec<[f64; 2]> = line.iter().map(pixel).collect();
            // A straight border may have its next point far outside the map.
            for run in pixels.chunk_by(|a, b| is_near(a) || is_near(b)).filter(|run| run.len() > 1)
            {
                let mut kept = run.to_vec();
                kept.dedup_by(|next, last| (next[0] - last[0]).hypot(next[1] - last[1]) < FINEST);
                for (i, [x, y]) in kept.iter().enumerate().filter(|_| kept.len() > 1) {
                    data += &format!("{}{x:.1} {y:.1}", if i == 0 { 'M' } else { ' ' });
                }
            }
        }
    }
    data
}
