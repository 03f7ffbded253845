//! Tables whose header carries part of the date, or whose columns' names say little.

use isoclime::prelude::*;
use isoclime_io::{Reader, Step};
use isoclime_tests::assert_near;

use crate::{assert_refused, days, ids, lines, read, text, values};

fn rain((year, month, day): (i32, usize, usize)) -> f64 {
    ((year as usize + 7 * month + 3 * day) % 23) as f64 / 2.0
}

#[test]
fn days_read_the_same_wherever_the_table_has_them() {
    let all = days(2003..=2004);
    let cell = |date, filler: &str| {
        if all.contains(&date) { rain(date).to_string() } else { filler.into() }
    };
    let months = || all.iter().filter(|date| date.2 == 1);
    let numbered =
        |words: &str| (1..=31).map(|day| format!(",{words}{day:02}")).collect::<String>();
    let across = |year, month, filler: &str| {
        (1..=31).map(|day| format!(",{}", cell((year, month, day), filler))).collect::<String>()
    };
    let by_month =
        |filler: &str| lines(months(), |&(y, m, _)| format!("{y},{m}{}", across(y, m, filler)));
    let day_of_year =
        |date: (i32, _, _)| all.iter().filter(|own| own.0 == date.0 && **own <= date).count();
    let by_day =
        lines((2003..=2004).flat_map(|year| (1..=31).map(move |day| (year, day))), |(y, d)| {
            format!(
                "{y},{d}{}",
                (1..=12).map(|m| format!(",{}", cell((y, m, d), ""))).collect::<String>()
            )
        });
    let nth_day = |year: i32, n: usize| {
        all.iter()
            .filter(|own| own.0 == year)
            .nth(n - 1)
            .map_or(String::new(), |&own| rain(own).to_string())
    };
    let year_long = |cell: &dyn Fn(usize) -> String| {
        (1..=366).map(|n| format!(",{}", cell(n))).collect::<String>()
    };
    let tables = [
        format!(
            "year{}\n{}",
            year_long(&|n| n.to_string()),
            lines(2003..=2004, |y| format!("{y}{}", year_long(&|n| nth_day(y, n))))
        ),
        format!("year,month{}\n{}", numbered(""), by_month("")),
        format!("year,month{}\n{}", numbered("D"), by_month("-999")),
        format!("year,month{}\n{}", numbered("VALUE"), by_month("0")),
        format!(
            "Data{}\n{}",
            numbered("Chuva"),
            lines(months(), |&(y, m, _)| format!("01/{m:02}/{y}{}", across(y, m, "")))
        ),
        format!("year,day,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n{by_day}"),
        format!(
            "year,doy,x\n{}",
            lines(&all, |&date| format!("{},{},{}", date.0, day_of_year(date), rain(date)))
        ),
        format!(
            "year,day,x\n{}",
            lines(&all, |&date| format!("{},{},{}", date.0, day_of_year(date), rain(date)))
        ),
        format!(
            "rok,miesiac,dzien,x\n{}",
            lines(&all, |&(y, m, d)| format!("{y},{m},{d},{}", rain((y, m, d))))
        ),
    ];
    let expected: Vec<f64> = all
        .chunk_by(|a, b| a.1 == b.1)
        .map(|month| month.iter().copied().map(rain).sum())
        .collect();
    for table in tables {
        let data = text(&Reader::new().name("rain").sums(&["rain"]), &table).unwrap();
        assert_eq!(data.axis().to_string(), "2003-01 to 2004-12", "{}", &table[..60]);
        assert_eq!(values(&data), expected, "{}", &table[..60]);
    }

    let filled = format!("year,month{}\n{}", numbered("day"), by_month("4"));
    assert_refused(text(&Reader::new(), &filled), &["line 3", "2003-02-29 is not a date"]);
    let stations = format!("year,month{}\n{}", numbered("S"), by_month("4"));
    assert_eq!(text(&Reader::new(), &stations).unwrap().count(), 31);
}

