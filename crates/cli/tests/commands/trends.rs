//! `trends`, and `zones --basis anomalies`.

use crate::Desk;
use crate::through_time::{GRID, columns, stderr_of_failure};

#[test]
fn trends_writes_a_row_for_each_cell_with_a_map_and_a_grid() {
    let desk = Desk::new();
    let table =
        desk.run(&format!("isoclime trends {GRID} --months 12..2 --from 1961 --out trends"));
    let header = "id,lon,lat,variable,years,ols,ols_low,ols_high,sen,sen_low,sen_high,mk_z,p,significant,break_year";
    assert!(table.starts_with(header) && table == desk.read("trends/trends.csv"));
    let rows = columns(&table, &["years", "first_year", "break_year"]);
    assert!(rows.len() == 1776 && rows.iter().all(|row| row == &["49", "1961", ""]));
    let significant =
        columns(&table, &["significant"]).iter().filter(|row| row[0] == "true").count();
    assert!(
        desk.read("trends/trend-1.svg").contains(&format!("significant ({significant} of 1776)"))
    );
    assert!(desk.path("trends/trends.nc").exists());
}

#[test]
fn a_break_shows_in_the_trends_and_in_the_report_of_the_zones() {
    let desk = Desk::new();
    desk.run(&format!(
        "isoclime inspect {GRID} --values --box -4.2,-3,39.5,40.6 | awk -F, 'NR == 1 {{ print \"id,lon,lat,date,tmax\" }}
           NR == 2 {{ first = $1 }} NR > 1 {{ moved = $1 == first
           print (moved ? \"<moved>\" : $1) \",\" $2 \",\" $3 \",\" $6 \",\" $7 + (moved && $6 >= \"1975\") }}' > stations.csv
         isoclime zones stations.csv --k 2 --out zones"
    ));
    let table = desk.run("isoclime trends stations.csv --out trends");
    let moved = &columns(&table, &["id", "break_year", "break_size"])[0];
    assert_eq!(moved[..2], ["<moved>", "1975"]);
    assert!((moved[2].parse::<f64>().unwrap() - 1.0).abs() < 0.2);
    for page in ["zones/report.html", "trends/report.html"].map(|name| desk.read(name)) {
        let section = page.split_once(">Breaks<").unwrap().1;
        assert!(section.contains("moved") && section.contains("1975") && !page.contains("<moved>"));
    }
}

#[test]
fn zones_of_anomalies_give_their_correlations_and_a_model_for_the_same_years() {
    let desk = Desk::new();
    let text =
        desk.run(&format!("isoclime zones {GRID} --basis anomalies --k 4 --from 1980 --out zones"));
    assert!(text.contains("of tmax anomalies") && text.contains("within  with 1"));
    assert!(desk.read("zones/summary.json").contains("correlation_between"));
    let applied = desk.run(&format!("isoclime apply zones/model.json {GRID}"));
    assert_eq!(
        columns(&applied, &["id", "zone"]),
        columns(&desk.read("zones/zones.csv"), &["id", "zone"])
    );

    for (command, phrase) in [
        (format!("apply zones/model.json {GRID} --to 2000"), "can only be correlated"),
        (format!("zones {GRID} --basis anomalies --recipe paper"), "mean nothing with --basis"),
        (format!("trends {GRID} --fdr 5"), "must be from 0 to 1"),
    ] {
        let message = stderr_of_failure(&desk, &format!("isoclime {command}"));
        assert!(message.contains(phrase), "{message}");
    }
}
