//! No secret gets out, and masking hides neither a change nor what the rules need.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use nodequake::report::Impact;
use serde_json::{Value, json};

use crate::make::{self, POOL, entry, plan, plan_with, text_update, update, with};
use crate::outputs::{assert_hidden, sensitive_variable, set_to};
use crate::{support, view};

const SECRET: &str = "CANARY-51ab9e";

#[test]
fn real_plans_leak_nothing() {
    for file in ["plan.json", "plan.txt"] {
        assert_hidden(&make::fixture("sensitive", file), "CANARY-SECRET");
    }
    for file in ["terraform.json", "terraform.txt", "terraform-apply.txt", "tofu.json", "tofu.txt"] {
        assert_hidden(&make::shapes(file), "CANARY");
    }
}

#[test]
fn an_unmarked_value_is_shown() {
    assert!(view::every_output(&plan(&[set_to(SECRET)])).contains(SECRET));
}

#[test]
fn a_copy_is_masked_wherever_the_original_is_marked() {
    let marked = |actions| {
        with(
            entry("thing.b", actions, json!({"k": SECRET}), json!({"k": SECRET})),
            json!({"before_sensitive": {"k": true}}),
        )
    };
    let state = json!({"values": {"k": [SECRET]}, "sensitive_values": {"k": [true]}});
    let output = json!({"o": {"actions": ["no-op"], "before": SECRET, "after": SECRET}});
    let flagged = json!({"outputs": {"o": {"sensitive": true}}});
    let provider = json!({"google": {"expressions": {"access_token": {"constant_value": SECRET}}}});
    for sections in [
        sensitive_variable(SECRET),
        sensitive_variable(json!({"name": [SECRET]})),
        json!({"variables": {"db_password": {"value": SECRET}}}),
        json!({"prior_state": {"values": {"root_module": {"child_modules": [{"resources": [state]}]}}}}),
        json!({"resource_drift": [marked(&["update"])]}),
        json!({"deferred_changes": [{"resource_change": marked(&["update"])}]}),
        json!({"configuration": {"provider_config": provider}}),
        json!({"output_changes": {"o": {"actions": ["no-op"], "before": SECRET, "before_sensitive": true}}}),
        // Before 0.15 the flag is apart from the change.
        json!({"output_changes": output, "planned_values": flagged}),
        json!({"output_changes": output, "prior_state": {"values": flagged}}),
        json!({"output_changes": output, "configuration": {"root_module": flagged}}),
    ] {
        assert_hidden(&plan_with(&[set_to(SECRET)], sections), SECRET);
    }
    assert_hidden(&plan(&[set_to(SECRET), marked(&["no-op"])]), SECRET);
}

#[test]
fn a_copy_is_masked_outside_values_too() {
    let address = format!("module.m[\"{SECRET}\"].thing.a");
    let mut moved = with(
        entry(&address, &["delete", "create"], json!({"m": {SECRET: 1}}), json!({"m": {SECRET: 2}})),
        json!({"replace_paths": [["m", SECRET]], "importing": {"id": SECRET}, "generated_config": SECRET}),
    );
    moved["previous_address"] = json!(format!("thing.a[\"{SECRET}\"]"));
    let mut sections = sensitive_variable(SECRET);
    sections["checks"] =
        json!([{"address": {"to_display": address}, "status": "fail", "problems": [{"message": SECRET}]}]);
    sections["deferred_changes"] = json!([{"resource_change": moved}]);
    assert_hidden(&plan_with(&[moved], sections), SECRET);
}

