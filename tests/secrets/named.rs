//! Secrets that nobody marked are masked by their names, and the text around them stays readable.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::make::{plan, update};
use crate::outputs::{assert_hidden, seeded, set_to, shown};
use crate::view;

/// `@@` stands for the secret.
const TEXTS: &[&str] = &[
    "password: @@",
    "# née ☃\nnote: 'ü' # é\ncredentials:\n  é: [a, {b: @@}]\nsize: 1\n",
    "tokens:\n  @@: admin\n",
    "base: &base @@\npassword: *base\n",
    "base: &base\n  a: @@\ncredentials:\n  <<: *base\n",
    "password: !!str >-\n  one\n\n  @@\n",
    "? password\n: @@\n",
    "a: 1\n---\ndata:\n  x: @@\nkind: Secret\n",
    "items:\n- kind: Secret\n  stringData: {x: @@}\n",
    "config: |\n  credentials:\n    a: @@\n  size: 1\n",
    "config: \"credentials:\\n  a: @@\\n\"\n",
    "config: '{\"credentials\": [\"@@\"]}'\n",
    "args:\n- --token\n- @@\n",
    "args: [\"--api-key\", \"@@\"]\n",
    "password:\r\n  @@\r\nsize: 1\r\n",
    "size: 1\n# password: @@\n",
    "image: {{ .Values.image }}:1\npassword:\n  @@\n",
    "env:\n\t- value: @@\n\t  name: DB_PASSWORD\n",
    "password: \"open\n  @@\n",
    "#!/bin/sh\ncat <<EOF\ncredentials:\n  a: @@\nEOF\n",
    "export DB_PASS=\"one two @@\"",
    "export TOKEN='one\n@@'",
    "sh -c \"TOKEN=\\\"one @@\\\" run\"",
    "run PGPASSWORD=$(echo @@) psql",
    "db.password = one @@",
    "db.password=one @@\n",
    "Server=db;Password=one @@;Port=1",
    "agent --token=@@",
    "agent --token \\\n  @@",
    "curl -H 'Authorization: Basic @@' x",
    "curl -H 'X: Bearer @@' x",
    "curl -u app:@@ x",
    "https://host/a?access_token=@@&b=1",
    "https://@@@github.com/a/b",
    "redis://:@@@host:6379",
    "amqp://a:b@c@@@host,amqp://a:b@other",
    "CREATE USER a IDENTIFIED BY '@@';",
    "<add key=\"ApiKey\" value=\"@@\"/>",
    "<Password>\n  @@\n</Password>",
    "config['secret_key'] = '@@'",
    "'password' => '@@',",
    "echo {\"token\":\"@@\"} > a",
    "-----BEGIN OPENSSH PRIVATE KEY-----\n@@\n-----END OPENSSH PRIVATE KEY-----",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n@@",
];

#[test]
fn a_name_gives_a_secret_away_in_any_kind_of_text() {
    let mut leaks = Vec::new();
    for text in TEXTS {
        let text = text.replacen("@@", "Zq7CANARYx9Lm2Pw", 1);
        for value in [json!(text), json!(json!({"inner": text}).to_string())] {
            if view::every_output(&plan(&[set_to(value.clone())])).contains("CANARY") {
                leaks.push(value);
            }
        }
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn text_that_only_mentions_a_secret_is_left_alone() {
    for text in [
        "auth:\n  existingSecret: postgresql\n  existingSecretPasswordKey: app\n",
        "imagePullSecrets:\n- name: registry\n",
        "env:\n- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}\n",
        "volumes:\n- secret:\n    secretName: certificates\n",
        "automountServiceAccountToken: false\npassword: \"\"\ncredentials: {}\ntoken:\n",
        "export TOKEN=${token}\nlogin --password-stdin --token-file /etc/a\n",
        "arn:aws:secretsmanager:us-east-1:123456789012:secret:db",
        "oci://registry.example.com/charts/app:1.2@sha256:abcd",
        "https://example.com:443/users/a@example.com",
        "ssh://git@github.com/a/b",
        "docker run -u 1000:1000 app",
        "Error: cannot fetch token: permission denied",
    ] {
        assert_eq!(shown(text, json!({})), text);
    }
}

#[test]
fn settings_that_are_named_after_secrets_are_left_alone() {
    let settings = json!({
        "binary_authorization": [{"evaluation_mode": "DISABLED"}],
        "secret_manager_config": [{"rotation_interval": "120s"}],
        "password_validation_policy": [{"complexity": "COMPLEXITY_DEFAULT"}],
        "metadata_options": [{"http_tokens": "required"}],
        "volume": [{"secret": [{"secret_name": "certificates"}]}],
        "secret_id": "db",
        "password_length": 16,
    });
    let outputs = view::every_output(&plan(&[set_to(settings)]));
    assert!(!outputs.contains("sensitive value"), "{outputs}");
}

#[test]
fn yaml_keeps_its_other_lines() {
    let text =
        "# café\nimage: app\ncredentials:\n  one: a\n  two: b\nkey: |\n  token: c\n  size: 2\nlast: 1\n";
    let expected = "# café\nimage: app\ncredentials:\n  (sensitive value 1)\n  (sensitive value 2)\n\
                    key: |\n  token: (sensitive value 3)\n  size: 2\nlast: 1\n";
    assert_eq!(shown(text, json!({})), expected);
}

#[test]
fn a_long_key_in_yaml_masks_only_its_own_lines() {
    let text = format!("size: 1\ntoken: {}\n", "Zq7CANARYx9".repeat(30));
    assert_eq!(shown(&text, json!({})), "size: 1\ntoken: (sensitive value 1)\n");
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let mut aliases = "a0: &a0 [CANARY-1]\n".to_string();
    for level in 1..60 {
        aliases += &format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1);
    }
    let deep = format!("password:\n  {}CANARY-1\n", "- ".repeat(100_000));
    for text in [aliases + "password: *a59\n", deep, "password: &a [*a, CANARY-1]\n".into()] {
        assert_hidden(&plan(&[set_to(text)]), "CANARY");
    }
}

const PIECES: &[&str] = &[
    "password",
    "token",
    "--token",
    ": ",
    ":",
    "=",
    " ",
    "\n",
    "\n  ",
    "- ",
    "\"",
    "'",
    "\\",
    "é",
    "☃",
    "|",
    "{",
    "}",
    "[",
    "]",
    ",",
    "&a ",
    "*a",
    "#",
    "://",
    "@",
    "<",
    ">",
    "</",
    "-----BEGIN",
    "PRIVATE KEY",
    "-----END",
    "x",
    "%",
    "\r",
    "\t",
    "? ",
    "!",
    " -u ",
    "Bearer ",
    "---\n",
];

fn any_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 1..25).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_change_of_text_still_shows_as_a_change(start in any_text(), end in any_text()) {
        let body = |middle: &str| json!({"changed": format!("{start}{middle}{end}"),
            "same": format!("{start}{end}")});
        let resource = view::one_resource(plan(&[update(body("old"), body("new"))]));
        prop_assert!(!resource.changes.is_empty());
        prop_assert!(resource.changes.iter().all(|change| change.path.starts_with("changed")));
    }
}
