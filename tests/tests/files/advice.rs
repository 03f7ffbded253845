//! Each refusal's advice is followed, and gives the right result.

use isoclime::prelude::*;
use isoclime_io::{Duplicates, IoError, Reader};

use crate::{assert_refused, days, ids, lines, read, text, values};

#[track_caller]
fn assert_never_advises_a_mean(error: &IoError) {
    assert!(!error.to_string().contains("mean"), "{error}");
}

#[test]
fn a_file_for_each_station_needs_its_variable_and_is_not_averaged() {
    for headings in ["Temperature,Precipitation", "TG,RH"] {
        let file = |level: i32| {
            format!("year,{headings}\n{}", lines(2001..2006, |year| format!("{year},{level},80")))
        };
        let files = [("alda.csv", file(3)), ("brel.csv", file(9))];
        assert_never_advises_a_mean(&read(&Reader::new(), &files).unwrap_err());
        assert_refused(read(&Reader::new(), &files), &["--var"]);
        let data =
            read(&Reader::new().variables(&[headings.split(',').next().unwrap()]), &files).unwrap();
        assert_eq!(
            (ids(&data), values(&data)),
            (vec!["alda".into(), "brel".into()], [[3.0; 5], [9.0; 5]].concat())
        );
    }
}

#[test]
fn rows_of_several_series_under_one_id_need_another_column() {
    let rows =
        lines(2001..2007, |year| format!("Springfield,IL,{year},1\nSpringfield,MA,{year},2"));
    let table = format!("station,state,year,t\n{rows}");
    assert_never_advises_a_mean(&text(&Reader::new(), &table).unwrap_err());
    assert_refused(text(&Reader::new(), &table), &["--id-column", "state"]);
    let data = text(&Reader::new().id_column("station,state"), &table).unwrap();
    assert_eq!(ids(&data), ["Springfield IL", "Springfield MA"]);

    let placed =
        "station,lon,lat,year,t\nSpringfield,-89.6,39.8,2001,1\nSpringfield,-72.6,42.1,2001,2\n";
    assert_refused(
        text(&Reader::new().duplicates(Duplicates::Mean), placed),
        &["line 3", "line 2", "--id-column"],
    );
    assert_eq!(values(&text(&Reader::new().id_column("station,lon"), placed).unwrap()), [1.0, 2.0]);
}

#[test]
fn a_negative_amount_is_a_code_that_the_user_must_explain() {
    let rows = lines(days(2001..=2001).into_iter().take(31), |(_, _, day)| {
        format!("200101{day:02},{}", [40, 0, -1][day % 3])
    });
    let table = format!("# STN,YYYYMMDD,RH\n{}", lines(rows.lines(), |row| format!("901,{row}")));
    let reader = Reader::new().sums(&["RH"]);
    assert_refused(text(&reader, &table), &["negative", "--trace -1", "--missing -1"]);
    assert_eq!(values(&text(&reader.traces(&["-1"]), &table).unwrap()), [400.0]);
}

#[test]
fn weeks_have_no_monthly_sum_but_a_mean() {
    let rows =
        lines(days(2001..=2001).into_iter().step_by(7), |(y, m, d)| format!("{y}-{m}-{d},7"));
    let table = format!("date,p\n{rows}");
    let julys = "date,p (mm/day)\n2001-07,2\n2002-07,2\n2003-07,2\n";
    assert_refused(text(&Reader::new().sums(&["p"]), julys), &["how long", "--non-negative p"]);
    assert_refused(
        text(&Reader::new().sums(&["p"]), &table),
        &["straddle months", "--non-negative p"],
    );
    assert_eq!(
        values(&text(&Reader::new().non_negative(&["p"]), &table).unwrap())[..12],
        [7.0; 12]
    );
}

#[test]
fn a_name_with_a_comma_can_be_chosen_from_a_list_that_commas_divide() {
    let table = "year;RAIN, MONTHLY (mm);TEMP, MEAN (C)\n2001;80;12\n2002;90;13\n";
    let data = text(&Reader::new().variables(&["TEMP", " MEAN (C)"]), table).unwrap();
    assert_eq!((values(&data), &*data.variables()[0].unit), (vec![12.0, 13.0], "C"));
}

#[test]
fn lines_can_be_skipped_and_a_variable_named_and_given_a_unit() {
    let table = "7,8\n9,10\nyear,a\n2001,1\n2002,2\n";
    let data = text(&Reader::new().skip(2).name("tmax").unit("tmax", "K"), table).unwrap();
    assert_eq!(
        (values(&data), &data.variables()[0]),
        (vec![1.0, 2.0], &Variable::new("tmax").with_unit("K"))
    );
    assert_refused(text(&Reader::new().skip(2).unit("b", "K"), table), &["--unit names b"]);
}

#[test]
fn tables_join_only_with_one_step_unit_and_level() {
    let monthly = |id: &str, unit: &str, year: i32, level: f64| {
        let rows = lines(0..24, |month| {
            format!(
                "{id},{}-{:02},{}",
                year + month / 12,
                month % 12 + 1,
                level + f64::from(month % 12)
            )
        });
        format!("id,date,t ({unit})\n{rows}")
    };
    let annual =
        |id: &str| format!("id,year,t\n{}", lines(1990..2000, |year| format!("{id},{year},5")));
    let joined = |other: String| {
        read(&Reader::new(), &[("one.csv", monthly("a", "°C", 2001, 0.0)), ("two.csv", other)])
    };
    assert_eq!(joined(monthly("a", "degC", 2003, 1.0)).unwrap().axis().len(), 48);
    assert_refused(joined(monthly("b", "°F", 2001, 32.0)), &["two.csv", "°F", "°C in"]);
    assert_refused(joined(monthly("a", "°C", 2003, 273.0)), &["two.csv", "jumps"]);
    assert_refused(joined(annual("a")), &["two.csv", "annual", "monthly"]);
    assert_refused(joined(annual("b")), &["two.csv", "annual", "monthly"]);
}
