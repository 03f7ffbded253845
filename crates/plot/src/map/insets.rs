//! Finding the outlying islands that would squeeze a mainland into a corner.

use super::projection::{WHOLE, squeeze};

/// Places in touching squares, of this many to the longer side of the map, belong together.
const SQUARES: usize = 24;
/// The mainland has at least this share of the places, and there are at least so many in all.
const MAINLAND: f64 = 0.75;
const FEWEST_PLACES: usize = 13;
/// What shrinks the mainland by no more than this stays on its map.
const HARMLESS: f64 = 1.2;
/// Insets must enlarge the mainland by this much.
const WORTHWHILE: f64 = 1.35;
const MOST_INSETS: usize = 3;

/// Some squares of the map, with the box around their places.
#[derive(Clone)]
struct Group {
    squares: Vec<usize>,
    count: usize,
    low: [f64; 2],
    high: [f64; 2],
}

impl Group {
    const EMPTY: Self =
        Self { squares: Vec::new(), count: 0, low: [f64::MAX; 2], high: [f64::MIN; 2] };

    fn widen(&mut self, low: [f64; 2], high: [f64; 2]) {
        self.low = [0, 1].map(|axis| self.low[axis].min(low[axis]));
        self.high = [0, 1].map(|axis| self.high[axis].max(high[axis]));
    }

    fn absorb(&mut self, other: Self) {
        self.widen(other.low, other.high);
        self.count += other.count;
        self.squares.extend(other.squares);
    }

    /// The degrees to a pixel of a map of both groups.
    fn scale_with(&self, other: &Self) -> f64 {
        let mut both = Self { low: self.low, high: self.high, ..Self::EMPTY };
        both.widen(other.low, other.high);
        let Self { low: [west, south], high: [east, north], .. } = both;
        ((east - west) * squeeze(south, north) / WHOLE[0]).max((north - south) / WHOLE[1])
    }

    fn scale(&self) -> f64 {
        self.scale_with(self)
    }
}

/// The items of the mainland, and then those of each inset, all in their order.
pub(super) fn split<T: Copy>(items: Vec<T>, place: impl Fn(T) -> [f64; 2]) -> Vec<Vec<T>> {
    let mut all = Group { count: items.len(), ..Group::EMPTY };
    for own in items.iter().copied().map(&place) {
        all.widen(own, own);
    }
    let side = (all.high[0] - all.low[0]).max(all.high[1] - all.low[1]);
    if items.len() < FEWEST_PLACES || side == 0.0 || side > 180.0 {
        return vec![items];
    }
    let square = |own: [f64; 2]| {
        let index = |axis: usize| {
            (((own[axis] - all.low[axis]) / side * SQUARES as f64) as usize).min(SQUARES - 1)
        };
        index(1) * SQUARES + index(0)
    };
    let mut squares: Vec<Group> =
        (0..SQUARES * SQUARES).map(|own| Group { squares: vec![own], ..Group::EMPTY }).collect();
    for own in items.iter().copied().map(&place) {
        squares[square(own)].widen(own, own);
        squares[square(own)].count += 1;
    }
    squares.retain(|own| own.count > 0);

    let Some(groups) = mainland_and_insets(joined(squares, touch), &all) else {
        return vec![items];
    };
    let of_group = |group: &Group| {
        items.iter().copied().filter(|&item| group.squares.contains(&square(place(item)))).collect()
    };
    groups.iter().map(of_group).collect()
}

fn touch(first: &Group, second: &Group) -> bool {
    let beside = |a: usize, b: usize| {
        (a / SQUARES).abs_diff(b / SQUARES) <= 1 && (a % SQUARES).abs_diff(b % SQUARES) <= 1
    };
    first.squares.iter().any(|&a| second.squares.iter().any(|&b| beside(a, b)))
}

fn joined(groups: Vec<Group>, belong: impl Fn(&Group, &Group) -> bool) -> Vec<Group> {
    let mut all: Vec<Group> = Vec::new();
    for mut group in groups {
        for other in all.extract_if(.., |other| belong(&group, other)).collect::<Vec<_>>() {
            group.absorb(other);
        }
        all.push(group);
    }
    all
}

/// Grows the largest group by whichever other costs it least, for as long as that is needed or
/// harmless. `None` if one map will do.
fn mainland_and_insets(mut groups: Vec<Group>, all: &Group) -> Option<Vec<Group>> {
    groups.sort_by_key(|group| group.count);
    let mut mainland = groups.pop()?;
    loop {
        groups.sort_by(|a, b| mainland.scale_with(b).total_cmp(&mainland.scale_with(a)));
        let is_needed = (mainland.count as f64) < MAINLAND * all.count as f64;
        if !is_needed && mainland.scale_with(groups.last()?) > HARMLESS * mainland.scale() {
            break;
        }
        mainland.absorb(groups.pop()?);
    }
    let scale = mainland.scale();
    let insets = joined(groups, |a, b| a.scale_with(b) < 0.6 * scale);
    let is_worthwhile = all.scale() >= WORTHWHILE * scale && insets.len() <= MOST_INSETS;
    is_worthwhile.then(|| [vec![mainland], insets].concat())
}

#[cfg(test)]
mod tests {
    fn lattice([west, south]: [f64; 2], columns: usize, rows: usize, step: f64) -> Vec<[f64; 2]> {
        let place =
            |i: usize| [west + step * (i % columns) as f64, south + step * (i / columns) as f64];
        (0..columns * rows).map(place).collect()
    }

    fn sizes(parts: &[&Vec<[f64; 2]>]) -> Vec<usize> {
        let places: Vec<[f64; 2]> = parts.iter().flat_map(|part| part.iter().copied()).collect();
        let mut sizes: Vec<usize> =
            super::split(places, |place| place).iter().map(Vec::len).collect();
        sizes[1..].sort_unstable();
        sizes
    }

    #[test]
    fn far_islands_get_insets_and_near_ones_and_equal_halves_do_not() {
        let spain = lattice([-9.0, 36.0], 13, 8, 1.0);
        let canaries = lattice([-18.0, 28.0], 5, 1, 1.0);
        let balearics = lattice([4.3, 39.5], 1, 1, 1.0);
        assert_eq!(sizes(&[&spain, &canaries, &balearics]), [105, 5]);
        assert_eq!(sizes(&[&spain, &balearics]), [105]);
        assert_eq!(sizes(&[&spain, &lattice([30.0, 55.0], 10, 8, 1.0)]), [184]);

        let states = lattice([-124.0, 25.0], 29, 13, 2.0);
        let [alaska, hawaii] =
            [lattice([-166.0, 56.0], 9, 5, 3.0), lattice([-159.0, 19.0], 2, 2, 2.0)];
        assert_eq!(sizes(&[&states, &alaska, &hawaii]), [377, 4, 45]);
    }
}
