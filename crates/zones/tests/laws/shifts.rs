//! Zones through time.

use isoclime_features::*;
use isoclime_test_support::*;
use isoclime_zones::*;
use proptest::prelude::*;

const YEARS: usize = 60;
const CELLS: usize = 60;

/// A strip of cells along a meridian, each half a degree further north and a third of a degree
/// colder, from 1961. Most of their weather is shared.
struct Strip {
    values: Vec<f64>,
}

impl Strip {
    /// `warming(cell, month)` is added to the climate.
    fn new(seed: u64, warming: impl Fn(usize, usize) -> f64) -> Self {
        let mut draws = Draws::new(seed);
        let shared = draws.red_noise(12 * YEARS, 0.3);
        let mut values = Vec::new();
        for cell in 0..CELLS {
            let level = |t: usize| 25.0 - cell as f64 / 3.0 + warming(cell, t);
            let month =
                |t: usize| climate(level(t), 0.0, 8.0, t) + 0.3 * shared[t] + 0.1 * draws.normal();
            values.extend((0..12 * YEARS).map(month));
        }
        Self { values }
    }

    /// Warmer by this much from 1991.
    fn stepped(seed: u64, warming: f64) -> Self {
        Self::new(seed, |_, t| if t >= 360 { warming } else { 0.0 })
    }

    fn source(&self) -> SeriesSet<'static> {
        self.in_unit("degC", |value| value)
    }

    fn in_unit(&self, unit: &str, change: fn(f64) -> f64) -> SeriesSet<'static> {
        let latitudes: Vec<f64> = (0..CELLS).map(|cell| 0.5 * cell as f64).collect();
        let values: Vec<f64> = self.values.iter().copied().map(change).collect();
        SeriesSet::new(TimeAxis::new(1961, 1, 12, 12 * YEARS).unwrap(), values)
            .and_then(|set| set.measuring([Variable::new("tas").with_unit(unit)]))
            .and_then(|set| set.with_sites(Sites::grid(&latitudes, &[10.0])?))
            .unwrap()
    }
}

fn shifting(k: usize) -> Shifting {
    Shifting::new(1961..=1990).period(1991..=2020).zoning(Zoning::new().k(k))
}

