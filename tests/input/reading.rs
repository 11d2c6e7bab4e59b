//! The diff that people read.

use crate::make::{entry, plan, plan_with, text_update, update, with};
use crate::support;
use crate::view;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nodequake::internal::analysis::Results;
use nodequake::internal::render::markdown;
use nodequake::report::{Annotation, Severity};
use serde_json::{Value, json};

/// The lines of the comment's diffs, without their headings.
fn drawn(report: &Results) -> Vec<String> {
    let comment =
        markdown::render(report, &markdown::Options { max_size: 1 << 20, link: None, report_url: None });
    let blocks =
        comment.split("```diff\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let lines = blocks.filter(|line| line[1..].starts_with("   "));
    lines.map(|line| format!("{} {}", &line[..1], &line[4..])).collect()
}

fn lines(before: Value, after: Value) -> Vec<String> {
    drawn(&view::results(plan(&[update(before, after)])))
}

fn in_text(before: &str, after: &str) -> Vec<String> {
    lines(json!({"text": before}), json!({"text": after}))
}

fn unknown(before: Value, after: Value, unknown: Value) -> Vec<String> {
    drawn(&view::results(plan(&[with(update(before, after), json!({"after_unknown": unknown}))])))
}

#[test]
fn each_real_edit_shows_what_it_must_and_no_neighbour_also_through_a_link() {
    for case in ["everyday", "elsewhere"] {
        let read = |file| support::read(support::root().join("tests/edits").join(case).join(file));
        let [whole, expected]: [Value; 2] =
            ["plan.json", "expected.json"].map(|file| serde_json::from_slice(&read(file)).unwrap());
        for (address, wanted) in expected.as_object().unwrap() {
            let all = whole["resource_changes"].as_array().unwrap();
            let alone = plan(&[all.iter().find(|change| change["address"] == *address).unwrap().clone()]);
            let lines = drawn(&view::results(&alone));
            let text = lines.join("\n").replace('\\', "");
            let tokens =
                |key: &str| wanted[key].as_array().unwrap().iter().map(|token| token.as_str().unwrap());
            for token in tokens("shows") {
                assert!(token.split('|').any(|it| text.contains(it)), "{address} lacks {token}:\n{text}");
            }
            for token in tokens("hides") {
                assert!(!text.contains(token), "{address} shows {token}:\n{text}");
            }
            assert!(lines.len() as u64 <= 2 * wanted["lines"].as_u64().unwrap() + 2, "{address}:\n{text}");

            let edits = |report: Results| report.plans[0].resources[0].diff().edits().to_vec();
            assert_eq!(edits(view::results(view::link(&alone))), edits(view::results(&alone)), "{address}");
        }
    }
}

#[test]
fn the_json_names_a_change_beside_its_path() {
    let side =
        |value| json!({"size": value, "env": [{"name": "A", "value": 1}, {"name": "B", "value": value}]});
    let changes = view::one_resource(plan(&[update(side(2), side(3))])).changes;
    let names: Vec<_> = changes.iter().map(|change| (change.path.as_str(), change.name.as_deref())).collect();
    assert_eq!(names, [("env[1].value", Some("env \"B\" › value")), ("size", None)]);
}

#[test]
fn an_element_is_matched_by_a_unique_field_or_by_likeness() {
    let before = json!({"hop": [{"to": "z", "via": 1, "cost": 5}, {"to": "y", "via": 1, "cost": 5}]});
    let after = json!({"hop": [{"to": "y", "via": 2, "cost": 6}]});
    let changed = ["! hop \"y\" › cost = 5 → 6", "! hop \"y\" › via = 1 → 2"];
    assert_eq!(lines(before, after), ["- hop \"z\" = { cost = 5, via = 1 }", changed[0], changed[1]]);

    let cell = |x, y, z| json!({"x": x, "y": y, "z": z});
    let before = json!({"cell": [cell(2, 1, 7), cell(1, 2, 7), cell(1, 1, 7), cell(2, 2, 7)]});
    let after = json!({"cell": [cell(1, 2, 8), cell(1, 1, 7), cell(2, 2, 7)]});
    assert_eq!(lines(before, after), ["- cell[0] = { x = 2, y = 1, z = 7 }", "! cell[1].z = 7 → 8"]);
}

#[test]
fn elements_with_other_names_are_not_taken_for_one_unless_nothing_else_differs() {
    let side = |name, size| json!({"pool": [{"name": "z"}, {"name": name, "a": 1, "b": 2, "c": 3, "d": 4, "e": size}]});
    assert_eq!(lines(side("x", 1), side("y", 1)), ["! pool \"x\" › name = \"x\" → \"y\""]);
    let signs: String = lines(side("x", 1), side("y", 2)).iter().map(|line| &line[..1]).collect();
    assert_eq!(signs, "-+");
}

#[test]
fn the_catalogue_names_a_rule_by_its_ports() {
    let rule = |from, to, range| json!({"protocol": "tcp", "from_port": from, "to_port": to, "cidr_blocks": [range]});
    let side = |range| json!({"ingress": [rule(22, 22, "10.0.0.0/8"), rule(80, 90, range)]});
    let update = entry("aws_security_group.a", &["update"], side("10.1.0.0/16"), side("10.2.0.0/16"));
    let resource = view::one_result(plan(&[update]));
    assert_eq!(resource.diff().rows[0].name, "ingress tcp/80/90 › cidr_blocks");
}

#[test]
fn a_move_is_shown_where_order_matters_and_folded_in_a_set() {
    let steps = |key: &str, order: &str| json!({key: order.chars().map(|name| json!({"name": name})).collect::<Vec<_>>()});
    assert_eq!(
        lines(steps("step", "abc"), steps("step", "cab")),
        ["! step \"c\"  # moves from place 3 to 1 of 3"]
    );
    assert_eq!(lines(steps("step", "abcdef"), steps("step", "fedcba")), ["! step  # 5 of 6 elements move"]);
    assert_eq!(lines(steps("members", "abc"), steps("members", "cab")), ["# only noise: 1 reordered"]);
    assert_eq!(
        lines(json!({"args": ["-v", "a", "b"]}), json!({"args": ["b", "-v", "a"]})),
        ["! args[2] = \"b\"  # moves from place 3 to 1 of 3"]
    );
}

#[test]
fn documents_open_inside_each_other() {
    let side = |size| {
        let yaml =
            format!("# {size}\nfiles:\n  - path: /a\n    content: '{{\"cache\": {{\"size\": {size}}}}}'\n");
        json!({"boot": STANDARD.encode(yaml)})
    };
    assert_eq!(lines(side(1), side(2)), ["! boot › files › content › cache › size = 1 → 2"]);
}

#[test]
fn what_yaml_means_is_never_taken_for_layout() {
    let pairs = [
        ("a: 1.10\nb: 1\n", "a: '1.10'\nb: 1\n"),
        ("a: 1.10\nb: 1\n", "a: 1.1\nb: 1\n"),
        ("a: on\nb: 1\n", "a: 'on'\nb: 1\n"),
        ("a: !Ref x\nb: 1\n", "a: !Sub x\nb: 1\n"),
        ("b: 1\n", "a: null\nb: 1\n"),
        ("b: 1\n", "a: {}\nb: 1\n"),
        ("a: []\nb: 1\n", "b: 1\n"),
        ("b: 1\n", "a: false\nb: 1\n"),
        ("a: 1\na: 3\n", "a: 2\na: 3\n"),
        ("a: &x 1\nb: &y 2\nc: *x\n", "a: &y 1\nb: &x 2\nc: *x\n"),
        ("#cloud-config\na: 1\n", "# cloud-config\na: 1\n"),
        ("a: 1\n---\nb: 2\n", "- a: 1\n- b: 2\n"),
        ("Step 1: stop\nStep 2: wipe\n", "Step 2: wipe\nStep 1: stop\n"),
        ("# Do\n- stop\n- wipe\n", "# Never\n- stop\n- wipe\n"),
        ("a: |\n  x\n", "a: |-\n  x\n"),
    ];
    for (old, new) in pairs {
        let resource = view::one_result(plan(&[update(json!({"text": old}), json!({"text": new}))]));
        assert!(!resource.diff().edits().is_empty(), "{old:?} to {new:?}");
    }
    assert_eq!(in_text("a: x # one\nb: [1]\n", "b:\n- 1\na: \"x\"\n"), ["# only noise: 1 respelled"]);
}

#[test]
fn aliases_that_multiply_leave_yaml_as_text() {
    let mut yaml = String::from("a0: &a0 [x, x]\n");
    for level in 1..60 {
        yaml += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    assert_eq!(in_text(&yaml, &yaml.replace("[x, x]", "[x, y]"))[2], "+   a0: &a0 [x, y]");
}

#[test]
fn a_hunk_stands_under_its_heading() {
    let side = |seconds| {
        format!("http {{\n  gzip on;\n  location /a {{\n    x;\n    y;\n    wait {seconds};\n  }}\n}}\n")
    };
    assert_eq!(
        in_text(&side(1), &side(2)),
        [
            "! text:",
            "    @@ line 5, in http › location /a",
            "        y;",
            "-       wait 1;",
            "+       wait 2;",
            "      }"
        ]
    );
}

#[test]
fn a_secret_stays_masked_in_every_nest_of_documents() {
    let layers: [fn(&str) -> String; 4] = [
        |inner| json!({"file": inner}).to_string(),
        |inner| format!("a: 1\nfile: |\n  {}\n", inner.replace('\n', "\n  ")),
        |inner| format!("a: 1\nfile: {}\n", json!(inner)),
        |inner| STANDARD.encode(inner),
    ];
    let holders: [fn(&str) -> String; 4] = [
        |secret| format!("size: 1\ndb_password: {secret}\n"),
        |secret| json!({"env": [{"name": "API_TOKEN", "value": secret}]}).to_string(),
        |secret| json!({"kind": "Secret", "stringData": {"url": secret}}).to_string(),
        // This one is known only as a copy of the marked value.
        |secret| format!("size: 1\ngreeting: {secret}-marked\n"),
    ];
    for (holder, hold) in holders.iter().enumerate() {
        for nest in itertools::iproduct!(0..4, 0..4, 0..4) {
            let side = |secret: &str| {
                let boot = layers[nest.2](&layers[nest.1](&layers[nest.0](&hold(secret))));
                json!({"boot": boot, "own": format!("{secret}-marked")})
            };
            let marks = json!({"before_sensitive": {"own": true}, "after_sensitive": {"own": true}});
            let text = drawn(&view::results(plan(&[with(
                update(side("Zq8hunterOld"), side("Zq8hunterNew")),
                marks,
            )])));
            assert!(text.len() > 1 && !text.concat().contains("hunter"), "{holder} in {nest:?}: {text:?}");
        }
    }
}

#[test]
fn every_alarm_and_every_cause_of_a_replacement_has_a_row() {
    for case in support::cases() {
        for resource in &support::case_results(&case, "plan.json").plans[0].resources {
            let rows = resource.diff().edits();
            for (change, annotation) in resource.changes.leaves.iter().zip(&resource.changes.annotations) {
                let is_told = |note: &Annotation| {
                    rows.iter().flat_map(|row| &row.note).any(|it| it.text.contains(&note.note))
                };
                let alarm = annotation.as_ref().filter(|note| note.severity >= Severity::Caution);
                assert!(alarm.is_none_or(is_told), "{case}: {}", change.path);
                assert!(
                    !change.forces || rows.iter().any(|row| row.forces_replacement),
                    "{case}: {}",
                    change.path
                );
            }
        }
    }
}

#[test]
fn a_mirror_is_folded_only_where_it_repeats_an_edit() {
    let side = |own, default| json!({"tags": {"a": own}, "tags_all": {"a": own, "b": default}});
    assert_eq!(lines(side(1, 1), side(2, 1)), ["! tags.a = 1 → 2", "# folded: 1 mirrored"]);
    assert_eq!(lines(side(1, 1), side(1, 2)), ["! tags_all.b = 1 → 2"]);
}

#[test]
fn a_setting_that_becomes_unknown_is_never_folded_unseen() {
    let before = json!({"id": "1", "image": "a", "key_ring": null});
    assert_eq!(
        unknown(before.clone(), json!({}), json!({"id": true, "image": true, "key_ring": true})),
        ["! image = \"a\" → (known after apply)", "# folded: 2 known after apply (key_ring)"]
    );
    assert_eq!(
        unknown(before, json!({"image": "a"}), json!({"id": true, "key_ring": true})),
        ["+ key_ring = (known after apply)", "# folded: 1 known after apply"]
    );
}

#[test]
fn a_target_that_becomes_unknown_is_not_taken_for_the_resources_own_arn() {
    let lines = unknown(json!({"arn": "a", "size": 1}), json!({"size": 2}), json!({"arn": true}));
    assert_eq!(lines, ["! size = 1 → 2", "! arn = \"a\" → (known after apply)"]);
}

#[test]
fn an_empty_selector_in_a_manifest_is_an_edit() {
    let side = |from| json!({"manifest": {"spec": {"from": from}}});
    let everyone = json!([{"podSelector": {}}]);
    assert_eq!(
        lines(side(json!([{}])), side(everyone.clone())),
        ["+ manifest.spec.from[0].podSelector = {}"]
    );
    assert_eq!(lines(side(json!(null)), side(everyone)), ["+ manifest.spec.from[0].podSelector = {}"]);
}

#[test]
fn respellings_are_folded_but_their_near_misses_are_not() {
    assert_eq!(in_text("1h", "3600s"), ["# only noise: 1 respelled"]);
    let link = "https://www.googleapis.com/compute/v1/projects/p/global/networks/n";
    assert_eq!(in_text(link, "projects/p/global/networks/n"), ["# only noise: 1 respelled"]);
    for (old, new) in
        [("100ms", "900ms"), ("1.1s", "1.9s"), ("1.0", "1"), (link, "projects/q/global/networks/n")]
    {
        assert!(!in_text(old, new)[0].starts_with('#'), "{old} to {new}");
    }
    assert_eq!(lines(json!({"enabled": null}), json!({"enabled": false})), ["+ enabled = false"]);
}

#[test]
fn noise_that_forces_a_replacement_is_shown() {
    let replaced = entry("thing.a", &["delete", "create"], json!({"spec": "[1]"}), json!({"spec": "[ 1 ]"}));
    let lines = drawn(&view::results(plan(&[with(replaced, json!({"replace_paths": [["spec"]]}))])));
    assert!(
        lines[1].starts_with("+ spec = \"[ 1 ]\"") && lines[1].ends_with("forces replacement"),
        "{lines:?}"
    );
}

#[test]
fn a_creation_starts_with_what_it_is_and_folds_its_defaults() {
    let after =
        json!({"labels": {"a": "b"}, "class": "cold", "location": "EU", "name": "logs", "paused": false});
    let created =
        with(entry("thing.a", &["create"], json!(null), after), json!({"after_unknown": {"id": true}}));
    let shown = ["+ name = \"logs\"", "+ location = \"EU\"", "+ class = \"cold\"", "+ labels.a = \"b\""];
    assert_eq!(
        drawn(&view::results(plan(&[created]))),
        [&shown[..], &["# folded: 2 default or computed values"]].concat()
    );
}

#[test]
fn a_creation_folds_what_its_configuration_does_not_write_also_when_saved() {
    let after = json!({"project": "p", "class": "cold", "retries": 3, "check": [{"every": 5, "url": "/"}], "rule": [{"age": 7}]});
    let expressions =
        json!({"class": {"references": ["var.class"]}, "check": [{"url": {"constant_value": "/"}}]});
    let configuration =
        json!({"root_module": {"resources": [{"address": "thing.a", "expressions": expressions}]}});
    let plan = plan_with(
        &[entry("thing.a", &["create"], json!(null), after)],
        json!({"configuration": configuration}),
    );
    // The block `rule` is dynamic, so it has no expressions.
    let shown = ["+ project = \"p\"", "+ class = \"cold\"", "+ check[0].url = \"/\"", "+ rule[0].age = 7"];
    for input in [view::saved(&plan), view::link(&plan), plan] {
        assert_eq!(
            drawn(&view::results(input)),
            [&shown[..], &["# folded: 2 default or computed values"]].concat()
        );
    }
}

#[test]
fn text_that_hides_a_value_does_not_read_as_removing_it() {
    let body = r#"
      ~ env {
          ~ name  = "B" -> "NEW"
          ~ value = "1" -> "2"
        }
      ~ env {
          ~ name = "A" -> "B"
            # (1 unchanged attribute hidden)
        }
      + env {
          + name  = "A"
        }"#;
    let lines = drawn(&view::results(text_update("thing.a", body)));
    assert!(lines.contains(&"! env \"B\" › value = \"1\" → (not shown)".into()), "{lines:?}");
}

#[test]
fn the_literal_text_opens_and_folds_nothing() {
    let side = |note, size| json!({"tags_all": {"a": size}, "tags": {"a": size}, "text": format!("# {note}\na: 1\n")});
    let mut report = view::results(plan(&[update(side("old", 1), side("new", 2))]));
    report.show_literally();
    let lines = drawn(&report);
    assert!(
        lines.contains(&"+   # new".into()) && lines.contains(&"! tags_all.a = 1 → 2".into()),
        "{lines:?}"
    );
}

#[test]
fn ten_thousand_elements_without_names_give_only_their_edits() {
    let element = |index: usize, weight| json!({"from": index % 100, "to": index / 100, "code": format!("c{index}"), "weight": weight});
    let before: Vec<Value> = (0..10_000).map(|index| element(index, 1)).collect();
    let after: Vec<Value> = (1..10_000).rev().map(|index| element(index, 1 + index % 2)).collect();
    let resource = view::one_result(plan(&[update(json!({"members": before}), json!({"members": after}))]));
    let rows = &resource.diff().rows;
    assert_eq!(rows.len(), 5001);
    assert!(rows.iter().any(|row| row.name == "members \"c9999\" › weight"));
}
