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
