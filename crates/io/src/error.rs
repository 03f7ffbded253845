use std::path::Path;

/// Why a file could not be read or written. A `place` is a file, with its line and column or its
/// variable where there is one.
///
/// ```
/// let error = isoclime_io::Reader::new().read(&["absent.nc"]).unwrap_err();
/// assert!(matches!(error, isoclime_io::IoError::System { place, .. } if place == "absent.nc"));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum IoError {
    /// The system refused.
    #[error("{place}: {cause}")]
    System { place: String, cause: std::io::Error },
    /// The content is damaged, unsupported, or over a limit.
    #[error("{place}: {problem}")]
    Content { place: String, problem: String },
    /// The content can be read in more than one way, and a setting must say which.
    #[error("{place}: {problem}; {remedy}")]
    Ambiguous { place: String, problem: String, remedy: String },
}

pub(crate) type Result<T> = std::result::Result<T, IoError>;

pub(crate) fn system(path: &Path) -> impl Fn(std::io::Error) -> IoError {
    move |cause| IoError::System { place: path.display().to_string(), cause }
}

pub(crate) fn content(place: impl ToString, problem: impl ToString) -> IoError {
    IoError::Content { place: place.to_string(), problem: problem.to_string() }
}

pub(crate) fn ambiguous(
    place: impl ToString,
    problem: impl ToString,
    remedy: impl ToString,
) -> IoError {
    IoError::Ambiguous {
        place: place.to_string(),
        problem: problem.to_string(),
        remedy: remedy.to_string(),
    }
}

pub(crate) fn several_variables<T: ToString>(
    place: impl ToString,
    names: impl IntoIterator<Item = T>,
) -> IoError {
    ambiguous(
        place,
        format!("there are several variables: {}", listing(names)),
        "choose with --var",
    )
}

pub(crate) fn no_such_variable<T: ToString>(
    place: impl ToString,
    asked: &str,
    names: impl IntoIterator<Item = T>,
) -> IoError {
    content(
        place,
        format!("there is no variable {asked}; choose from {} with --var", listing(names)),
    )
}

/// The first few items, for a message.
pub(crate) fn listing<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 40;
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A cell in quotes, cut short, for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(60).collect::<String>())
}
