use serde_json::Value;

use crate::Desk;

const GRID: &str = "data/iberia_tmax_grid.nc";

#[test]
fn zones_writes_its_files_whatever_the_thread_count() {
    let desk = Desk::new();
    let table =
        desk.run(&format!("isoclime zones {GRID} --recipe paper --k 3 --out a --threads 1"));
    assert_eq!(
        table,
        desk.run(&format!("isoclime zones {GRID} --recipe paper --k 3 --out b --threads 3"))
    );
    desk.run("for file in zones.csv prototypes.csv zones.nc map.svg; do cmp a/$file b/$file; done");

    let summary: Value = serde_json::from_str(&desk.read("a/summary.json")).unwrap();
    let sizes: Vec<&Value> =
        summary["zones"].as_array().unwrap().iter().map(|zone| &zone["size"]).collect();
    assert_eq!(sizes, [825, 736, 215]);
    assert!(
        table.contains(&format!(
            "{:+.3}",
            summary["zones"][0]["trend_per_decade"].as_f64().unwrap()
        ))
    );
    assert!(
        summary["hopkins"].is_f64()
            && summary["half_record_agreement"].is_f64()
            && summary["feature_weights"]["beta"] == 1.0
    );
    let rows = desk.read("a/zones.csv");
    assert!(
        rows.starts_with("id,lon,lat,mu,beta,c1,c2,phi1,phi2,phi3,phi_w,zone,")
            && rows.lines().count() == 1777
    );
    assert_eq!(desk.read("a/prototypes.csv").lines().count(), 1 + 3 * 948);
}

#[test]
fn features_cluster_and_score_repeat_the_reference_chain() {
    let desk = Desk::new();
    desk.run(&format!("isoclime features {GRID} --recipe paper > features.csv; isoclime cluster features.csv --k 3 > clusters.csv"));
    let scores: Value =
        serde_json::from_str(&desk.run("isoclime score clusters.csv --labels cluster --json"))
            .unwrap();
    for (index, expected) in [
        ("silhouette", 0.340_835_25),
        ("dunn", 0.021_802_83),
        ("connectivity", 135.636_11),
        ("calinski_harabasz", 859.551_8),
        ("davies_bouldin", 1.153_595_6),
    ] {
        assert!((scores[index].as_f64().unwrap() / expected - 1.0).abs() < 1e-6, "{index}");
    }
}

#[test]
fn score_on_the_table_of_zones_gives_the_reports_silhouette() {
    let desk = Desk::new();
    desk.run(&format!("isoclime zones {GRID} --k 4 --from 1990 --out a"));
    let silhouette =
        |json: &str| serde_json::from_str::<Value>(json).unwrap()["silhouette"].as_f64();
    let scored = silhouette(&desk.run("isoclime score a/zones.csv --labels zone --json")).unwrap();
    assert!((scored - silhouette(&desk.read("a/summary.json")).unwrap()).abs() < 1e-12);
}

#[test]
fn labels_are_no_measurements_and_an_outlier_gets_no_vote() {
    let desk = Desk::new();
    desk.run(r"printf 'x,label,class\n0,1,1\n0.1,900,2\n5,1,3\n5.1,900,4\n99,1,5\n' > rows.csv");
    let clustered = desk.run("isoclime cluster rows.csv --k 3 | cut -d, -f4");
    assert_eq!(clustered, "cluster\n1\n1\n2\n2\n3\n");
    let compared = desk.run("isoclime compare rows.csv --methods single --k 2..5 --references 0");
    let votes = compared.lines().rfind(|line| line.contains("single")).unwrap();
    assert!(compared.contains("4/1") && votes.split_whitespace().skip(2).all(|vote| vote == "-"));
}

#[test]
fn rain_shows_as_totals_a_year_and_a_short_station_is_placed() {
    let desk = Desk::new();
    let mut table = "station,date,Precipitation (mm)\n".to_owned();
    for (station, level, months) in
        [("a", 10, 120), ("b", 10, 120), ("c", 90, 120), ("d", 90, 120), ("e", 90, 48)]
    {
        for t in 0..months {
            table +=
                &format!("{station},{}-{:02},{}\n", 2001 + t / 12, 1 + t % 12, level + t % 2 * 2);
        }
    }
    desk.run(&format!("printf '{table}' > rain.csv"));
    let shown = desk.run("isoclime zones rain.csv --k 2 --from 2001 --out a");
    assert!(shown.contains("mm a year") && shown.contains("132.0") && shown.contains("1092"));
    let rows = desk.read("a/zones.csv");
    let cells = |row: &str| row.split(',').map(String::from).collect::<Vec<_>>();
    let header = cells(rows.lines().next().unwrap());
    let last = cells(rows.lines().last().unwrap());
    let cell = |name: &str| &last[header.iter().position(|own| own == name).unwrap()];
    assert_eq!(["id", "zone", "placed", "mu"].map(cell), ["e", "2", "yes", ""]);
    assert_eq!(last.len(), header.len());
}