#[test]
fn an_encoded_copy_is_masked() {
    let secret = "CANARY<\"51ab9e\">";
    let in_base64 = ["", "u:", "user"].map(|start| BASE64_STANDARD.encode(format!("{start}{secret}\n")));
    let in_json = [r#"x = "CANARY<\"51ab9e\">""#, r#"x = "CANARY\u003c\"51ab9e\"\u003e""#].map(String::from);
    for copy in in_base64.into_iter().chain(in_json) {
        let changes = view::changes(plan_with(&[set_to(&*copy)], sensitive_variable(secret)));
        assert_eq!(changes, ["a: null -> (sensitive value)"], "{copy}");
    }
    let indented = "key: |\n  first line\n  CANARY-second-line-of-a-key\n";
    assert_hidden(
        &plan_with(&[set_to(indented)], sensitive_variable("first line\nCANARY-second-line-of-a-key")),
        "CANARY",
    );
    assert_hidden(&plan_with(&[set_to("pin is 7391.")], sensitive_variable(7391)), "7391");
}

#[test]
fn a_name_gives_a_secret_away() {
    for value in [
        json!({"password": SECRET}),
        json!({"master_auth": [{"client_key": SECRET}]}),
        json!({"API_TOKEN_2": SECRET, "token_b64": SECRET}),
        json!({"secret": SECRET}),
        json!([{"name": "DB_PASSWORD", "value": SECRET}]),
        json!({"kind": "Secret", "data": {"x": SECRET}}),
        json!(json!({"auth": {"apiKey": SECRET}}).to_string()),
        json!(format!("export TOKEN={SECRET}")),
        json!(format!("postgres://app:{SECRET}@db/x")),
        json!(format!("db:\n  password: {SECRET}\n")),
        json!(format!("privateKey: |\n  {SECRET}\nsize: 1\n")),
        json!(format!("env:\n- name: DB_PASSWORD\n  value: {SECRET}\n")),
        json!(format!("\"env\":\n- \"name\": \"DB_PASSWORD\"\n  \"value\": \"{SECRET}\"\n")),
        json!(format!("\"data\":\n  \"x\": \"{SECRET}\"\n\"kind\": \"Secret\"")),
        json!(format!("-----BEGIN EC PRIVATE KEY-----\n{SECRET}\n")),
    ] {
        assert_hidden(&plan(&[set_to(value)]), SECRET);
    }
    let unmarked = entry("kubernetes_secret.a", &["create"], Value::Null, json!({"data": {"x": SECRET}}));
    assert_hidden(&plan(&[unmarked]), SECRET);
}

#[test]
fn a_mark_on_one_side_or_in_the_planned_change_covers_the_others() {
    let planned = with(
        update(json!({"k": "CANARY-2"}), json!({"k": "CANARY-3"})),
        json!({"after_sensitive": {"k": true}}),
    );
    let drift = update(json!({"k": "CANARY-1"}), json!({"k": "CANARY-2"}));
    assert_hidden(&plan_with(&[planned], json!({"resource_drift": [drift]})), "CANARY");
    assert_hidden(&text_update("thing.a", "      ~ k = \"CANARY-1\" -> (sensitive value)"), "CANARY");
}

#[test]
fn the_keys_of_a_sensitive_map_stay_hidden() {
    let replaced = entry("thing.a", &["delete", "create"], json!({"m": {SECRET: 1}}), json!({"m": {}}));
    let fields = json!({"before_sensitive": {"m": true}, "replace_paths": [["m", SECRET]]});
    assert_hidden(&plan(&[with(replaced, fields)]), SECRET);
}

#[test]
fn a_providers_own_copy_is_masked() {
    let release = json!({"values": ["x: CANARY\n"], "metadata": [{"values": "{\"x\":\"CANARY\"}"}]});
    let release = entry("helm_release.a", &["update"], release, json!({}));
    assert_hidden(&plan(&[with(release, json!({"before_sensitive": {"values": [true]}}))]), "CANARY");
    for (original, copy) in [("labels", "effective_labels"), ("manifest", "object")] {
        let body = format!(
            "      ~ {original} = {{\n  ~ k = (sensitive value)\n\
             }}\n  ~ {copy} = {{\n  ~ k = \"CANARY-1\" -> \"CANARY-2\"\n}}"
        );
        assert_hidden(&text_update("thing.a", &body), "CANARY");
    }
}

#[test]
fn masking_keeps_changed_and_unchanged_apart() {
    let body = |changing: &str| {
        json!({"marked": changing, "same": SECRET, "password": changing, "script": format!("TOKEN=x{changing}"),
            "json": json!({"token": changing, "size": 1}).to_string()})
    };
    let change =
        with(update(body("1"), body("2")), json!({"after_sensitive": {"marked": true, "same": true}}));
    let resource = view::one_resource(plan(&[change]));
    let paths: Vec<_> = resource.changes.iter().map(|change| &change.path).collect();
    assert_eq!(paths, ["json.token", "marked", "password", "script"]);
}

#[test]
fn a_change_of_layout_beside_a_secret_is_not_taken_for_no_change() {
    let pool = |json: &str| json!({"node_config": [{"metadata": {"x": json}}]});
    let change = entry(POOL, &["update"], pool(r#"{"token":"a"}"#), pool(r#"{"token": "a"}"#));
    assert!(view::one_resource(plan(&[change])).impact >= Impact::Unknown);
}

#[test]
fn a_sensitive_output_that_passes_on_a_pool_leaves_the_pool_readable() {
    let mut document: Value = serde_json::from_str(&make::fixture("surge", "plan.json")).unwrap();
    let plain = view::one_plan(document.to_string());
    let entries = document["resource_changes"].as_array().unwrap();
    let all: Vec<_> = entries.iter().map(|entry| entry["change"]["after"].clone()).collect();
    document["output_changes"] =
        json!({"all": {"actions": ["create"], "after": all, "after_sensitive": true}});
    let with_output = view::one_plan(document.to_string());
    assert_eq!(with_output.resources, plain.resources);
    assert_eq!(view::lines(&with_output.outputs[0].changes), ["value: null -> (sensitive value)"]);
}

#[test]
fn a_zone_or_version_beside_a_secret_stays_readable() {
    let public =
        ["europe-west4-a", "eastus2", "1.33.1-gke.100", "Standard_D2s_v3", "10.0.0.0/8", "BLUE_GREEN"];
    let body = json!({
        "a_zone": public[0], "b_region": public[1], "c_version": public[2], "d_size": public[3],
        "e_cidr": public[4], "f": public[5], "g": public,
    });
    let changes = view::changes(plan_with(&[set_to(body)], sensitive_variable(json!([public, SECRET]))));
    assert_eq!(changes.len(), 2 * public.len());
    assert!(changes.iter().all(|change| !change.contains("sensitive")), "{changes:?}");
    assert_hidden(&plan_with(&[set_to(public[0])], sensitive_variable(public[0])), public[0]);
}

#[test]
fn the_name_of_a_stored_secret_stays_in_addresses() {
    let address = r#"google_secret_manager_secret_version.all["db-password"]"#;
    let created = entry(address, &["create"], Value::Null, json!({"secret": "db-password"}));
    assert_eq!(view::one_resource(plan(&[created])).address, address);
}

/// A mask for every leaf, or only for those at the top.
fn mask(value: &Value, deep: bool) -> Value {
    match value {
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (key, if deep { mask(member, deep) } else { json!(true) }))
            .collect(),
        Value::Array(items) => items.iter().map(|item| mask(item, deep)).collect(),
        _ => json!(true),
    }
}

#[test]
fn marking_everything_sensitive_never_makes_a_disruption_look_safe() {
    let mut safer = Vec::new();
    for case in support::cases() {
        let mut document: Value = serde_json::from_str(&make::fixture(&case, "plan.json")).unwrap();
        let plain = view::one_plan(document.to_string());
        for deep in [true, false] {
            for entry in document["resource_changes"].as_array_mut().into_iter().flatten() {
                for side in ["before", "after"] {
                    if !entry["change"][side].is_null() {
                        entry["change"][format!("{side}_sensitive")] = mask(&entry["change"][side], deep);
                    }
                }
            }
            let masked = view::one_plan(document.to_string());
            for resource in plain.resources.iter().filter(|resource| resource.impact >= Impact::Unknown) {
                let twin = masked.resources.iter().find(|twin| twin.address == resource.address);
                if twin.is_some_and(|twin| twin.impact < Impact::Unknown) || masked.verdict < Impact::Unknown
                {
                    safer.push(format!(
                        "{case} {} {deep} {:?}",
                        resource.address,
                        twin.map(|twin| twin.impact)
                    ));
                }
            }
        }
    }
    assert!(safer.is_empty(), "{safer:#?}");
}

#[test]
fn an_apply_error_is_masked_with_what_the_json_in_the_same_log_knows() {
    let text = text_update("thing.a", "      ~ a = (sensitive value)");
    let apply = format!("thing.a: Modifying...\nError: {SECRET} is too short\n");
    let log = format!("{}\n{text}{apply}", plan_with(&[set_to(SECRET)], sensitive_variable(SECRET)));
    assert!(view::one_resource(&log).applied.unwrap().error.is_some());
    assert_hidden(&log, SECRET);
}
