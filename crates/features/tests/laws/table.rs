//! Building, extending, joining and storing tables.

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;

use crate::series::{monthly, networks, station};

fn extractor() -> Extractor {
    Extractor::new().years(2001..=2008)
}

fn numbered(rows: usize) -> Vec<f64> {
    (0..rows).map(|row| row as f64).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn stored_parts_join_to_the_table_of_the_whole(source in networks(), cut in 1..6_usize) {
        let mut parts = Vec::new();
        for series in [0..cut, cut..6] {
            let part = Excerpt::new(&source).series(&Vec::from_iter(series))?;
            parts.push(read_back(&read_back(&extractor()).extract(&part)?));
        }
        prop_assert_eq!(Features::concat(parts)?, extractor().extract(&source)?);
    }

    #[test]
    fn a_new_column_leaves_the_others_as_they_were(source in networks()) {
        let table = extractor().extract(&source)?;
        let heights = numbered(table.len());
        let wider = table.clone().with_column("height", &heights, Some(&vec![2.0; table.len()]))?;
        prop_assert_eq!(wider.column("height"), Some(heights));
        for column in table.columns() {
            prop_assert_eq!(wider.column(column.name()), table.column(column.name()));
        }
        for (row, errors) in wider.errors().chunks(wider.width()).enumerate() {
            prop_assert_eq!(errors, [&table.errors()[row * table.width()..][..table.width()], &[2.0]].concat());
        }
    }

    #[test]
    fn a_tables_extractor_makes_it_again(source in networks(), paper: bool) {
        let recipe = if paper { Recipe::Paper } else { Recipe::Standard };
        let table = Extractor::new().recipe(recipe).min_coverage(0.9).start(2002, 3).extract(&source)?;
        prop_assert_eq!(table.extractor().extract(&source)?, table);
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_damaged_table_is_refused_or_still_whole(source in networks()) {
        let table = extractor().extract(&source)?;
        let heights = numbered(table.len());
        for copy in damaged_copies(&table.with_column("height", &heights, None)?) {
            let rows = Vec::from_iter(0..copy.len());
            prop_assert_eq!(copy.by_series(&rows).iter().flatten().count(), copy.len());
            prop_assert!(copy.empty_count() <= copy.series_count());
            prop_assert_eq!(copy.values_with_level().len(), copy.len() * copy.width());
            for row in rows {
                prop_assert!(copy.details(row).iter().all(|own| own.last < copy.axis().len()));
                prop_assert_eq!(copy.row(row).len(), copy.sampling_errors(None)?.len());
            }
            let areas = copy.sites().and_then(Sites::areas);
            prop_assert!(areas.is_none_or(|areas| areas.len() == copy.series_count()));
        }
    }
}

#[test]
fn tiles_of_different_grids_keep_their_areas() {
    let axis = TimeAxis::new(2001, 1, 1, 30).unwrap();
    let tiles = [[0.0, 1.0], [60.0, 61.0]].map(|lats| Sites::grid(&lats, &[0.0, 1.0]).unwrap());
    let parts = tiles.clone().map(|tile| Features::new(axis, 4).with_sites(tile).unwrap());
    let expected = tiles.map(|tile| tile.areas().unwrap()).concat();
    assert_eq!(Features::concat(parts).unwrap().sites().unwrap().areas(), Some(expected));
}

#[test]
fn tables_that_do_not_belong_together_are_refused() {
    let series = station(1);
    let table = |extractor: Extractor, id: &str| {
        extractor.extract(&monthly(&series, 948).with_ids([id]).unwrap()).unwrap()
    };
    let first = table(Extractor::new(), "a");
    let in_kelvin =
        monthly(&series, 948).measuring([Variable::new("value").with_unit("K")]).unwrap();
    let other = || table(Extractor::new(), "b");
    for (second, phrase) in [
        (first.clone(), "the id \"a\" is in two"),
        (table(Extractor::new().start(1950, 1), "b"), "another of 1950-01 to 2009-12"),
        (table(Extractor::new().recipe(Recipe::Paper), "b"), "different settings"),
        (Extractor::new().extract(&in_kelvin).unwrap(), "one measures"),
        (Extractor::new().extract(&monthly(&series, 948)).unwrap(), "only some have ids"),
        (other().with_column("height", &[1.0], None).unwrap(), "one has the columns"),
        (
            other().with_sites(Sites::stations(vec![[0.0; 2]]).unwrap()).unwrap(),
            "only some have sites",
        ),
    ] {
        let message = Features::concat([first.clone(), second]).unwrap_err().to_string();
        assert!(message.contains(phrase), "{message}");
    }
    assert!(Features::concat([]).is_err());
}

#[test]
fn a_column_that_does_not_fit_is_refused() {
    let table = Extractor::new().extract(&monthly(&station(1), 948)).unwrap();
    let refusal = |name, values: &[f64], errors: Option<&[f64]>| {
        table.clone().with_column(name, values, errors).unwrap_err().to_string()
    };
    assert!(refusal("mu", &[1.0], None).starts_with("two columns would be called \"mu\""));
    assert!(refusal("height", &[1.0, 2.0], None).starts_with("expected 1 values"));
    assert!(
        refusal("height", &[f64::NAN], None).starts_with("row 0 of the column \"height\" is NaN")
    );
    assert!(refusal("height", &[1.0], Some(&[-1.0])).contains("an error of -1"));
}

#[test]
fn described_series_read_back_with_their_gaps() {
    let mut series = station(1)[..60].to_vec();
    (series[0], series[30]) = (f64::NAN, f64::NAN);
    let source = monthly(&series, 60);
    let profile = Extractor::new().profile(source.axis(), &series, 0).unwrap();
    assert!(read_back(&profile).series[30].is_nan());
    for copy in damaged_copies(&profile) {
        assert!(copy.series.len() == copy.axis.len() && copy.peak_step() <= copy.axis.period());
    }
    let studied = read_back(&SsaStudy::new().rank(3).forecast(2)).fit(&source, 0).unwrap();
    assert_eq!(read_back(&studied).red_noise_test().unwrap(), studied.red_noise_test().unwrap());
    for copy in damaged_copies(&studied) {
        assert!(copy.filled.len() == copy.axis.len() && copy.signal.end <= 3);
    }
}
