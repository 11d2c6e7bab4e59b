//! Past each limit comes a refusal that names it; just inside, everything works on wasm's stack.

use nodequake::internal::input;
use serde_json::json;

use crate::make::{plan, text_plan, text_update, update};
use crate::view::{self, refusal};

fn on_a_1_mib_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

fn nested(levels: usize, leaf: &str) -> String {
    format!("{}{leaf}{}", r#"{"a":"#.repeat(levels), "}".repeat(levels))
}

fn json_plan(before: &str, after: &str) -> String {
    plan(&[update(json!("BEFORE"), json!("AFTER"))]).replace("\"BEFORE\"", before).replace("\"AFTER\"", after)
}

/// The resource's own body is the first level.
fn nested_text(opening: &str, closing: &str, times: usize) -> String {
    text_update("thing.a", &format!("{}~ a = 1 -> 2\n{}", opening.repeat(times), closing.repeat(times)))
}

fn assert_one_change_everywhere(input: &str) {
    for form in [input.to_string(), view::link(input), view::saved(input)] {
        assert_eq!(view::changes(form).len(), 1);
    }
}

#[test]
fn a_plan_over_512_mib_is_refused() {
    assert!(input::check_size(512 << 20).is_ok());
    // Zeroed memory that is never touched costs nothing.
    assert!(refusal(vec![0; (512 << 20) + 1]).contains("512 MiB"));
}

#[test]
fn json_may_nest_128_levels() {
    on_a_1_mib_stack(|| {
        assert_one_change_everywhere(&json_plan(&nested(128, "1.5"), &nested(128, "2.5")));
        let modules = format!("{}{{}}{}", r#"{"child_modules":["#.repeat(500), "]}".repeat(500));
        for too_deep in [
            json_plan(&nested(129, "1"), "{}"),
            json_plan(&nested(128, "{}"), "{}"),
            json_plan(&("[".repeat(100_000) + &"]".repeat(100_000)), "{}"),
            format!(r#"{{"resource_changes":[],"prior_state":{{"values":{{"root_module":{modules}}}}}}}"#),
        ] {
            assert!(refusal(too_deep).contains("128 levels"));
        }
    });
}

#[test]
fn text_may_nest_128_levels() {
    on_a_1_mib_stack(|| {
        // A block is a list and an object, as in JSON.
        for (opening, closing, most) in
            [("~ a = {\n", "}\n", 127), ("~ a {\n", "}\n", 63), ("~ a = [\n~ {\n", "},\n]\n", 63)]
        {
            assert_one_change_everywhere(&nested_text(opening, closing, most));
            assert!(refusal(nested_text(opening, closing, most + 1)).contains("128 levels"));
        }
        let flat = |levels| {
            let entry = format!("~ a.b\n a{}: \"1\" => \"2\"", ".0".repeat(levels));
            text_plan(&entry, "0 to add, 1 to change, 0 to destroy")
        };
        assert_one_change_everywhere(&flat(127));
        assert!(refusal(flat(128)).contains("128 levels"));
    });
}

#[test]
fn nested_jsonencode_does_not_explode() {
    on_a_1_mib_stack(|| {
        let text = |times| nested_text("~ a = jsonencode(\n~ {\n", "}\n)\n", times);
        assert_one_change_everywhere(&text(60));
        assert!(refusal(text(10_000)).contains("128 levels"));
    });
}

#[test]
fn json_inside_strings_is_followed_only_so_far() {
    on_a_1_mib_stack(|| {
        let layered = |layers, levels, leaf: &str| {
            let inner =
                (0..layers).fold(leaf.to_string(), |inner, _| json!(nested(levels, &inner)).to_string());
            nested(128, &inner)
        };
        let path_steps = |layers, levels| {
            let plan = json_plan(&layered(layers, levels, "1"), &layered(layers, levels, "2"));
            assert_one_change_everywhere(&plan);
            view::one_resource(plan).changes[0].path.split('.').count()
        };
        assert_eq!(path_steps(1, 128), 2 * 128);
        assert_eq!(path_steps(4, 10), 128 + 4 * 10);
        // A path ends once it is longer than 512 bytes.
        assert_eq!(path_steps(4, 128), 257);
        // Anything deeper is compared as text.
        assert_eq!(path_steps(1, 129), 128);
        assert_eq!(path_steps(5, 10), 128);
    });
}