#[test]
fn a_year_is_never_taken_for_a_value() {
    let rows =
        |columns: usize| lines(1961..1966, |year| format!("{year}{}", " 7.5".repeat(columns)));
    assert_refused(text(&Reader::new(), &rows(12)), &["no header", "--names"]);
    assert_refused(text(&Reader::new(), &format!("Jahr;A;B;C\n{}", rows(14))), &["no header"]);
    let months = text(&Reader::new().names(&["year", "1..12"]), &rows(12)).unwrap();
    assert_eq!(
        (months.axis().to_string(), values(&months)),
        ("1961-01 to 1965-12".into(), vec![7.5; 60])
    );
    assert_eq!(values(&text(&Reader::new().undated(true), &rows(1)).unwrap()), [7.5; 5]);

    let beside = lines(1961..1966, |year| format!("{year}-01-01,{year},{year}1231,1.5,2.5"));
    let data = text(&Reader::new(), &format!("date,harvest,until,A,B\n{beside}")).unwrap();
    assert_eq!(ids(&data), ["A", "B"]);
    assert_eq!(data.descriptions()[0].fact("unused"), Some("harvest, until"));

    let short = lines(91..95, |year| format!("{year},1,2.5"));
    assert_refused(
        text(&Reader::new(), &format!("year,month,t\n{short}")),
        &["line 2", "four digits"],
    );
    let decimal =
        lines(0..24, |month| format!("{:.3},{month}", 1990.0 + (f64::from(month) + 0.5) / 12.0));
    let data = text(&Reader::new(), &format!("time,t\n{decimal}")).unwrap();
    assert_eq!(data.axis().to_string(), "1990-01 to 1991-12");
}

#[test]
fn a_station_number_is_no_series_and_a_row_number_no_station() {
    let rows = |labels: &dyn Fn(i32) -> String| {
        lines(1961..1991, |year| format!("{},{year},1.5", labels(year)))
    };
    let constant =
        text(&Reader::new(), &format!("Nr,year,wind\n{}", rows(&|_| "80001".into()))).unwrap();
    assert_eq!((ids(&constant), &*constant.variables()[0].name), (vec!["80001".into()], "wind"));
    let two = format!("Nr,year,wind\n{}{}", rows(&|_| "7".into()), rows(&|_| "8".into()));
    assert_eq!(ids(&text(&Reader::new(), &two).unwrap()), ["7", "8"]);
    let counted = format!("id,station,year,wind\n{}", rows(&|year| format!("{year}0,Vigo")));
    assert_eq!(ids(&text(&Reader::new(), &counted).unwrap()), ["Vigo"]);
}

#[test]
fn rows_of_elements_are_variables_whatever_their_column_is_called() {
    let table = |offset: i32| {
        format!(
            "year,what,value\n{}",
            lines(2001..2004, |year| format!("{year},TMAX,{offset}\n{year},TMIN,{}", offset + 1))
        )
    };
    let files = [("alda.csv", table(2)), ("brel.csv", table(4))];
    let data = read(&Reader::new().variables(&["tmin", "tmax"]), &files).unwrap();
    assert_eq!(ids(&data), ["alda", "brel"]);
    assert_eq!(values(&data), [[3.0; 3], [2.0; 3], [5.0; 3], [4.0; 3]].concat());
    assert_refused(read(&Reader::new(), &files), &["TMAX, TMIN", "--var"]);
}

#[test]
fn a_year_that_starts_in_october_must_say_which_it_is() {
    let table = |name: &str, years: [&str; 2]| {
        let rows = lines(years, |year| format!("{year},10,11,12,1,2,3,4,5,6,7,8,9"));
        format!("{name},Oct,Nov,Dec,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep\n{rows}")
    };
    assert_refused(
        text(&Reader::new(), &table("year", ["1990", "1991"])),
        &["start_year", "end_year"],
    );
    for (name, years) in [
        ("start_year", ["1990", "1991"]),
        ("Water Year", ["1991", "1992"]),
        ("year", ["1990/91", "1991/92"]),
    ] {
        let data = text(&Reader::new(), &table(name, years)).unwrap();
        assert_eq!(data.axis().to_string(), "1990-10 to 1992-09");
        assert_eq!(values(&data)[2..4], [12.0, 1.0]);
    }
}

