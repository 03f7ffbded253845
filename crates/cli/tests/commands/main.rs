//! The command line, run through a shell as a user would.
#![cfg(unix)]

mod failures;
mod manual;
mod results;
mod through_time;
mod trends;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder that holds `data/`, with `isoclime` on the path.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(repository().join("data"), desk.path("data")).unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn output(&self, script: &str) -> Output {
        let binaries = Path::new(env!("CARGO_BIN_EXE_isoclime")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        Command::new("sh")
            .args(["-ec", script])
            .current_dir(self.0.path())
            .env("PATH", path)
            .output()
            .unwrap()
    }

    #[track_caller]
    fn run(&self, script: &str) -> String {
        let output = self.output(script);
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Writes `stations.csv`: ten years at places whose level rises with their row.
    fn write_stations(&self, ids: &[&str]) {
        let mut csv = isoclime_io::CsvWriter::new();
        csv.texts(["name", "lon", "lat"])
            .texts((0..120).map(|t| format!("{}-{:02}", 2000 + t / 12, t % 12 + 1)))
            .end_row();
        let mut text = String::from_utf8(csv.finish()).unwrap();
        for (id, row) in ids.iter().zip(0..) {
            let value = |t: i32| {
                format!(
                    ",{:.2}",
                    f64::from(3 * row)
                        + 5.0 * (f64::from(t) * std::f64::consts::FRAC_PI_6).sin()
                        + f64::from((t + 200 * row).pow(2)).sin()
                )
            };
            text += &format!(
                "\"{}\",{row},4{row}{}\n",
                id.replace('"', "\"\""),
                (0..120).map(value).collect::<String>()
            );
        }
        std::fs::write(self.path("stations.csv"), text).unwrap();
    }
}
