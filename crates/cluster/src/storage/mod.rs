//! What each type is stored as, and what must hold of it. Public only for the sibling crates.

mod centers;
mod fitted;
mod floats;
mod linkage;
mod metrics;
mod mixture;
mod names;
mod points;
mod som;

pub use floats::{AnyFloat, any_float, any_floats};

/// The outcome of a check, with what is wrong.
pub type Checked<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Far above any use, and low enough that a damaged count cannot run for ever.
const MOST_REPEATS: usize = 1_000_000;

/// States a rule of a stored value.
///
/// # Errors
/// With the rule, if it does not hold.
pub fn require(holds: bool, rule: &str) -> Checked {
    if holds { Ok(()) } else { Err(rule.into()) }
}

/// Checks a setting that says how often to repeat some work.
///
/// # Errors
/// If it is 0 or above a million.
pub fn require_repeats(name: &str, count: usize) -> Checked {
    let rule = format!("{name} is {count}, but must be from 1 to {MOST_REPEATS}");
    require((1..=MOST_REPEATS).contains(&count), &rule)
}

/// Whether none is NaN or infinite.
pub fn are_finite(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite())
}

/// Whether all are finite and at least 0.
pub fn are_magnitudes(values: &[f64]) -> bool {
    values.iter().all(|value| (0.0..=f64::MAX).contains(value))
}

/// Implements `Serialize` and `Deserialize` for a struct, from the list of its stored fields.
///
/// - `Type { field: Type, .. }` stores the struct's own fields.
/// - `Type as value { field: Type = expression, .. } read { expression }` stores other fields too,
///   and builds `Self` from them. Both kinds of expression may use `?`.
/// - `check function`, after either, takes `&Self` and returns [`Checked`]. It also runs before
///   storing, so that nothing is written that could not be read.
#[doc(hidden)]
#[macro_export]
macro_rules! stored {
    (@part $value:ident $field:ident) => { $value.$field };
    (@part $value:ident $field:ident $part:expr) => { $part };
    (
        $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? }
        $(check $check:path)?
    ) => {
        $crate::stored! {
            $name as value { $($(#[$attribute])* $field: $type),* }
            read { Self { $($field),* } }
            $(check $check)?
        }
    };
    (
        $name:ident $(<$parameter:tt>)? as $value:ident {
            $($(#[$attribute:meta])* $field:ident: $type:ty $(= $part:expr)?),* $(,)?
        }
        read $read:block
        $(check $check:path)?
    ) => {
        impl ::serde::Serialize for $name $(<$parameter>)? {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                // It shadows the real type, so that formats and messages show that name.
                #[derive(::serde::Serialize)]
                struct $name<'a> {
                    $($(#[$attribute])* $field: &'a $type),*
                }

                let write = |$value: &Self| -> $crate::storage::Checked<_> {
                    $($check($value)?;)?
                    let fields = $name {
                        $($field: &$crate::stored!(@part $value $field $($part)?)),*
                    };
                    Ok(::serde::Serialize::serialize(&fields, serializer))
                };
                write(self).map_err(|fault| {
                    let name = stringify!($name);
                    ::serde::ser::Error::custom(format!("cannot store this {name}: {fault}"))
                })?
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $name $(<$parameter>)? {
            fn deserialize<D: ::serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                #[derive(::serde::Deserialize)]
                struct $name {
                    $($(#[$attribute])* $field: $type),*
                }

                let $name { $($field),* } = ::serde::Deserialize::deserialize(source)?;
                let read = || -> $crate::storage::Checked<Self> {
                    let value = $read;
                    $($check(&value)?;)?
                    Ok(value)
                };
                read().map_err(|fault| {
                    let name = stringify!($name);
                    ::serde::de::Error::custom(format!("cannot read this {name}: {fault}"))
                })
            }
        }
    };
}