#[test]
fn the_same_months_of_each_year_are_a_season_and_can_be_zoned() {
    let rows = lines(
        (1991..2021).flat_map(|year| (6..=9).map(move |month| (year, month))),
        |(year, month)| {
            let weather = f64::from((year * 7 + month * 5) % 11) / 10.0 + f64::from(month % 4);
            format!(
                "{year}-{month:02},{weather},{},{},{}",
                weather + 0.5,
                weather + 9.0,
                weather + 9.5
            )
        },
    );
    let data = text(&Reader::new(), &format!("date,A,B,C,D\n{rows}")).unwrap();
    assert_eq!((data.axis().len(), data.axis().to_string()), (120, "1991-06 to 2020-09".into()));
    assert_eq!(Zoning::new().k(2).fit(&data).unwrap().labels(), [0, 0, 1, 1]);

    let across =
        text(&Reader::new(), "year,Jun,Jul,Aug,JJA\n2001,1,2,3,6\n2002,4,5,6,15\n").unwrap();
    assert_eq!(
        (across.axis().label(3), values(&across)),
        ("2002-06".into(), vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
    );
}

#[test]
fn a_name_is_one_station_in_any_unicode_form() {
    let data =
        text(&Reader::new(), "station,year,t\nLe\u{f3}n,2001,1\nLeo\u{301}n,2002,2\nLeon,2001,3\n")
            .unwrap();
    assert_eq!(values(&data), [1.0, 2.0, 3.0, -1.0]);
    assert_eq!(data.find("leo\u{301}n"), Some(0));
}

#[test]
fn monthly_dates_take_the_order_that_makes_them_regular() {
    let months = || (2001..2003).flat_map(|year| (1..=12).map(move |month| (year, month)));
    let day_first = lines(months(), |(year, month)| format!("01/{month:02}/{year},{month}"));
    let month_first = lines(months(), |(year, month)| format!("{month}/1/{year},{month}"));
    for rows in [day_first, month_first] {
        let data = text(&Reader::new(), &format!("date,t\n{rows}")).unwrap();
        assert_eq!(
            (data.axis().to_string(), values(&data)[13]),
            ("2001-01 to 2002-12".into(), 2.0)
        );
    }
}

#[test]
fn the_evening_before_a_month_stands_for_it_only_where_that_is_plain() {
    let ends: Vec<_> =
        days(2000..=2002).chunk_by(|a, b| a.1 == b.1).map(|month| month[month.len() - 1]).collect();
    let first_month = |ends: &[(i32, usize, usize)], hour: &dyn Fn(usize) -> usize| {
        let rows = lines(ends, |&(y, m, d)| format!("{y}-{m:02}-{d} {}:00:00+00:00,1", hour(m)));
        text(&Reader::new(), &format!("date,t\n{rows}")).unwrap().axis().label(0)
    };
    assert_eq!(first_month(&ends[11..35], &|_| 23), "2001-01");
    assert_eq!(
        first_month(&ends[12..], &|month| 23 - usize::from((3..=9).contains(&month))),
        "2001-02"
    );
    // These are the last hours of whole years.
    assert_eq!(first_month(&ends[12..], &|_| 23), "2001-01");
}

#[test]
fn rates_add_up_over_their_steps_and_lose_their_time() {
    let sums = |unit: &str, rows: &str| {
        text(&Reader::new().sums(&["p"]), &format!("date,p ({unit})\n{rows}"))
    };
    let on_days = |is_kept: &dyn Fn(usize) -> bool, value: f64| {
        let kept = days(2004..=2004).into_iter().filter(|date| date.1 < 3 && is_kept(date.2));
        lines(kept, |(y, m, d)| format!("{y}-{m:02}-{d:02},{value}"))
    };
    let is_pentad = |day: usize| day % 5 == 1 && day < 31;
    for (unit, rows, expected) in [
        ("kg m-2 s-1", on_days(&|_| true, 1.0 / 86_400.0), [31.0, 29.0]),
        ("mm/day", on_days(&|day| day == 1, 2.0), [62.0, 58.0]),
        ("mm d-1", on_days(&is_pentad, 1.0), [31.0, 29.0]),
        ("mm/pentad", on_days(&is_pentad, 10.0), [60.0, 60.0]),
        ("mm/month", on_days(&|day| day == 1, 5.0), [5.0, 5.0]),
    ] {
        let data = sums(unit, &rows).unwrap();
        assert_near(&values(&data), &expected, 1e-9);
        assert_eq!(data.variables()[0].unit, "mm", "{unit}");
    }
    let lacking = on_days(&is_pentad, 10.0).replace("2004-02-11,10\n", "");
    assert_eq!(values(&sums("mm", &lacking).unwrap()), [60.0, -1.0]);
}

#[test]
fn three_readings_a_day_and_a_year_without_leap_days_are_complete() {
    let january = days(2001..=2001)
        .into_iter()
        .take(31)
        .flat_map(|date| [7, 14, 21].map(|hour| (date.2, hour)));
    let rows = lines(january, |(day, hour)| format!("2001-01-{day:02} {hour}:00,1"));
    assert_eq!(
        values(&text(&Reader::new().sums(&["p"]), &format!("date,p\n{rows}")).unwrap()),
        [93.0]
    );

    let model = days(2000..=2004).into_iter().filter(|date| (date.1, date.2) != (2, 29));
    let rows = lines(model, |(y, m, d)| format!("{y}-{m}-{d},1"));
    let years =
        text(&Reader::new().sums(&["p"]).step(Step::Year), &format!("date,p\n{rows}")).unwrap();
    assert_eq!(values(&years), [365.0; 5]);
}

#[test]
fn stacked_blocks_rows_of_places_and_summaries_are_accounted_for() {
    let block = |id: &str| {
        format!(
            "Rain at {id},,,\nid,year,month,x\n{id},2001,1,1\n{id},2001,2,2\n{id},2001,Annual,3\n,,,\n"
        )
    };
    let data = text(&Reader::new(), &(block("a") + &block("b"))).unwrap();
    assert_eq!(values(&data), [1.0, 2.0, 1.0, 2.0]);
    assert!(
        data.notes()[0].contains("line 7") && data.notes()[1].contains("line 5"),
        "{:?}",
        data.notes()
    );

    let rows = lines(1..=9, |month| format!("2001{month:02},1.5,2.5"));
    let data =
        text(&Reader::new(), &format!("ID,a,b\nLON,31.5,32.5\nLAT,-3.5,-4.5\n{rows}")).unwrap();
    assert_eq!(
        (ids(&data), data.place(1), data.axis().len()),
        (vec!["a".into(), "b".into()], [32.5, -4.5], 9)
    );

    let typo = "id,2001-01,2001-02,2001-13,2001-04\na,1,2,3,4\n";
    assert_refused(text(&Reader::new(), typo), &["2001-13", "not a date"]);
}

#[test]
fn o_is_east_or_west_by_the_language_of_the_header() {
    let lon = |name: &str| {
        text(&Reader::new(), &format!("id;{name};lat;year;t\na;13°30' O;52°30' N;2001;1\n"))
    };
    assert_eq!(
        [lon("Länge"), lon("Longitud")].map(|data| data.unwrap().place(0)[0]),
        [13.5, -13.5]
    );
    assert_refused(lon("lon"), &["line 2", "east in German"]);
}

#[test]
fn a_workbook_has_times_of_day_and_may_have_a_stray_cell() {
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["date", "time", "t"]).unwrap();
    let [as_date, as_time] =
        ["yyyy-mm-dd", "hh:mm"].map(|style| Format::new().set_num_format(style));
    for step in 0..4 * 28_u8 {
        let row = 1 + u32::from(step);
        sheet
            .write_with_format(
                row,
                0,
                ExcelDateTime::from_ymd(2001, 2, 1 + step / 4).unwrap(),
                &as_date,
            )
            .unwrap();
        sheet.write_with_format(row, 1, f64::from(step % 4) / 4.0, &as_time).unwrap();
        sheet.write(row, 2, step % 4).unwrap();
    }
    // As a rectangle, this sheet would take 500 GB.
    sheet.write(1_048_575, 16_383, 1).unwrap();
    let data = read(&Reader::new(), &[("book.xlsx", book.save_to_buffer().unwrap())]).unwrap();
    assert_eq!(values(&data), [1.5]);
    assert!(data.notes()[0].contains("row 1048576"));
}

