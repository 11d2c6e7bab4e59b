//! A calm plan beside any fixture never makes the result calmer, and a whole plan is never called cut.

use nodequake::report::{Impact, Report, Status};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::make::{fixture, prefixed};
use crate::outcome::{line, of_folder, of_log};
use crate::support;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Whole,
    WithoutHead,
    WithoutTail,
    Failed,
    Events,
}

const SHAPES: &[Shape] =
    &[Shape::Whole, Shape::WithoutHead, Shape::WithoutTail, Shape::Failed, Shape::Events];
const FAILURES: &[&str] = &[
    "\nError: Error acquiring the state lock\n\nError message: locked\n",
    "╷\n│ Error: Invalid provider configuration\n╵\n",
    "Planning failed. Terraform encountered an error while generating this plan.\n",
];

/// How a log or a comment sets out the output of one unit.
const LAYOUTS: &[fn(&str, &str) -> String] = &[
    |_, text| format!("{text}\n"),
    |unit, text| format!("$ terraform -chdir={unit} init\n{text}\n"),
    |_, text| prefixed("Mon, 12 Jan 2026 09:14:07 GMT ", text),
    |unit, text| prefixed(&format!("plan ({unit})\tPlan\t2026-01-12T09:14:07.1234567Z "), text),
    |unit, text| prefixed(&format!("Step #1 - \"{unit}\": "), text),
    |unit, text| prefixed(&format!("#{} 4.007 ", unit.len()), text),
    |unit, text| prefixed(&format!("{unit}-1  | "), text),
    |unit, text| prefixed(&format!("[2026-01-12T09:14:07.123Z] [{unit}] "), text),
    |unit, text| prefixed(&format!("08:21:05.110 STDOUT [{unit}] terraform: "), text),
    |unit, text| {
        let record = serde_json::json!({"level": "stdout", "working-dir": unit, "msg": text});
        format!("{record}\n")
    },
    |unit, text| format!("### 1. dir: `{unit}` workspace: `default`\n```diff\n{text}\n```\n"),
];

/// The fixture's path and the calm plan's: in two workspaces, or named as forms of one plan.
const FOLDERS: &[[&str; 2]] = &[["prod/plan.log", "dev/plan.json"], ["plan.log", "plan.json"]];

fn shaped(case: &str, file: &str, shape: Shape, place: Index) -> String {
    let text = fixture(case, file);
    let cut = text.floor_char_boundary(place.index(text.len()));
    match shape {
        Shape::Whole => text,
        Shape::WithoutHead => text[cut..].into(),
        Shape::WithoutTail => text[..cut].into(),
        Shape::Failed => place.get(FAILURES).to_string(),
        Shape::Events => fixture("formats", "plan.stream.jsonl"),
    }
}

fn is_whole(report: &Report) -> bool {
    report.errors.is_empty() && report.plans.iter().all(|plan| plan.status == Status::Complete)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(10),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_calm_plan_hides_nothing(
        case in select(support::cases()),
        file in select(&["plan.txt", "plan.json"][..]),
        layout in 0..LAYOUTS.len(),
        names in select(FOLDERS),
        shape in select(SHAPES),
        place in any::<Index>(),
        calm_case in select(&["no-changes", "labels-only"][..]),
        calm_file in select(&["plan.txt", "plan.json"][..]),
    ) {
        let (input, calm) = (shaped(&case, file, shape, place), fixture(calm_case, calm_file));
        let alone = of_log(&input);
        // A cut can leave a few characters that bear no mark of Terraform.
        let has_no_mark = alone.errors.iter().any(|it| it.message.starts_with("No Terraform") || it.message.contains("is empty"));
        let is_cut = matches!(shape, Shape::WithoutHead | Shape::WithoutTail);
        prop_assume!(!(is_cut && has_no_mark));

        // The last layout is a comment of Atlantis, which holds only text.
        let has_json = file == "plan.json" || calm_file == "plan.json";
        let layout = if has_json { layout % (LAYOUTS.len() - 1) } else { layout };
        let (prod, dev) = (LAYOUTS[layout]("prod", &input), LAYOUTS[layout]("dev", &calm));
        let (own, other) = ((names[0], input.as_str()), (names[1], calm.as_str()));
        for (how, together) in [
            ("first in a log", of_log(format!("{prod}{dev}"))),
            ("last in a log", of_log(format!("{dev}{prod}"))),
            ("first in a folder", of_folder(&[own, other])),
            ("last in a folder", of_folder(&[other, own])),
        ] {
            let context = format!("{how}: {} against {}", line(&together), line(&alone));
            // A gate that stops the fixture stops the pair: by its verdict, or since something is not whole.
            prop_assert!(!alone.reaches(Impact::ClusterDestroyed) || together.reaches(Impact::ClusterDestroyed), "{context}");
            if is_whole(&alone) {
                prop_assert!(together.verdict >= alone.verdict, "{context}");
            }
            if shape == Shape::Whole {
                prop_assert_eq!(is_whole(&together), is_whole(&alone), "{}", context);
            }
        }
    }
}
