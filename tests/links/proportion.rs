//! A report stays in proportion to its plan, though every change repeats its whole path.

use serde_json::{Value, json};

fn under_long_key(value: Value) -> Value {
    json!({"k".repeat(20_000): value})
}

fn under_many_keys(mut value: Value) -> Value {
    for _ in 0..100 {
        value = json!({"k".repeat(200): value});
    }
    value
}

#[test]
fn a_long_path_is_not_repeated_for_every_value_beneath_it() {
    let (zeros, ones) = (json!(vec![0; 10_000]), json!(vec![1; 10_000]));
    let as_text = |value: &Value| json!(value.to_string());
    let in_string = |value: &Value| json!({"policy": under_long_key(value.clone()).to_string()});
    for (actions, before, after) in [
        (json!(["update"]), under_long_key(zeros.clone()), under_long_key(ones.clone())),
        (json!(["update"]), under_many_keys(zeros.clone()), under_many_keys(ones.clone())),
        (json!(["update"]), under_long_key(as_text(&zeros)), under_long_key(as_text(&ones))),
        (json!(["update"]), in_string(&zeros), in_string(&ones)),
        (json!(["create"]), Value::Null, json!({"list": [under_long_key(ones.clone())]})),
        (json!(["delete", "create"]), under_long_key(zeros.clone()), json!({})),
    ] {
        let change = json!({"actions": actions, "before": before, "after": after});
        let plan =
            json!({"format_version": "1.2", "resource_changes": [{"address": "a_b.x", "change": change}]});
        let plan = plan.to_string();
        let report = nodequake::analyze("plan.json", plan.as_bytes()).unwrap();
        assert_eq!(report.plans[0].resources[0].changes.len(), 1);
        assert!(serde_json::to_string(&report).unwrap().len() < 2 * plan.len());
    }
}