#[test]
fn a_name_or_a_look_that_the_rows_do_not_bear_out_is_not_trusted() {
    let months = |row: &dyn Fn(i32) -> String| lines(1..=12, row);
    let cases = [
        (
            "year,month,110072,111310,111110",
            months(&|m| format!("2001,{m},1,2,3")),
            vec!["110072", "111310", "111110"],
        ),
        ("date,Nome,Juneau", months(&|m| format!("2001-{m:02},{m}.5,2")), vec!["Nome", "Juneau"]),
        (",1001,1387", months(&|m| format!("2001-{m:02},1,2")), vec!["1001", "1387"]),
        ("date,t,code", months(&|m| format!("2001-{m:02},1,{}", m % 2)), vec!["table"]),
        (
            "id,uf,date,t",
            months(&|m| format!("a,PR,2001-{m:02},1\nb,SP,2001-{m:02},2")),
            vec!["a", "b"],
        ),
    ];
    for (header, rows, expected) in cases {
        assert_eq!(
            ids(&text(&Reader::new(), &format!("{header}\n{rows}")).unwrap()),
            expected,
            "{header}"
        );
    }
    let headless = format!("0016A,2001,1,5\n{}", months(&|m| format!("1387,2001,{m},6")));
    assert_eq!(
        ids(&text(&Reader::new().names(&["id", "year", "month", "t"]), &headless).unwrap()),
        ["0016A", "1387"]
    );

    let marked = format!(
        "date,a,b,c\n{}",
        months(&|m| format!("2001-{m:02},1,2,{}", if m > 1 { "s/d" } else { "3" }))
    );
    assert_refused(text(&Reader::new(), &marked), &["s/d", "--missing"]);
    assert_eq!(text(&Reader::new().missing(&["s/d"]), &marked).unwrap().count(), 3);

    let water = format!("water_year,month,t\n{}", months(&|m| format!("2001,{m},1")));
    assert_refused(text(&Reader::new(), &water), &["two calendar years"]);
    let open =
        format!("date,t,remark\n2000-12,1,\"wet\n{}", months(&|m| format!("2001-{m:02},1,")));
    assert_refused(text(&Reader::new(), &open), &["line 2", "does not close"]);
}