fn zones_of(period: &Shift) -> Vec<Option<usize>> {
    period.moves.iter().map(|own| own.unwrap().to.zone()).collect()
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_planted_warming_gives_the_planted_moves(seed: u64, steps in 6..10_usize) {
        // Each cell gets the climate of the one that lies `steps` further south.
        let source = Strip::stepped(seed, steps as f64 / 3.0).source();
        let shifts = read_back(&shifting(3).fit(&source)?);
        let (base, later) = (shifts.base().zones(), &shifts.periods()[0]);
        let zones = zones_of(later);
        // A cell may lie right on a border.
        let at_border = |cell: usize| base[cell.saturating_sub(1)] != base[cell + 1];
        for cell in (steps..CELLS).filter(|cell| !at_border(cell - steps)) {
            prop_assert_eq!(zones[cell], base[cell - steps]);
        }
        prop_assert!(zones[..steps - 3].iter().all(Option::is_none));
        for (cell, own) in later.moves.iter().enumerate() {
            prop_assert_eq!(own.unwrap().beyond_noise, zones[cell] != base[cell]);
        }

        // The middle zone keeps its size, so it moves as the climates do.
        let middle = later.zones[1];
        let planted = steps as f64 * 0.5 * 111.2;
        assert_near(&[middle.kilometres().unwrap(), middle.poleward_km.unwrap()], &[planted; 2], 56.0);
        prop_assert!(later.zones[0].after.share < later.zones[0].before.share);
    }

    #[test]
    fn transitions_and_areas_count_the_moves(seed: u64, warming in 0.0..6.0, k in 2..6_usize) {
        let mut strip = Strip::stepped(seed, warming);
        strip.values[360..720].fill(f64::NAN);
        let source = strip.source();
        let shifts = shifting(k).fit(&source)?;
        let later = &shifts.periods()[0];
        prop_assert_eq!(later.moves[0], None);

        let areas = source.sites().unwrap().areas().unwrap();
        // What is left of a base zone stands for all of it.
        let base = shifts.base().zones();
        let sum = |cells: std::ops::Range<usize>, zone| cells.filter(|&own| base[own] == zone).map(|own| areas[own]).sum::<f64>();
        let share = |cell: usize| areas[cell] * sum(0..CELLS, base[cell]) / sum(1..CELLS, base[cell]) / areas.iter().sum::<f64>();
        let area_where = |holds: &dyn Fn(Option<usize>, Option<usize>) -> bool| {
            let cells = (1..CELLS).filter(|&cell| holds(base[cell], later.moves[cell].unwrap().to.zone()));
            [cells.clone().count() as f64, cells.map(share).sum()]
        };
        let assert_area = |area: Area, expected: [f64; 2]| assert_near(&[area.series as f64, area.share], &expected, 1e-12);
        for own in &later.transitions {
            assert_area(own.area, area_where(&|from, to| (from, to) == (own.from, own.to)));
        }
        prop_assert_eq!(later.transitions.iter().map(|own| own.area.series).sum::<usize>(), CELLS - 1);
        for (zone, own) in later.zones.iter().enumerate() {
            assert_area(own.before, area_where(&|from, _| from == Some(zone)));
            assert_area(own.after, area_where(&|_, to| to == Some(zone)));
        }
        assert_area(later.novel, area_where(&|_, to| to.is_none()));
        assert_area(later.moved, area_where(&|from, to| from != to));
    }

    #[test]
    fn periods_and_windows_have_the_zones_that_the_model_assigns(seed: u64, contiguous: bool, is_given: bool) {
        let source = Strip::new(seed, |cell, t| (cell % 7 * t) as f64 / 900.0).source();
        let zoning = Zoning::new().k(4).contiguous(contiguous);
        let mut shifting = Shifting::new(1961..=1980).period(1995..=2014).window(20).zoning(zoning.clone());
        let mut model = shifting.fit(&source)?.model().clone();
        if is_given {
            model = zoning.fit_features(&Extractor::new().years(1961..=1980).extract(&source)?)?.model().clone();
            shifting = shifting.model(model.clone());
        }
        let shifts = shifting.fit(&source)?;
        let assigned = model.assign(&source, 1995..=2014)?;
        prop_assert_eq!(zones_of(&shifts.periods()[0]), assigned.zones());

        prop_assert_eq!(shifts.windows().len(), 41);
        let mut emergence = vec![None; CELLS];
        for window in shifts.windows() {
            let assigned = shifts.model().assign(&source, window.years.clone())?;
            let count = |zone: usize| assigned.zones().iter().filter(|own| own.unwrap_or(4) == zone).count();
            prop_assert!(window.areas.iter().map(|area| area.series).eq((0..5).map(count)));
            for (cell, year) in emergence.iter_mut().enumerate() {
                if assigned.zones()[cell] == shifts.base().zones()[cell] {
                    *year = None;
                } else if year.is_none() {
                    *year = Some(window.years.start() + 10);
                }
            }
        }
        prop_assert_eq!(shifts.emergence(), emergence);
    }
}

#[test]
fn with_the_years_shuffled_under_two_percent_move_beyond_noise() {
    let mut moved = Vec::new();
    let mut beyond = Vec::new();
    for seed in 0..60 {
        let mut strip = Strip::new(seed, |_, t| t as f64 / 150.0);
        let order = Draws::new(seed).permutation(YEARS);
        for series in strip.values.chunks_mut(12 * YEARS) {
            let shuffled: Vec<f64> =
                order.iter().flat_map(|year| series[12 * year..][..12].to_vec()).collect();
            series.copy_from_slice(&shuffled);
        }
        let shifts = shifting(12).fit(&strip.source()).unwrap();
        moved.push(shifts.periods()[0].moved.share);
        beyond.push(shifts.periods()[0].beyond_noise.share);
    }
    // So many move that only the test can keep the share down.
    assert!(mean(moved) > 0.1 && mean(beyond) < 0.02);
}

#[test]
fn stations_that_close_move_no_zone() {
    let mut values = Vec::new();
    for (station, level) in [0.0, 0.1, 0.2, 0.3, 9.0, 9.1, 20.0, 20.1].into_iter().enumerate() {
        let last = if [0, 1, 2, 6, 7].contains(&station) { 30 } else { 60 };
        values.extend(
            (0..60).map(|year| if year < last { level + f64::from(year % 2) } else { f64::NAN }),
        );
    }
    let stations = SeriesSet::new(TimeAxis::new(1961, 1, 1, 60).unwrap(), values).unwrap();
    let shifts = shifting(3).window(10).fit(&stations).unwrap();
    let all = shifts.windows().iter().map(|window| window.areas.clone());
    for areas in all.chain([shifts.periods()[0].areas()]) {
        assert_eq!(areas.iter().map(|area| area.share).collect::<Vec<_>>(), [0.5, 0.25, 0.25, 0.0]);
    }
    assert!(!shifts.periods()[0].zones.iter().any(ZoneShift::has_disappeared));
}

