use std::io::Write;

use isoclime::prelude::*;
use isoclime_io::{DateOrder, DecimalMark, Duplicates, Reader, Step};
use isoclime_tests::{Draws, assert_near, seeded};
use proptest::prelude::*;

use crate::{assert_refused, read, text, values};

const IDS: [&str; 3] = ["007", "Año", "B228"];
const MONTHS: usize = 36;

type Rows = Vec<Vec<String>>;

/// Missing in a few months.
fn value(series: usize, month: usize) -> Option<f64> {
    ((month + 5 * series) % 11 != 7)
        .then(|| (month * 37 % 100) as f64 / 4.0 - 5.25 + 100.0 * series as f64)
}

fn cell(series: usize, month: usize) -> String {
    value(series, month).map_or(String::new(), |value| format!("{value:.2}"))
}

fn date(month: usize) -> String {
    format!("{}-{:02}", 1990 + month / 12, month % 12 + 1)
}

fn layouts() -> [Rows; 6] {
    let header = |names: &str| vec![names.split(' ').map(String::from).collect::<Vec<_>>()];
    let each = || (0..3).flat_map(|series| (0..MONTHS).map(move |month| (series, month)));
    let row = |start: Vec<String>, cells: &mut dyn Iterator<Item = String>| {
        start.into_iter().chain(cells).collect::<Vec<_>>()
    };
    [
        [
            vec![row(vec!["id".into()], &mut (0..MONTHS).map(date))],
            (0..3)
                .map(|s| row(vec![IDS[s].into()], &mut (0..MONTHS).map(|m| cell(s, m))))
                .collect(),
        ]
        .concat(),
        [
            header("date 007 Año B228"),
            (0..MONTHS).map(|m| row(vec![date(m)], &mut (0..3).map(|s| cell(s, m)))).collect(),
        ]
        .concat(),
        [
            header("station date tmax"),
            each().map(|(s, m)| vec![IDS[s].into(), date(m) + "-15", cell(s, m)]).collect(),
        ]
        .concat(),
        [
            header("Indicativo Año Mes tmax"),
            each()
                .map(|(s, m)| {
                    vec![IDS[s].into(), date(m)[..4].into(), (m % 12 + 1).to_string(), cell(s, m)]
                })
                .collect(),
        ]
        .concat(),
        [
            header("id year Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"),
            each()
                .step_by(12)
                .map(|(s, m)| {
                    row(
                        vec![IDS[s].into(), date(m)[..4].into()],
                        &mut (m..m + 12).map(|m| cell(s, m)),
                    )
                })
                .collect(),
        ]
        .concat(),
        [
            header("Area Months Y1990 Y1991 Y1992"),
            each()
                .filter(|&(_, m)| m < 12)
                .map(|(s, m)| {
                    let years = &mut (m..MONTHS).step_by(12).map(|m| cell(s, m));
                    row(vec![IDS[s].into(), (m + 1).to_string()], years)
                })
                .collect(),
        ]
        .concat(),
    ]
}

fn joined(rows: &Rows, separator: &str, line_end: &str) -> String {
    rows.iter().map(|row| row.join(separator) + line_end).collect()
}

