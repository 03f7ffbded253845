//! Names as people spell them.

/// A name reduced for comparing: lower case, without accents, punctuation or a unit in brackets.
pub(crate) fn key(name: &str) -> String {
    let plain = |c: char| match c {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        other => other,
    };
    split_unit(name)
        .0
        .chars()
        .flat_map(char::to_lowercase)
        .map(plain)
        .filter(|&c| c.is_alphanumeric() || c == '%')
        .collect()
}

/// `Tmax (°C)` as `Tmax` and `°C`.
pub(crate) fn split_unit(name: &str) -> (&str, &str) {
    let bracketed = name.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '[']));
    bracketed
        .filter(|(name, _)| !name.is_empty())
        .map_or((name, ""), |(name, unit)| (name.trim(), unit.trim()))
}
