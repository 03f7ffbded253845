//! Names as people spell them.

use unicode_normalization::UnicodeNormalization;

/// A name reduced for comparing: lower case, without accents, punctuation or a unit in brackets.
pub(crate) fn key(name: &str) -> String {
    let letters = split_unit(name).0.nfd().flat_map(char::to_lowercase);
    letters.filter(|&letter| letter.is_alphanumeric() || letter == '%').collect()
}

/// An id reduced for comparing. Its accents count, but not its case or its Unicode form.
pub(crate) fn folded(id: &str) -> String {
    id.nfc().flat_map(char::to_lowercase).collect()
}

/// `Tmax (°C)` as `Tmax` and `°C`.
pub(crate) fn split_unit(name: &str) -> (&str, &str) {
    let bracketed = name.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '[']));
    bracketed
        .filter(|(name, _)| !name.is_empty())
        .map_or((name, ""), |(name, unit)| (name.trim(), unit.trim()))
}

/// Whether a word is in a list that blanks divide.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// In English, Spanish, French, German, Italian, Portuguese, Dutch and the Nordic languages.
const MONTHS: [&str; 12] = [
    "january enero janvier januar gennaio janeiro januari",
    "february febrero fevrier februar febbraio fevereiro februari",
    "march marzo mars marz mrz marco maart mrt",
    "april abril avril aprile",
    "may mayo mai maggio maio mei maj",
    "june junio juin juni giugno junho",
    "july julio juillet juli luglio julho",
    "august agosto aout augustus",
    "september septiembre septembre settembre setembro",
    "october octubre octobre oktober ottobre outubro",
    "november noviembre novembre novembro",
    "december diciembre decembre dezember dicembre dezembro desember",
];

/// The month, from 1, that a name or its first three or more letters stand for.
pub(crate) fn month_named(name: &str) -> Option<u8> {
    let key = Some(key(name)).filter(|key| key.len() >= 3)?;
    let mut months =
        (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|full| full.starts_with(&key)));
    months.next().filter(|_| months.next().is_none()).map(|(month, _)| month)
}