#[test]
fn a_station_with_few_days_is_still_daily() {
    let year = |year: i32, every: usize| {
        let kept = days(year..=year).into_iter().enumerate();
        let rows = lines(kept, |(i, (y, m, d))| {
            let sparse =
                if i % every == 3 % every { format!("\nb,{y}-{m}-{d},1") } else { String::new() };
            format!("a,{y}-{m}-{d},1{sparse}")
        });
        format!("id,date,p\n{rows}")
    };
    for every in [5, 33] {
        let data = read(
            &Reader::new().sums(&["p"]),
            &[("1.csv", year(2001, every)), ("2.csv", year(2002, 1))],
        )
        .unwrap();
        assert_eq!([values(&data)[24], values(&data)[36]], [-1.0, 31.0]);
    }
}

#[test]
fn what_agencies_write_around_their_numbers_is_heeded() {
    let plainly = |table: &str| text(&Reader::new(), table);
    let south = plainly("id,Lat (S),Lon (°W),year,t\na,33.5,70.5,2001,1\n").unwrap();
    assert_eq!(south.place(0), [-70.5, -33.5]);

    let months = "JAN,FEB,MAR,APR,MAY,JUN,JUL,AUG,SEP,OCT,NOV,DEC";
    let rows = |start: &str, end: &str| {
        lines(2001..2004, |year| format!("{start}{year}{}{end}", ",2".repeat(12)))
    };
    let described =
        format!("PREC  Precipitation (mm/day)\nPARAMETER,YEAR,{months}\n{}", rows("PREC,", ""));
    assert_eq!(
        values(&text(&Reader::new().sums(&["PREC"]), &described).unwrap())[..2],
        [62.0, 56.0]
    );
    let with_mean = plainly(&format!(",{months},YEAR\n{}", rows("", ",2.25"))).unwrap();
    assert_eq!(with_mean.axis().to_string(), "2001-01 to 2003-12");
    assert_refused(
        plainly(&format!("year,{}\n{}", months.replace("DEC", "DCE"), rows("", ""))),
        &["only 11"],
    );

    let dekads = lines(0..6, |i| format!("2001,{},{},1", i / 3 + 1, i % 3 + 1));
    assert_eq!(
        values(
            &text(&Reader::new().sums(&["p"]), &format!("year,month,dekad,p\n{dekads}")).unwrap()
        ),
        [3.0; 2]
    );
    let hours = lines(0..28 * 2, |i| format!("2001/02/{};{:02}00 UTC;1", i / 2 + 1, i % 2 * 12));
    assert_eq!(
        values(&text(&Reader::new().sums(&["p"]), &format!("Data;Hora UTC;p\n{hours}")).unwrap()),
        [56.0]
    );
    let from_october = lines(9..33, |i| format!("{},{},1", 2001 + (i + 3) / 12, i % 12 + 1));
    assert_refused(plainly(&format!("year,month,t\n{from_october}")), &["two calendar years"]);

    let days = lines(1..=31, |day| format!("{day},1,2,{}", if day == 1 { "5" } else { "3" }));
    let years_across = format!("doy,2001,2002,2003\n{days}");
    assert_eq!(
        values(&text(&Reader::new().name("p").sums(&["p"]), &years_across).unwrap()),
        [31.0, 62.0, 95.0]
    );
    assert_refused(
        text(&Reader::new().step(Step::Year), &years_across),
        &["no year has all its months"],
    );
}

#[test]
fn what_only_a_title_or_the_order_of_rows_could_tell_is_refused() {
    let block = |id: &str, year: i32| format!("Station: {id}\nyear,t\n{year},1\n{},2\n", year + 1);
    assert_refused(
        text(&Reader::new(), &(block("a", 2001) + &block("b", 2003))),
        &["line 5", "another block"],
    );

    let from = |first: i32| lines(0..12, |i| format!("{},1,2,3", (first + i - 1) % 12 + 1));
    let table =
        |first: i32| text(&Reader::new(), &format!("month,2001,2002,2003\n{}", from(first)));
    assert_eq!(table(1).unwrap().axis().len(), 36);
    assert_refused(table(10), &["into the next year"]);
}

#[test]
fn months_across_may_be_roman() {
    let table = "year,I,II,III,IV,V,VI,VII,VIII,IX,X,XI,XII\n2001,1,2,3,4,5,6,7,8,9,10,11,12\n";
    assert!(values(&text(&Reader::new(), table).unwrap()).into_iter().eq((1..=12).map(f64::from)));
}