#[test]
fn five_years_a_side_show_a_large_change_with_any_seed_and_four_are_too_few() {
    let source = Strip::stepped(1, 5.0).source();
    for (years, seed) in [4, 5].into_iter().flat_map(|years| (0..10).map(move |seed| (years, seed)))
    {
        let shifting = Shifting::new(1961..=1960 + years).period(2001..=2000 + years);
        let shifts = shifting.zoning(Zoning::new().k(3).seed(seed)).fit(&source).unwrap();
        let later = &shifts.periods()[0];
        assert!(later.moved.series > 20 && later.is_tested == (years == 5));
        assert_eq!(later.beyond_noise.series, if later.is_tested { later.moved.series } else { 0 });
    }
}

#[test]
fn a_run_of_rain_may_be_too_wet_but_must_be_totals_or_a_rate() {
    let rain = |variable: Variable, factor: f64| {
        let values: Vec<f64> =
            Strip::stepped(1, -3.0).values.iter().map(|own| factor * (3.0 * own + 30.0)).collect();
        SeriesSet::monthly(1961, 1, &values, CELLS)
            .and_then(|set| SeriesSet::collect(&set.measuring([variable])?))
            .unwrap()
    };
    let total = rain(Variable::new("rain").with_unit("mm").as_total(), 1.0);
    let in_metres = |unit: &str| rain(Variable::new("tp").with_unit(unit).as_amount(), 1e-3);
    let expected = shifting(4).fit(&total).unwrap().periods()[0].transitions.clone();
    assert_eq!(
        shifting(4).carry(&total, &[&in_metres("m/month")]).unwrap().periods()[0].transitions,
        expected
    );
    let too_wet = rain(Variable::new("pr").with_unit("mm").as_total(), 2.5);
    assert_eq!(shifting(4).carry(&total, &[&too_wet]).unwrap().periods()[0].transitions, expected);
    assert!(shifting(4).carry(&total, &[&in_metres("m")]).is_err());
    assert!(shifting(4).carry(&in_metres("m"), &[&total]).is_err());
}

#[test]
fn a_zone_that_nothing_matches_has_disappeared() {
    let shifts = shifting(4).fit(&Strip::stepped(1, 6.0).source()).unwrap();
    let gone: Vec<bool> =
        shifts.periods()[0].zones.iter().map(ZoneShift::has_disappeared).collect();
    assert_eq!(gone, [true, false, false, false]);
    assert_eq!(shifts.periods()[0].zones[0].kilometres(), None);
}

#[test]
fn a_steady_warming_emerges_in_the_year_that_it_crosses_a_border() {
    let source = Strip::new(1, |_, t| t as f64 / 120.0).source();
    let shifts =
        Shifting::new(1961..=1970).window(10).zoning(Zoning::new().k(2)).fit(&source).unwrap();
    assert_eq!(shifts.periods()[0].years, 2011..=2020);
    let first_cold = shifts.base().zones().iter().position(|&zone| zone == Some(0)).unwrap();
    for behind in 1..12 {
        // A cell's third of a degree takes 3.3 years, counted from the middle of the base period.
        let planted = 1966.0 + (behind as f64 + 0.5) * 10.0 / 3.0;
        assert_near(&[shifts.emergence()[first_cold + behind].unwrap().into()], &[planted], 3.5);
    }
    assert_eq!(shifts.emergence()[CELLS - 1], None);
}

/// A coarse run, far too cold and in other units, which warms by this much from 1991.
fn coarse_run(warming: f64, seed: u64) -> SeriesSet<'static> {
    let mut draws = Draws::new(seed);
    let month = |i: usize| {
        1.8 * (climate(-20.0, 0.0, 2.0, i)
            + warming * (i % 720 / 360) as f64
            + 0.01 * draws.normal())
    };
    SeriesSet::new(
        TimeAxis::new(1961, 1, 12, 720).unwrap(),
        (0..6 * 720).map(month).collect::<Vec<_>>(),
    )
    .and_then(|set| set.measuring([Variable::new("t2m").with_unit("degF")]))
    .and_then(|set| set.with_sites(Sites::grid(&[2.0, 6.0, 10.0], &[368.0, 372.0])?))
    .unwrap()
}

