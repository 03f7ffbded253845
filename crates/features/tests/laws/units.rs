//! Sources in other units, and of one season.

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;
use proptest::sample::select;

fn rain(unit: &str) -> Variable {
    Variable::new("rain").with_unit(unit).as_amount()
}

fn converted(values: &[f64], own: &Variable, wanted: &Variable) -> Result<Vec<f64>, FeatureError> {
    let source = SeriesSet::monthly(2001, 1, values, 1)?.measuring([own.clone()])?;
    let converted = Converted::new(&source, std::slice::from_ref(wanted))?;
    Ok(SeriesSet::collect(&converted)?.values().to_vec())
}

/// The same weather in each unit: 20 °C, and 2.54 mm a day in January and February.
fn spellings() -> [Vec<(Variable, [f64; 2])>; 2] {
    let heat = |unit: &str, value: f64| (Variable::new("t").with_unit(unit), [value; 2]);
    let totals = [2.54 * 31.0, 2.54 * 28.25];
    let total = |unit: &str, size: f64| (rain(unit).as_total(), totals.map(|total| total / size));
    [
        vec![heat("degC", 20.0), heat("K", 293.15), heat("degrees_F", 68.0), heat("C", 20.0)],
        vec![
            (rain("mm/day"), [2.54; 2]),
            (rain("inches per day"), [0.1; 2]),
            (rain("kg m**-2 s**-1"), [2.54 / 86_400.0; 2]),
            (rain("kgm-2s-1"), [2.54 / 86_400.0; 2]),
            (rain("m d-1"), [0.00254; 2]),
            (rain("mm/month"), totals),
            total("mm", 1.0),
            total("kg m-2", 1.0),
            total("in", 25.4),
            total("m", 1000.0),
        ],
    ]
}

#[test]
fn each_known_unit_converts_to_each_of_its_kind_and_to_no_other() {
    let [temperatures, rains] = spellings();
    for kind in [&temperatures, &rains] {
        for (own, values) in kind {
            for (wanted, expected) in kind {
                assert_relative(&converted(values, own, wanted).unwrap(), expected, 1e-12);
            }
        }
    }
    for (temperature, values) in &temperatures {
        assert!(rains.iter().all(|(rain, _)| converted(values, temperature, rain).is_err()));
    }
}

#[test]
fn what_could_be_wrong_by_a_factor_is_refused() {
    let wind = Variable::new("wind").with_unit("m s-1");
    for (own, wanted, phrase) in [
        (rain("mm"), rain("mm").as_total(), "totals of rain are needed"),
        (
            rain("m"),
            rain("mm/day"),
            "is in m in no stated time, which cannot be converted to mm/day",
        ),
        (rain("kg m-2 s-1"), rain("").as_total(), "cannot be converted to no stated unit"),
        (rain("buckets"), rain("mm"), "is in buckets"),
        (wind, rain("kg m-2 s-1"), "wind is in m s-1"),
    ] {
        let error = converted(&[1.0], &own, &wanted).unwrap_err().to_string();
        assert!(error.contains(phrase), "{error}");
    }
    assert_eq!(converted(&[3.0], &rain("buckets"), &rain("buckets")).unwrap(), [3.0]);
}

#[test]
fn a_mark_is_not_converted_into_a_value() {
    let found = converted(&[1.0, -99.9, 2.0], &rain("in").as_total(), &rain("mm").as_total());
    assert!(found.unwrap()[1].is_nan());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_season_is_the_mean_or_the_sum_of_its_months(
        start in 1..=12_usize,
        first in 1..=12_usize,
        last in 1..=12_usize,
        len in 24..60_usize,
        variable in select(vec![Variable::new("t"), rain("mm").as_total()]),
        seed: u64,
    ) {
        let mut values = Draws::new(seed).red_noise(len, 0.0);
        values[seed as usize % len] = f64::NAN;
        let source = SeriesSet::monthly(2001, start, &values, 1)?.measuring([variable.clone()])?;
        let months = Months::new(first, last)?;
        let found = SeriesSet::collect(&Seasonal::new(&source, months)?)?;

        let count = months.iter().len();
        let ends = (count - 1..len).filter(|&end| source.axis().date(end).1 == last);
        let divisor = if variable.total { 1.0 } else { count as f64 };
        prop_assert_eq!(found.values().len(), ends.clone().count());
        for (year, end) in ends.enumerate() {
            let expected = values[end + 1 - count..=end].iter().sum::<f64>() / divisor;
            prop_assert_eq!(found.values()[year].to_bits(), expected.to_bits());
            prop_assert_eq!(found.axis().date(year).0, source.axis().date(end).0);
        }
        prop_assert_eq!(read_back(&found.axis()).season(), Some(months));
    }
}

#[test]
fn a_season_takes_no_mark_and_is_cut_and_shifted_only_whole() {
    let mut values = vec![5.0; 120];
    values[6] = -99.9;
    let station = SeriesSet::monthly(2001, 1, &values, 1).unwrap();
    let station = station.with_sites(Sites::stations(vec![[0.0, -30.0]]).unwrap()).unwrap();
    let summers = Seasonal::new(&station, Months::new(6, 8).unwrap()).unwrap();
    assert!(SeriesSet::collect(&summers).unwrap().values()[0].is_nan());
    for (first, last, expected) in [(6, 8, 2002..=2008), (7, 7, 2003..=2007)] {
        let cut = Extractor::new().start_month(2002, first).end_month(2008, last).excerpt(&summers);
        assert_eq!(cut.unwrap().axis().year_range(), expected);
    }
    assert!(Extractor::new().shift_south(true).extract(&summers).is_err());
}

#[test]
fn a_rate_shows_as_the_total_of_the_months_that_there_are() {
    let rate = rain("mm/day");
    let summers = TimeAxis::of_season(2001, Months::new(6, 8).unwrap(), 5).unwrap();
    for axis in [summers, TimeAxis::of_months(2001, 6, &[6, 7, 8], 15).unwrap()] {
        assert_eq!(rate.for_people(axis), (92.0, "mm a season".to_owned()));
    }
}

#[test]
fn a_season_needs_its_months() {
    let summer = Months::new(6, 8).unwrap();
    let on = |axis: TimeAxis| {
        let source = SeriesSet::new(axis, vec![1.0; axis.len()]).unwrap();
        Seasonal::new(&source, summer).map(|seasons| seasons.axis().len())
    };
    assert_eq!(on(TimeAxis::new(2001, 1, 365, 730).unwrap()).unwrap(), 2);
    assert_eq!(on(TimeAxis::of_months(2001, 6, &[6, 7, 8, 9], 12).unwrap()).unwrap(), 3);
    assert!(on(TimeAxis::of_months(2001, 7, &[7, 8, 9], 12).unwrap()).is_err());
    assert!(on(TimeAxis::new(2001, 1, 4, 12).unwrap()).is_err());
    assert!(on(TimeAxis::new(2001, 1, 12, 7).unwrap()).is_err());
}