/// A table saved in each of the ways that should make no difference.
fn saved(rows: &Rows) -> Vec<(&'static str, Vec<u8>)> {
    let with = |change: &dyn Fn(&str) -> String| {
        rows.iter().map(|row| row.iter().map(|cell| change(cell)).collect()).collect::<Rows>()
    };
    let marked = |mark: &str| {
        joined(&with(&|cell| if cell.is_empty() { mark.into() } else { cell.into() }), ",", "\n")
    };
    let (plain, width) = (joined(rows, ",", "\n"), rows[0].len());
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(plain.as_bytes()).unwrap();
    let reversed: Rows = rows[..1].iter().chain(rows[1..].iter().rev()).cloned().collect();
    let texts = [
        (
            "semicolons and decimal commas",
            joined(&with(&|cell| cell.replace('.', ",")), ";", "\r\n"),
        ),
        (
            "quoted decimal commas",
            joined(&with(&|cell| format!("\"{}\"", cell.replace('.', ","))), ",", "\n"),
        ),
        ("tabs", joined(rows, "\t", "\n")),
        ("old Mac line ends", joined(rows, "|", "\r")),
        ("aligned", joined(&with(&|cell| format!("{cell:>11}")), " ", "\n")),
        ("padded", joined(&with(&|cell| format!(" {cell}  ")), ",", ",\n")),
        (
            "titles",
            format!(
                "\u{feff}Monthly maxima{0}\nSource:,AEMET\n{0}\n# checked in 2020\n{plain}\n\n",
                ",".repeat(width - 1)
            ),
        ),
        ("empty rows", joined(rows, ",", "\n\n")),
        ("a total", format!("{plain}Total{}\n", ",1.5".repeat(width - 1))),
        ("rows out of order", joined(&reversed, ",", "\n")),
        ("twice over", plain.repeat(2)),
        ("NA", marked("NA")),
        ("-999", marked("-999")),
        ("-9999.9", marked("-9999.9")),
        ("9999", marked("9999")),
    ];
    let encoded = [
        ("gzip", packed.finish().unwrap()),
        ("Latin-1", plain.chars().map(|c| c as u8).collect()),
        ("UTF-16", format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("plain", plain.into_bytes()),
    ];
    texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(encoded).collect()
}

#[test]
fn every_layout_saved_in_every_way_reads_the_same() {
    for (layout, rows) in layouts().iter().enumerate() {
        for (way, bytes) in saved(rows) {
            let data = read(&Reader::new(), &[("table.csv", bytes)])
                .unwrap_or_else(|error| panic!("layout {layout}, {way}: {error}"));
            assert_eq!(
                (data.axis().to_string().as_str(), data.count()),
                ("1990-01 to 1992-12", 3),
                "layout {layout}, {way}"
            );
            for (series, id) in IDS.iter().enumerate() {
                let found = data
                    .series(
                        data.find(id).unwrap_or_else(|| panic!("layout {layout}, {way}: no {id}")),
                    )
                    .unwrap();
                let expected = (0..MONTHS).map(|month| value(series, month));
                assert!(
                    found.iter().map(|&value| (!value.is_nan()).then_some(value)).eq(expected),
                    "layout {layout}, {way}"
                );
            }
        }
    }
}

#[test]
fn a_workbook_reads_with_its_dates() {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Notes on the data").unwrap();
    let (sheet, format) =
        (book.add_worksheet(), rust_xlsxwriter::Format::new().set_num_format("mmm-yy"));
    sheet.write(0, 0, "A title").unwrap().write_row(2, 1, ["when", "0012", "b"]).unwrap();
    for month in 1..=3 {
        let date = rust_xlsxwriter::ExcelDateTime::from_ymd(1990, month, 1).unwrap();
        sheet
            .write_with_format(2 + u32::from(month), 1, &date, &format)
            .unwrap()
            .write_row(2 + u32::from(month), 2, [1.234, month.into()])
            .unwrap();
    }
    let data = read(&Reader::new(), &[("book.xlsx", book.save_to_buffer().unwrap())]).unwrap();
    assert_eq!((data.id(0).as_ref(), data.axis().label(2).as_str()), ("0012", "1990-03"));
    assert_eq!(values(&data), [1.234, 1.234, 1.234, 1.0, 2.0, 3.0]);
}

#[test]
fn one_file_a_station_with_sites_and_several_variables() {
    let folder = tempfile::tempdir().unwrap();
    let sites = folder.path().join("sites.csv");
    std::fs::write(
        &sites,
        "ID;NOMBRE;LATITUD;LONGITUD\n16A;Reus;410900N;011030E\nb;Vigo;42,5;-8,25\n",
    )
    .unwrap();
    let files = [
        (
            "0016A.csv",
            "YEAR,MONTH,TMin (°C),TMax (°C),Max.Abs,Day\n2000,1,1,5,9,31\n2000,2,2,6,9,30\n",
        ),
        ("b.txt", "tmax tmin year month\n7 3 2000 2\n8 4 2000 3\n"),
    ];
    let data = read(&Reader::new().variables(&["tmax", "tmin"]).sites(sites), &files).unwrap();
    assert_eq!(values(&data), [5.0, 6.0, -1.0, 1.0, 2.0, -1.0, -1.0, 7.0, 8.0, -1.0, 3.0, 4.0]);
    assert_near(&[data.place(0), data.place(1)].concat(), &[1.175, 41.15, -8.25, 42.5], 1e-12);
    assert_eq!(
        (data.id(0).as_ref(), data.name(0), data.variables()[0].unit.as_str()),
        ("0016A", Some("Reus"), "°C")
    );
    assert_eq!(data.feature_names()[10], "TMin_mu");
}

#[test]
fn days_become_months_if_enough_of_them_are_there() {
    let days = |month: u8, count: u8| {
        (1..=count)
            .map(|day| {
                format!(
                    "{day}/{month}/2004,{}\n",
                    if day == 1 { "Ip".into() } else { day.to_string() }
                )
            })
            .collect::<String>()
    };
    let table = ["date,rain\n".into(), days(1, 31), days(2, 29), days(4, 20), days(5, 20)].concat();
    assert_eq!(
        values(&text(&Reader::new(), &table).unwrap()),
        [495.0 / 31.0, 434.0 / 29.0, -1.0, 209.0 / 20.0, -1.0]
    );
    assert_eq!(
        values(&text(&Reader::new().sums(&["rain"]), &table).unwrap()),
        [495.0, 434.0, -1.0, -1.0, -1.0]
    );
    let daily = text(&Reader::new().step(Step::Day), &table).unwrap();
    assert_eq!(
        (daily.axis().period(), &values(&daily)[58..60], values(&daily)[91]),
        (365, &[28.0, -1.0][..], 2.0)
    );

    let hours: String = (0..28 * 24)
        .map(|hour| format!("2001,2,{},{},{}\n", hour / 24 + 1, hour % 24, hour % 24))
        .collect();
    assert_eq!(
        values(&text(&Reader::new(), &format!("year,month,day,hour,t\n{hours}")).unwrap()),
        [11.5]
    );
}

#[test]
fn a_first_row_of_gaps_is_data_and_a_row_of_units_is_not() {
    let data = text(
        &Reader::new(),
        "id,2000-01,2000-02,2000-03\n,mm,mm,mm\na,,,\nb,1,2,3\nc,4,5,6\nd,7,8,9\n",
    )
    .unwrap();
    assert_eq!((data.count(), data.id(0).as_ref()), (4, "a"));
}

#[test]
fn a_year_that_lacks_a_month_has_no_mean() {
    let months: String = (3..24).map(|month| format!("{},{month}\n", date(month))).collect();
    let years = text(&Reader::new().step(Step::Year), &format!("date,x\n{months}")).unwrap();
    assert_eq!(values(&years), [-1.0, 17.5]);
}

#[test]
fn merged_ids_in_a_workbook_and_ids_in_another_case_are_one_series() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["id", "year", "x"]).unwrap();
    sheet
        .write_column(1, 0, ["a", "", "b", "A"])
        .unwrap()
        .write_column(1, 1, [2000, 2001, 2000, 2002])
        .unwrap()
        .write_column(1, 2, [1, 2, 3, 4])
        .unwrap();
    let data = read(&Reader::new(), &[("book.xlsx", book.save_to_buffer().unwrap())]).unwrap();
    assert_eq!(values(&data), [1.0, 2.0, 4.0, 3.0, -1.0, -1.0]);
}