#[test]
fn a_run_brings_its_change_and_not_its_bias_and_only_where_it_lies() {
    let observed = Strip::new(1, |_, _| 0.0);
    let mut warmed = Strip { values: observed.values.clone() };
    for series in warmed.values.chunks_mut(720) {
        let (base, later) = series.split_at_mut(360);
        later.copy_from_slice(&base.iter().map(|value| value + 2.0).collect::<Vec<_>>());
    }
    let expected = shifting(5).fit(&warmed.source()).unwrap();
    let source = observed.source();
    let base_only = Excerpt::new(&source).span(0..360).unwrap();
    let carried = shifting(5).window(30).carry(&base_only, &[&coarse_run(2.0, 2)]).unwrap();

    let [expected, found] = [&expected, &carried].map(|shifts| &shifts.periods()[0].moves);
    for cell in 0..30 {
        let [expected, found] = [expected, found].map(|moves| moves[cell].unwrap());
        assert_eq!(
            (found.to.zone(), found.beyond_noise),
            (expected.to.zone(), expected.beyond_noise)
        );
        assert_near(&[found.to.distance], &[expected.to.distance], 0.001);
    }
    assert!(found[32..].iter().all(Option::is_none));
    let last = &carried.windows().last().unwrap().areas;
    assert!(
        carried.periods()[0]
            .zones
            .iter()
            .zip(last)
            .all(|(zone, area)| zone.after.series == area.series)
    );
}

#[test]
fn several_runs_give_the_zone_of_most_and_the_share_that_agree_in_any_order() {
    let observed = Strip::new(1, |_, _| 0.0).source();
    let [warm, also_warm, steady] = [coarse_run(2.0, 2), coarse_run(2.0, 2), coarse_run(0.0, 3)];
    let moves = |runs: &[&dyn SeriesSource]| {
        shifting(5).carry(&observed, runs).unwrap().periods()[0].clone()
    };
    let alone = moves(&[&warm]);
    let together = moves(&[&steady, &warm, &also_warm]);
    assert_eq!(together, moves(&[&warm, &also_warm, &steady]));
    assert!(alone.moved.series > 5 && together.transitions == alone.transitions);
    for own in together.moves.iter().flatten() {
        assert_eq!(own.agreement, if own.beyond_noise { 2.0 / 3.0 } else { 1.0 });
    }
    assert_eq!(moves(&[&warm, &steady]).moved.series, 0);
}

#[test]
fn any_unit_and_any_number_of_threads_give_the_same_shifts() {
    let strip = Strip::stepped(1, 0.4);
    let shifting = shifting(6).window(20);
    let expected = on_threads(1, || shifting.fit(&strip.source()).unwrap());
    assert_eq!(on_threads(3, || shifting.fit(&strip.source()).unwrap()), expected);
    for other in
        [strip.in_unit("K", |own| own + 273.15), strip.in_unit("°F", |own| 1.8 * own + 32.0)]
    {
        for shifting in
            [shifting.clone(), read_back(&shifting.clone().model(expected.model().clone()))]
        {
            let found = shifting.fit(&other).unwrap();
            assert_eq!(found.periods()[0].transitions, expected.periods()[0].transitions);
            assert_eq!(found.periods()[0].beyond_noise, expected.periods()[0].beyond_noise);
            assert_eq!(found.emergence(), expected.emergence());
        }
    }
}

#[test]
fn damaged_shifts_are_refused_or_still_whole() {
    let source = Strip::stepped(1, 3.0).source();
    let few = Excerpt::new(&source).series(&[0, 20, 40, 59]).unwrap();
    for copy in damaged_copies(&shifting(2).window(59).fit(&few).unwrap()) {
        assert_eq!(copy.base_areas().len(), copy.base_means(0).len() + 1);
    }
}

#[test]
fn impossible_requests_are_errors() {
    let strip = Strip::stepped(1, 0.0);
    let source = strip.source();
    let paper = Zoning::new().k(2).recipe(Recipe::Paper).fit(&source).unwrap().model().clone();
    for (shifting, phrase) in [
        (Shifting::new(1961..=1990), "need a later period or a window"),
        (Shifting::new(1961..=1990).period(2011..=2040), "under 80% of 2011 to 2040"),
        (Shifting::new(i32::MIN..=i32::MAX).window(30), "under 80%"),
        (Shifting::new(1961..=1990).period(2001..=2002), "too short"),
        (Shifting::new(1991..=2020).window(31), "from 4 to the 30"),
        (shifting(2).model(paper), "cannot be followed through time"),
    ] {
        let error = shifting.fit(&source).unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
    }

    let late = Excerpt::new(&source).span(360..720).unwrap();
    let far = coarse_run(1.0, 1)
        .with_sites(Sites::grid(&[62.0, 66.0, 70.0], &[8.0, 12.0]).unwrap())
        .unwrap();
    let unstated = strip.in_unit("", |own| own);
    let bad_runs: [(&dyn SeriesSource, &str); 3] = [
        (&late, "under 80% of 1961"),
        (&far, "none of its series lies"),
        (&unstated, "state its unit"),
    ];
    for (run, phrase) in bad_runs {
        let error = shifting(2).carry(&source, &[&source, run]).unwrap_err().to_string();
        assert!(error.starts_with("run 1,") && error.contains(phrase), "{error}");
    }
}
