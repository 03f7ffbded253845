//! Tables of several megabytes, which are read in pieces and on several threads.

use isoclime_io::Reader;
use isoclime_tests::{Draws, on_threads};

use crate::{assert_refused, ids, lines, read, text, values};

const STATIONS: usize = 250;
const MONTHS: usize = 480;

fn value(station: usize, month: usize) -> f64 {
    ((station * 31 + month * 17) % 400) as f64 / 10.0
}

/// Each has a name with a comma and a line break, and only the last one that is not ASCII.
fn row(cell: usize) -> String {
    let station = cell / MONTHS;
    let month = cell % MONTHS;
    let id = if station + 1 == STATIONS { "León".into() } else { format!("S{station}") };
    format!("{id},\"a,\nb\",{}-{:02},{}", 1961 + month / 12, month % 12 + 1, value(station, month))
}

fn table(cells: impl IntoIterator<Item = usize>) -> String {
    format!("id,name,date,t\n{}", lines(cells, row))
}

#[test]
fn any_order_of_rows_encoding_and_thread_count_reads_the_same() {
    let cells = STATIONS * MONTHS;
    let by_station = table(0..cells);
    let by_date = table((0..cells).map(|cell| cell % STATIONS * MONTHS + cell / STATIONS));
    let shuffled = table(Draws::new(1).permutation(cells));
    let latin: Vec<u8> = by_station.chars().map(|letter| letter as u8).collect();
    let wide: Vec<u8> =
        format!("\u{feff}{by_station}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [by_station.into_bytes(), by_date.into_bytes(), shuffled.into_bytes(), latin, wide]
    {
        let [one, three] = [1, 3].map(|threads| {
            on_threads(threads, || read(&Reader::new(), &[("large.csv", &bytes)]).unwrap())
        });
        assert!(ids(&one) == ids(&three) && values(&one) == values(&three));
        for (id, found) in ids(&one).iter().zip(values(&one).chunks(MONTHS)) {
            let station = if id == "León" { STATIONS - 1 } else { id[1..].parse().unwrap() };
            assert!(found.iter().copied().eq((0..MONTHS).map(|month| value(station, month))));
        }
        assert_eq!(ids(&one).len(), STATIONS);
    }
}

#[test]
fn what_is_wrong_far_down_is_named_by_its_line() {
    let cells = STATIONS * MONTHS;
    let last = format!("line {}", 2 + 2 * cells);
    let with = |rows: &str| text(&Reader::new(), &(table(0..cells) + rows));
    assert_refused(with("S1,x,2001-01,oops\nS1,x,2001-02,worse\n"), &[&last, "oops"]);
    assert_refused(
        with("S200,x,1961-02,77\n"),
        &[&last, &format!("line {}", 2 + 2 * (200 * MONTHS + 1))],
    );

    let whole = lines(0..200_000, |row| format!("S{};{};1.234", row / 100, 1900 + row % 100));
    assert_refused(
        text(&Reader::new(), &format!("id;year;p\n{whole}X;1900;2,5\n")),
        &["line 2", "--decimal"],
    );
}

#[test]
fn columns_that_are_empty_in_the_head_are_read() {
    let rows = lines(1000..9000, |year| {
        format!("{year},1{}", if year < 8990 { "," } else { ",2" }.repeat(200))
    });
    let names: String = (0..200).map(|station| format!(",S{station}")).collect();
    let data = text(&Reader::new(), &format!("year,early{names}\n{rows}")).unwrap();
    assert_eq!((ids(&data).len(), values(&data).last()), (201, Some(&2.0)));
}
