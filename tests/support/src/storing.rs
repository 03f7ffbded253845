//! Values on their way through JSON, whole and damaged.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// The value as it reads back from JSON. Fails unless that would be stored as the same text.
#[track_caller]
pub fn read_back<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let text = serde_json::to_string(value).expect("it can be stored");
    let copy = serde_json::from_str(&text).expect("it reads back");
    assert_eq!(serde_json::to_string(&copy).expect("it can be stored again"), text);
    copy
}

/// Whatever still reads back after one change to the value's JSON. None of it may cause a panic.
pub fn damaged_copies<T: Serialize + DeserializeOwned>(value: &T) -> Vec<T> {
    let whole = serde_json::to_value(value).expect("it can be stored");
    damaged(&whole).into_iter().filter_map(|json| serde_json::from_value(json).ok()).collect()
}

/// Fails unless the value reads back the same by `Debug`, which shows every field and every digit.
#[track_caller]
pub fn assert_reads_back<T: Serialize + DeserializeOwned + Debug>(value: &T) {
    assert_eq!(format!("{:?}", read_back(value)), format!("{value:?}"));
}

/// Runs `exercise` on each damaged copy that still reads. Fails if there is none.
#[track_caller]
pub fn survives_damage<T: Serialize + DeserializeOwned>(value: &T, exercise: impl Fn(&T)) {
    let copies = damaged_copies(value);
    assert!(!copies.is_empty(), "nothing was exercised");
    for copy in &copies {
        exercise(copy);
    }
}

/// The value with each of its parts changed in turn; of a list, the first and the last.
fn damaged(value: &Value) -> Vec<Value> {
    let mut changes = vec![Value::Null];
    match value {
        Value::Null => changes.extend([json!(0), json!([]), json!([0])]),
        Value::Bool(flag) => changes.push(json!(!flag)),
        Value::String(_) => changes.push(json!("")),
        Value::Number(number) => match number.as_u64() {
            Some(whole) => {
                changes.extend([0, whole.wrapping_add(1), 1000, u64::MAX].map(Value::from));
            }
            None => changes.extend([0.0, -1.0, 1e308].map(Value::from)),
        },
        Value::Array(items) if items.is_empty() => changes.push(json!([0])),
        Value::Array(items) => {
            let longer = [&items[..], &items[..1]].concat();
            changes.extend([json!([]), json!(items[1..]), json!(longer)]);
            for end in [0, items.len() - 1] {
                changes.extend(with_part_damaged(value, end));
            }
        }
        Value::Object(fields) => {
            for name in fields.keys() {
                changes.extend(with_part_damaged(value, name));
            }
        }
    }
    changes
}

fn with_part_damaged(whole: &Value, key: impl serde_json::value::Index + Copy) -> Vec<Value> {
    let put_back = |part| {
        let mut whole = whole.clone();
        whole[key] = part;
        whole
    };
    damaged(&whole[key]).into_iter().map(put_back).collect()
}
