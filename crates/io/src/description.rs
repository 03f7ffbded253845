//! What a file was found to be.

use std::fmt;

/// How one file was understood before its values were read: for a table its header, its separator
/// and the role of each column; for NetCDF its coordinates, step and cell areas.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "id;year;tmax;remark\n7;2001;18;new\n7;2002;19;\n")?;
/// let data = isoclime_io::Reader::new().read(&[path])?;
/// let found = &data.descriptions()[0];
/// assert_eq!([found.fact("values"), found.fact("unused")], [Some("tmax"), Some("remark")]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Description {
    place: String,
    facts: Vec<(&'static str, String)>,
}

impl Description {
    pub(crate) fn new(place: impl ToString) -> Self {
        Self { place: place.to_string(), facts: Vec::new() }
    }

    /// An empty fact is left out.
    pub(crate) fn add(&mut self, subject: &'static str, fact: impl ToString) {
        let fact = fact.to_string();
        if !fact.is_empty() {
            self.facts.push((subject, fact));
        }
    }

    /// The file, and for NetCDF the variable.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// Each subject, with what was found about it.
    pub fn facts(&self) -> &[(&'static str, String)] {
        &self.facts
    }

    /// What was found about one subject.
    pub fn fact(&self, subject: &str) -> Option<&str> {
        self.facts.iter().find(|(own, _)| *own == subject).map(|(_, fact)| fact.as_str())
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.place)?;
        self.facts.iter().try_for_each(|(subject, fact)| writeln!(f, "  {subject:10} {fact}"))
    }
}
