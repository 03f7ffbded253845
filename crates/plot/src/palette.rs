//! Colours that colour-blind readers can tell apart.

/// Okabe and Ito's colours, then some of Paul Tol's.
const DISTINCT: [u32; 12] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x332288, 0x882255,
    0x999933, 0x222222, 0xaa4499,
];

pub(crate) const INK: Rgb = [0x22, 0x22, 0x22];
pub(crate) const GREY: Rgb = [0xb4, 0xb4, 0xb4];
pub(crate) const PALE: Rgb = [0xe6, 0xe6, 0xe6];
/// Darker than any of the first zones, so that it stands out without its hue.
pub(crate) const NO_ANALOGUE: Rgb = [0xa0, 0x00, 0x20];

pub(crate) type Rgb = [u8; 3];

/// The red, green and blue of a zone or cluster, counted from 0.
///
/// ```
/// assert!((1..100).all(|zone| isoclime_plot::color(zone) != isoclime_plot::color(0)));
/// ```
pub fn color(zone: usize) -> [u8; 3] {
    let beyond = || colorous::CIVIDIS.eval_continuous((zone as f64 * 0.618).fract()).as_array();
    DISTINCT.get(zone).copied().map_or_else(beyond, unpacked)
}

fn unpacked(packed: u32) -> Rgb {
    [16, 8, 0].map(|shift| (packed >> shift) as u8)
}

/// The colour that a Köppen-Geiger class usually has on maps.
pub(crate) fn koppen_color(class: &str) -> Option<Rgb> {
    const COLORS: &str = "Af 0000ff Am 0078ff Aw 46aafa BWh ff0000 BWk ff9696 BSh f5a500 BSk ffdc64 \
        Csa ffff00 Csb c8c800 Csc 969600 Cwa 96ff96 Cwb 64c864 Cwc 329632 Cfa c8ff50 Cfb 64ff50 \
        Cfc 32c800 Dsa ff00ff Dsb c800c8 Dsc 963296 Dsd 966496 Dwa aaafff Dwb 5a78dc Dwc 4b50b4 \
        Dwd 320087 Dfa 00ffff Dfb 37c8ff Dfc 007d7d Dfd 00465f ET b2b2b2 EF 666666";
    let digits = COLORS.split(' ').skip_while(|&word| word != class).nth(1)?;
    u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6).map(unpacked)
}

/// The colour mixed with more white.
pub(crate) fn tint(color: Rgb) -> Rgb {
    color.map(|part| 153 + part / 5 * 2)
}

pub(crate) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Numbers as a fixed number of shades.
#[derive(Clone, Copy)]
pub(crate) struct Shades {
    pub(crate) low: f64,
    pub(crate) high: f64,
    gradient: colorous::Gradient,
    is_reversed: bool,
}

impl Shades {
    pub(crate) const COUNT: usize = 16;

    pub(crate) fn viridis(low: f64, high: f64) -> Self {
        Self { low, high, gradient: colorous::VIRIDIS, is_reversed: false }
    }

    /// From blue through white at 0 to red; for an amount, from brown to green.
    pub(crate) fn diverging(reach: f64, is_amount: bool) -> Self {
        let gradient = if is_amount { colorous::BROWN_GREEN } else { colorous::RED_BLUE };
        Self { low: -reach, high: reach, gradient, is_reversed: !is_amount }
    }

    /// From white at 0.
    pub(crate) fn blues(high: f64) -> Self {
        Self { low: 0.0, high, gradient: colorous::BLUES, is_reversed: false }
    }

    pub(crate) fn index(self, value: f64) -> usize {
        (((value - self.low) / (self.high - self.low) * Self::COUNT as f64) as usize)
            .min(Self::COUNT - 1)
    }

    pub(crate) fn shade(self, index: usize) -> Rgb {
        let index = if self.is_reversed { Self::COUNT - 1 - index } else { index };
        self.gradient.eval_rational(index, Self::COUNT).as_array()
    }
}