#[test]
fn cluster_keeps_every_row_and_compare_traces_groups() {
    let desk = Desk::new();
    desk.run(r"printf 'site;x;y\n=a;1,5;2\n=a;NA;2\nb;9;8\n=a;1;2,5\nb;9,5;8\nb;1;1\n' > rows.csv");
    let expected = "site,x,y,cluster\n'=a,\"1,5\",2,1\n'=a,NA,2,\nb,9,8,2\n'=a,1,\"2,5\",1\nb,\"9,5\",8,2\nb,1,1,1\n";
    assert_eq!(
        desk.run("isoclime cluster rows.csv --k 2 --method kmedoids --metric chebyshev"),
        expected
    );
    desk.run("isoclime compare rows.csv --methods kmeans,ward --metrics cityblock --k 2 --by site --out study");
    assert!(
        desk.read("study/allocation.csv").contains("kmeans,cityblock,2,b,2,2,66.66666666666667\n")
    );
    assert!(desk.read("study/report.html").contains("ward with cityblock was skipped"));
}

#[test]
fn ssa_continues_a_plain_column_of_numbers() {
    let desk = Desk::new();
    desk.run(
        "seq 1 40 > line.txt; isoclime ssa line.txt --window 10 --rank 2 --forecast 1 --out line",
    );
    let forecast: f64 = desk
        .read("line/forecast.csv")
        .lines()
        .nth(1)
        .unwrap()
        .split(',')
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert!((forecast - 41.0).abs() < 1e-9);
    assert!(
        desk.read("line/eigentriples.csv").starts_with("eigentriple,sigma,")
            && desk.read("line/components.csv").lines().count() == 41
    );
}

#[test]
fn a_name_stays_text_in_every_page_figure_and_table() {
    let (desk, name) = (Desk::new(), "=<script>\"A\" & 'B'</script>");
    desk.write_stations(&[name, "b", "c", "d"]);
    desk.run("isoclime zones stations.csv --k 4 --stability --replicates 2 --out out/zones");
    desk.run("isoclime compare stations.csv --k 2..3 --methods ward --by name --out out/compare");
    std::fs::write(desk.path("name"), name).unwrap();
    desk.run(r#"isoclime ssa stations.csv --id "$(cat name)" --forecast 3 --out out/ssa"#);
    assert_eq!(desk.run("grep -rl --include=*.svg --include=*.html '<script' out || true"), "");
    for page in [
        "zones/map.svg",
        "zones/report.html",
        "compare/ward-euclidean-allocation.svg",
        "ssa/periodogram.svg",
        "ssa/report.html",
    ] {
        assert!(
            desk.read(&format!("out/{page}")).contains("=&lt;script&gt;&quot;A&quot; &amp; "),
            "{page}"
        );
    }
    assert!(desk.read("out/zones/zones.csv").contains("\n\"'=<script>"));
}

#[test]
fn a_folder_that_is_used_again_holds_one_run() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    desk.run(&format!(
        "isoclime zones {GRID} --k 2 --stability --replicates 1 --out out; touch out/mine.svg"
    ));
    desk.run("isoclime zones stations.csv --k 2 --out out");
    assert_eq!(
        ["zones.nc", "confidence.svg", "mine.svg"].map(|name| desk.path("out").join(name).exists()),
        [false, false, true]
    );
}

#[test]
fn inspect_says_what_a_file_is_and_prints_what_it_read() {
    let desk = Desk::new();
    std::fs::write(desk.path("vigo.txt"), "2001 1 40 6.5\n2001 2 35 -999\n2001 3 20 9\n").unwrap();
    let inspect = "isoclime inspect vigo.txt --names year,month,rain,t --var t --unit t=degC";
    assert!(desk.run(inspect).contains("unused     rain"));
    assert_eq!(
        desk.run(&format!("{inspect} --values")),
        "id,lon,lat,variable,unit,date,value\nvigo,,,t,degC,2001-01,6.5\nvigo,,,t,degC,2001-03,9\n"
    );
}
