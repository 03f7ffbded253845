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
    assert!(String::from_utf8_lossy(&output.stderr).contains("would be overwritten"));
    assert!(
        desk.read("zones.csv") == desk.read("stations.csv") && !desk.path("report.html").exists()
    );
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