#[test]
fn annual_seasonal_and_tidy_tables() {
    let annual = text(&Reader::new(), "country,1990,1991,1992\nPeru,1,2,3\nChad,4,,6\n").unwrap();
    assert_eq!(
        (annual.axis().period(), annual.id(1).as_ref(), values(&annual)),
        (1, "Chad", vec![1.0, 2.0, 3.0, 4.0, -1.0, 6.0])
    );
    assert_eq!(
        text(&Reader::new(), "date,x\n2000-01,1\n2000-04,2\n2000-07,3\n2001-01,4\n")
            .unwrap()
            .axis()
            .period(),
        4
    );
    let tidy = "lon,lat,year,element,value\n1,2,2000,TMAX,9\n1,2,2000,PRCP,80\n1,3,2001,TMAX,7\n1,2,2001,TMAX,8\n";
    assert_eq!(
        values(&text(&Reader::new().variables(&["tmax"]), tidy).unwrap()),
        [9.0, 8.0, -1.0, 7.0]
    );
    assert_refused(text(&Reader::new(), tidy), &["TMAX, PRCP", "--var"]);
}

#[test]
fn what_is_ambiguous_names_its_setting() {
    let dates = "date,x\n01/01/2005,1\n01/02/2005,2\n01/03/2005,3\n";
    assert_refused(text(&Reader::new(), dates), &["line 3, column date", "01/02/2005", "--dates"]);
    assert_eq!(
        values(&text(&Reader::new().date_order(DateOrder::DayFirst), dates).unwrap()),
        [1.0, 2.0, 3.0]
    );

    let twice = "date,x\n2005-01,1\n2005-02,2\n2005-02,4\n";
    assert_refused(text(&Reader::new(), twice), &["line 4", "line 3", "2005-02", "--duplicates"]);
    let kept = [Duplicates::First, Duplicates::Last, Duplicates::Mean]
        .map(|rule| values(&text(&Reader::new().duplicates(rule), twice).unwrap())[1]);
    assert_eq!(kept, [2.0, 4.0, 3.0]);

    let commas = "year;x\n2000;1,234\n2001;2,500\n";
    assert_refused(text(&Reader::new(), commas), &["1,234", "--decimal"]);
    assert_eq!(
        values(&text(&Reader::new().decimal(DecimalMark::Point), commas).unwrap()),
        [1234.0, 2500.0]
    );
    assert_eq!(
        values(&text(&Reader::new(), "year;x\n2000;1.234\n2001;2,5\n").unwrap()),
        [1234.0, 2.5]
    );
}

