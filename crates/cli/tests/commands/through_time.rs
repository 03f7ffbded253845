//! `apply` and `shifts`.

use crate::Desk;

pub(crate) const GRID: &str = "data/iberia_tmax_grid.nc";

/// The cells of some columns of a CSV text without quotes, row by row.
pub(crate) fn columns(text: &str, names: &[&str]) -> Vec<Vec<String>> {
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let position = |name: &&str| header.iter().position(|own| own == name).unwrap();
    let positions: Vec<usize> = names.iter().map(position).collect();
    rows.map(|row| positions.iter().map(|&i| row[i].to_owned()).collect()).collect()
}

pub(crate) fn stderr_of_failure(desk: &Desk, script: &str) -> String {
    let output = desk.output(script);
    assert!(!output.status.success() && output.stdout.is_empty(), "{script}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn apply_gives_the_fitted_cells_their_zones_back_and_states_its_period() {
    let desk = Desk::new();
    for options in ["--k 4 --contiguous --from 1980", "--k 3 --months 12..2 --box -6,0,37,42"] {
        desk.run(&format!("isoclime zones {GRID} {options} --out zones"));
        let output = desk.output(&format!("isoclime apply zones/model.json {GRID} --out applied"));
        let table = String::from_utf8(output.stdout).unwrap();
        assert!(
            table.starts_with("id,lon,lat,zone,nearest,distance\n")
                && table == desk.read("applied/applied.csv")
        );
        assert!(String::from_utf8(output.stderr).unwrap().contains("as the zones were"));
        let applied = columns(&table, &["id", "zone"]);
        assert!(
            columns(&desk.read("zones/zones.csv"), &["id", "zone"])
                .iter()
                .all(|row| applied.contains(row))
        );
    }
}

#[test]
fn apply_converts_a_table_in_fahrenheit_and_refuses_what_does_not_fit() {
    let desk = Desk::new();
    let apply = "isoclime apply zones/model.json";
    desk.run(&format!(
        "isoclime zones {GRID} --k 3 --from 1990 --out zones
         isoclime inspect {GRID} --values --from 1990 --box -4,-3,36,44 |
           awk -F, 'NR == 1 {{ print \"id,date,tasmax\" }} NR > 1 {{ printf \"%s,%s,%.6f\\n\", $1, $6, $7 * 1.8 + 32 }}' > f.csv"
    ));
    let expected =
        columns(&desk.run(&format!("{apply} {GRID} --box -4,-3,36,44")), &["id", "zone"]);
    assert_eq!(
        columns(&desk.run(&format!("{apply} f.csv --unit tasmax=degF")), &["id", "zone"]),
        expected
    );
    for (options, phrase) in [
        ("", "state its unit for the new series (--unit"),
        ("--unit tasmax=furlongs", "tasmax is in furlongs, which cannot be converted"),
        ("--unit tasmax=degF --step year", "12 steps a year, and these have 1"),
        ("--name tmin --unit tmin=degF", "fitted to tmax, and these series measure tmin"),
    ] {
        let message = stderr_of_failure(&desk, &format!("{apply} f.csv {options}"));
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn the_tables_of_shifts_agree_with_each_other_and_with_apply() {
    let desk = Desk::new();
    let shifts =
        format!("isoclime shifts {GRID} --base 1951..1980 --periods 1971..2000,1990..2009 --k 4");
    desk.run(&format!(
        "{shifts} --window 30 --out a --threads 1; {shifts} --window 30 --out b --threads 3"
    ));
    desk.run(
        "for file in a/*.csv a/*.svg a/shifts.nc a/shifts.geojson; do cmp $file b/${file#a/}; done",
    );
    let [moves, transitions, areas] =
        ["shifts", "transitions", "areas"].map(|name| desk.read(&format!("a/{name}.csv")));
    assert!(moves.starts_with("id,lon,lat,period,base_zone,zone,nearest,distance,beyond_noise\n"));
    assert!(transitions.starts_with("period,from,to,series,share\n1971..2000,1,1,"));
    assert!(areas.starts_with("period,zone,series,share\n1951..1980,1,"));

    let rows = columns(&moves, &["period", "base_zone", "zone"]);
    for row in columns(&transitions, &["period", "from", "to", "series"]) {
        assert_eq!(rows.iter().filter(|own| **own == row[..3]).count().to_string(), row[3]);
    }
    let areas = columns(&areas, &["period", "zone", "series"]);
    for row in areas.iter().filter(|row| ["1971..2000", "1990..2009"].contains(&&*row[0])) {
        assert_eq!(
            rows.iter().filter(|own| (&own[0], &own[2]) == (&row[0], &row[1])).count().to_string(),
            row[2]
        );
    }
    // Thirty windows, of which two are the base and a period, and the other period.
    assert_eq!(areas.iter().filter(|row| row[1] == "1").count(), 31);

    let applied = desk.run(&format!("isoclime apply a/model.json {GRID} --from 1990"));
    let names = ["id", "zone", "nearest", "distance"];
    assert_eq!(columns(&applied, &names), columns(&moves, &names)[1776..]);
}

#[test]
fn runs_carry_stations_forward_and_an_error_names_its_run() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "<c>", "d"]);
    let shifts =
        "isoclime shifts stations.csv --base 2000..2004 --periods 2005..2009 --k 2 --title '<b>'";
    // In `hot.csv` every station is 50 degrees warmer from 2005.
    desk.run("awk -F, -v OFS=, 'NR > 1 { for (i = 64; i <= NF; i++) $i += 50 } 1' stations.csv > hot.csv");
    desk.run(&format!("{shifts} --run hot.csv --run stations.csv --run hot.csv --out out"));
    assert_eq!(
        columns(&desk.read("out/shifts.csv"), &["zone", "agreement"]),
        [["", "0.6666666666666666"]; 4]
    );
    let page = desk.read("out/report.html");
    assert!(page.contains("3 model runs") && !page.contains("<b>") && !page.contains("<c>"));

    let message = stderr_of_failure(&desk, &format!("{shifts} --run stations.csv --run {GRID}"));
    assert!(message.contains(&format!("error: {GRID}: tmax cannot be taken")), "{message}");

    let with_unit = format!("{shifts} --unit value=K --run hot.csv");
    desk.run(&format!("{with_unit} --run-unit value=degF"));
    let message = stderr_of_failure(&desk, &format!("{with_unit} --run-unit value=mm"));
    assert!(message.contains("(--run-unit VAR=UNIT)"), "{message}");
}

#[test]
#[ignore = "needs the sample files"]
fn under_a_strong_scenario_cold_zones_shrink_and_the_tropics_lose_their_analogues() {
    let desk = Desk::new();
    desk.run("isoclime shifts $ISOCLIME_SAMPLES/climates/ipsl_ssp585_tas.nc --base 2015..2044 --periods 2071..2100 --out out");
    let shares = columns(&desk.read("out/areas.csv"), &["zone", "share"]);
    for zone in ["1", "2"] {
        let own: Vec<f64> =
            shares.iter().filter(|row| row[0] == zone).map(|row| row[1].parse().unwrap()).collect();
        assert!(own[1] < 0.9 * own[0]);
    }
    let moves = columns(&desk.read("out/shifts.csv"), &["zone", "lat"]);
    let novel: Vec<f64> =
        moves.iter().filter(|row| row[0].is_empty()).map(|row| row[1].parse().unwrap()).collect();
    assert!(
        novel.len() > 40
            && 10 * novel.iter().filter(|lat| lat.abs() < 23.5).count() > 9 * novel.len()
    );
}
