//! The formats of GHCN, the Met Office and CPT.

use isoclime::prelude::*;
use isoclime_io::{Reader, Step};

use crate::{assert_refused, ids, lines, read, text, values};

fn fixed(values: impl IntoIterator<Item = (i32, &'static str)>) -> String {
    values.into_iter().map(|(value, flags)| format!("{value:5}{flags}")).collect()
}

#[test]
fn ghcn_daily_is_in_real_units_without_the_values_that_failed_a_check() {
    let day = |day: i32| match day {
        3 => (999, " X7"),
        29.. => (-9999, "   "),
        _ => (day - 10, "T 7"),
    };
    let elements = ["TMAX", "PRCP", "SNOW"];
    let by_month = lines(elements, |element| {
        format!("USC00025467200102{element}{}", fixed((1..=31).map(day))).trim_end().into()
    });
    let by_day = lines(
        elements.iter().flat_map(|element| (1..=28).map(move |own| (element, own))),
        |(element, own)| {
            format!(
                "USC00025467,200102{own:02},{element},{},,{},7,0700",
                day(own).0,
                day(own).1[1..2].trim()
            )
        },
    );
    for file in [&by_month, &by_day] {
        let data = text(&Reader::new().variables(&["TMAX", "SNOW"]).step(Step::Day), file).unwrap();
        let found = values(&data);
        assert_eq!(
            (&found[..4], &found[28..30]),
            (&[-0.9, -0.8, -1.0, -0.6][..], &[-9.0, -8.0][..])
        );
        assert_eq!([&data.variables()[0].unit, &data.variables()[1].unit], ["°C", "mm"]);
        assert!(data.notes()[0].starts_with("2 values failed"));
        assert_refused(text(&Reader::new(), file), &["TMAX, PRCP, SNOW"]);
    }
    assert_refused(text(&Reader::new(), &by_month[..400]), &["line 2", "cut short"]);
}

#[test]
fn ghcn_monthly_takes_its_places_from_either_list_of_stations() {
    let month = |month: i32| if month == 2 { (-9999, "   ") } else { (125 * month - 500, "a k") };
    let file = lines(["ZZ000000001", "ZZ000000002"], |id| {
        format!("{id}2001TAVG{}", fixed((1..=12).map(month)))
    });
    let folder = tempfile::tempdir().unwrap();
    for state in ["", "AZ ", "   "] {
        let sites = folder.path().join("sites.inv");
        let list = lines([1, 2], |i| {
            format!("ZZ00000000{i}  4{i}.0000 -104.5000   12.0 {state}SAN JUAN {i}")
        });
        std::fs::write(&sites, list).unwrap();
        let data = read(&Reader::new().sites(sites), &[("ghcnm.dat", &file)]).unwrap();
        assert_eq!(values(&data)[..3], [-3.75, -1.0, -1.25]);
        assert_eq!((data.place(1), data.name(1)), ([-104.5, 42.0], Some("SAN JUAN 2")));
    }
}

#[test]
fn met_office_text_gives_its_place_units_and_flagged_values() {
    let prose = "Northmoor\nLocation 401200E 220100N, Lat 52.100 Lon -1.900, 80m amsl\n\
        A star after a number means a guess.\nGaps (of more than 2 days) are written as  ---.\n";
    let header = "   yyyy  mm   tmax    tmin      af    rain     sun\n              degC    degC    days      mm   hours\n";
    let rows = lines(1..=12, |month| {
        let [flag, sun, remark] =
            if month > 10 { ["*", "68.9#", "  Provisional"] } else { [" ", "--- ", ""] };
        format!(
            "   2001 {month:3} {:6.1}{flag}   -1.5       3    81.3 {sun:>8}{remark}",
            f64::from(month)
        )
    });
    let rows = rows.replacen("68.9#  Provisional", "68.9from the new site", 1);
    let file = format!("{prose}{header}{rows}Site closed\n");
    let data = text(&Reader::new().variables(&["tmax", "sun"]), &file).unwrap();
    let expected: Vec<f64> = (1..=12).map(f64::from).chain([-1.0; 10]).chain([68.9; 2]).collect();
    assert_eq!(values(&data), expected);
    assert_eq!((data.place(0), &*data.variables()[1].unit), ([-1.9, 52.1], "hours"));
}

#[test]
fn cpt_holds_stations_or_a_map_for_each_date() {
    let start = "xmlns:cpt=http://iri.columbia.edu/CPT/v10/\ncpt:nfields=1\n";
    let stations = "cpt:field=prcp, cpt:nrow=2, cpt:ncol=2, cpt:row=T, cpt:col=station, cpt:units=mm, cpt:missing=-1\n\
        \t7001\t7002\ncpt:X\t31.5\t32.5\ncpt:Y\t-3.5\t-3.5\n1971-12/1972-02\t5\t6\n1972-12/1973-02\t-1.00\t8\n";
    let maps = "cpt:field=prcp, cpt:T=1971-06/08, cpt:nrow=1, cpt:ncol=2, cpt:row=Y, cpt:col=X, cpt:units=mm, cpt:missing=-1.\n\
        31.5 32.5\n-3.5 5 6\ncpt:T=1972-06/08\n31.5 32.5\n-3.5 -1 8\n";
    for (body, id) in [(stations, "7002"), (maps, "32.5E -3.5N")] {
        let data = text(&Reader::new(), &format!("{start}{body}")).unwrap();
        assert_eq!(
            (values(&data), data.axis().to_string()),
            (vec![5.0, -1.0, 6.0, 8.0], "1971 to 1972".into())
        );
        assert_eq!(
            (&*ids(&data)[1], data.place(1), &*data.variables()[0].unit),
            (id, [32.5, -3.5], "mm")
        );
    }
    assert_refused(
        text(&Reader::new(), &format!("{start}{stations}1973-12\t1\n")),
        &["line 9", "1 values"],
    );
}

#[test]
fn fixed_widths_may_touch_and_have_a_footer() {
    let row = |year: i32| {
        let value = |month: i32| if year == 2004 && month > 2 { -999.9 } else { f64::from(month) };
        format!(
            "{year}{}",
            (1..=12).map(|month| format!("{:6.1}", value(month))).collect::<String>()
        )
    };
    let file =
        format!("  1971  2004\n{}  -999.9\n  Nino 3.4 index from CPC\n", lines(1971..=2004, row));
    let data = text(&Reader::new().names(&["year", "1..12"]), &file).unwrap();
    assert_eq!(
        (data.axis().to_string(), &values(&data)[396..399]),
        ("1971-01 to 2004-12".into(), &[1.0, 2.0, -1.0][..])
    );
}