#[test]
fn damage_is_named_by_line_and_column() {
    let table = |row: &str| {
        format!(
            "id,date,x\r\na,2005-01,1\r\n\r\n{row}\r\na,2005-03,3\r\na,2005-04,4\r\na,2005-05,5\r\n"
        )
    };
    for (row, phrase) in [
        ("a,2005-02,inf", "infinite"),
        ("a,2005-02,1O.5", "not a number"),
        ("a,2005-13,2", "not a date"),
        ("a,2005-02,2,5", "4 cells"),
        ("a,2", "2 cells"),
        (",2005-02,2", "id is empty"),
    ] {
        assert_refused(text(&Reader::new(), &table(row)), &["table.csv, line 4", phrase]);
    }
    assert_refused(
        text(&Reader::new(), "id,date,x\na,2005-01,1x\na,2005-02,2\na,2005-03,3\n"),
        &["line 2, column x"],
    );
    assert_refused(text(&Reader::new().variables(&["y"]), &table("")), &["no variable y", "x"]);
    assert_refused(text(&Reader::new(), ""), &["no rows"]);
    assert_refused(text(&Reader::new(), "id,date,x\n"), &["no rows"]);
    let packed = &saved(&layouts()[2]).into_iter().find(|(way, _)| *way == "gzip").unwrap().1;
    assert_refused(
        read(&Reader::new(), &[("cut.gz", &packed[..packed.len() / 2])]),
        &["cut short"],
    );
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_damage_makes_a_table_panic(seed: u64) {
        let mut draws = Draws::new(seed);
        let ways = saved(&layouts()[draws.below(6)]);
        let mut bytes = ways[draws.below(ways.len())].1.clone();
        for _ in 0..1 + draws.below(6) {
            let at = draws.below(bytes.len());
            bytes[at] = b"\n\r\t ,;\"#-.9/:\0\xff"[draws.below(15)];
        }
        bytes.truncate(1 + draws.below(2 * bytes.len()));
        match read(&Reader::new(), &[("table.csv", bytes)]) {
            Ok(data) => prop_assert!(values(&data).iter().all(|value| value.is_finite())),
            Err(error) => prop_assert!(error.to_string().contains("table.csv")),
        }
    }
}

#[test]
fn precipitation_is_an_amount_and_adds_up_to_a_year_only_where_that_is_known() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rain.csv");
    let months = "2001-01,1\n2001-02,2\n2001-03,3\n".to_owned();
    let days: String = (1..=31).map(|day| format!("2001-01-{day:02},1\n")).collect();
    for (name, unit, rows, is_sum, is_amount, in_a_year) in [
        ("prcp", "mm", &months, false, true, Some(12.0)),
        ("prcp", "m", &months, false, true, None),
        ("prcp", "mm", &days, false, true, None),
        ("prcp", "mm/day", &months, false, true, Some(365.25)),
        ("prcp", "mm/day", &months, true, true, Some(12.0)),
        ("prcp", "mm/day", &days, true, true, Some(12.0)),
        ("sunshine", "h", &months, true, true, Some(12.0)),
        ("precip_departure", "mm", &months, false, false, None),
        ("pressure", "hPa", &months, false, false, None),
    ] {
        std::fs::write(&path, format!("date,{name} ({unit})\n{rows}")).unwrap();
        let sums: &[&str] = if is_sum { &[name] } else { &[] };
        let data = Reader::new().sums(sums).read(&[&path]).unwrap();
        let variable = &data.variables()[0];
        let found = variable.yearly(12).map(|(factor, _)| factor);
        assert_eq!((variable.amount, found), (is_amount, in_a_year), "{name} in {unit}");
    }
}
