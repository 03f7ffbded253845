use crate::Desk;

#[test]
fn bad_input_gets_one_clear_error_and_no_output() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    desk.run("sed '3s/,[^,]*$/,inf/' stations.csv > infinite.csv; head -c 500000 data/iberia_tmax_grid.nc > cut.nc");
    desk.run(r"printf 'x,y\n1,2\n\n0,0\n3,1\n' > rows.csv; printf 'CDF\001\0\0\0\0\0\0\0\012\177\377\377\377' > huge.nc");
    for (arguments, phrase) in [
        ("zones absent.nc --out out", "absent.nc: No such file"),
        (
            "zones data/iberia_tmax_grid.nc --var rain --out out",
            "no variable rain; choose from tmax",
        ),
        (
            "zones infinite.csv --out out",
            "infinite.csv, line 3, column 2009-12: the value inf is infinite",
        ),
        ("zones stations.csv --to 2001-12 --out out", "too short: 2000-01 to 2001-12 has 24 steps"),
        (
            "zones stations.csv --k 4 --out out",
            "k is 4, but must be from 1 to the number of usable series, 3",
        ),
        ("zones stations.csv --weights rain=1 --out out", "not rain"),
        ("zones cut.nc --out out", "cut.nc: cannot be read as NetCDF"),
        ("features huge.nc", "huge.nc: cannot be read as NetCDF"),
        (
            "cluster rows.csv --k 2 --metric cosine --method kmeans --scale none",
            "rows.csv, line 4: this row is all zeros",
        ),
        (
            "cluster rows.csv --k 2 --metric cosine --method ward",
            "ward cannot use the cosine distance",
        ),
        ("cluster rows.csv --k 2 --method average --max-points 2", "--max-points"),
        ("ssa stations.csv --out out", "choose one with --id"),
        (
            "ssa stations.csv --id a --window 120 --out out",
            "a window of 120 does not fit 120 values",
        ),
    ] {
        let output = desk.output(&format!(
            "ulimit -v 4000000 || true; isoclime {arguments} --quiet --threads 2"
        ));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            message.starts_with("error: ")
                && message.contains(phrase)
                && message.lines().count() == 1,
            "{arguments}: {message}"
        );
        assert!(
            output.status.code() == Some(1)
                && output.stdout.is_empty()
                && !desk.path("out").exists(),
            "{arguments}"
        );
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    let output = desk.output("cp stations.csv zones.csv; isoclime zones zones.csv --k 2 --out .");
    assert!(String::from_utf8_lossy(&output.stderr).contains("this is an input"));
    assert!(
        desk.read("zones.csv") == desk.read("stations.csv") && !desk.path("report.html").exists()
    );
}

const WRITERS: [(&str, &[&str]); 3] = [
    (
        "zones data/iberia_tmax_grid.nc --k 2",
        &["zones.nc", "map.svg", "summary.json", "report.html"],
    ),
    ("ssa stations.csv --id a --forecast 2", &["forecast.csv", "components.svg", "report.html"]),
    ("compare stations.csv --k 2 --methods ward", &["comparison.csv", "ward-euclidean-k.svg"]),
];

#[test]
fn a_users_own_file_stops_the_run_before_the_work() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    for (command, names) in WRITERS {
        for name in names {
            desk.run(&format!("rm -rf out; mkdir out; echo mine > out/{name}"));
            let output = desk.output(&format!("isoclime {command} --out out"));
            // The work would have printed its notes first.
            let message = String::from_utf8_lossy(&output.stderr);
            assert!(message.starts_with(&format!("error: out/{name}: ")), "{message}");
            assert_eq!(desk.run("ls -A out; cat out/*"), format!("{name}\nmine\n"));
        }
    }
}

#[test]
fn a_result_that_the_user_changed_is_neither_replaced_nor_removed() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    let ssa = "isoclime ssa stations.csv --id a --out out";
    desk.run(&format!(
        "{ssa} --forecast 2; tr 0 1 < out/forecast.csv > edited; cp edited out/forecast.csv"
    ));
    assert!(!desk.output(&format!("{ssa} --forecast 2")).status.success());
    desk.run(ssa);
    assert!(
        desk.read("out/forecast.csv") == desk.read("edited")
            && !desk.path("out/forecast.svg").exists()
    );
}

#[test]
fn a_file_that_the_run_does_not_make_is_left_alone() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    desk.run("mkdir out; echo mine | tee out/zones.nc > out/forecast.csv");
    desk.run(
        "isoclime zones stations.csv --k 2 --out out; isoclime ssa stations.csv --id a --out out",
    );
    assert_eq!(desk.run("cat out/zones.nc out/forecast.csv"), "mine\nmine\n");
    assert!(desk.path("out/zones.csv").exists());
}

/// A limit on the size of files fails a write in the middle, as a full disk does.
#[test]
fn a_write_that_fails_leaves_the_earlier_results_and_nothing_else() {
    let desk = Desk::new();
    desk.write_stations(&["a", "b", "c"]);
    let before = desk.run(
        "isoclime zones stations.csv --k 2 --out out > table; cksum $(find out -type f | sort)",
    );
    assert!(
        !desk
            .output("trap '' XFSZ; ulimit -f 20; isoclime zones stations.csv --k 3 --out out")
            .status
            .success()
    );
    assert_eq!(desk.run("cksum $(find out -type f | sort)"), before);
}

#[test]
fn an_interrupted_write_leaves_nothing() {
    let desk = Desk::new();
    let mut folder = isoclime_io::OutputFolder::new(desk.path("out"));
    folder.add("zones.csv", "id\n");
    assert!(folder.write(&["input"], || true).is_err() && !desk.path("out").exists());
}
