//! The checks of the text and link targets.

use nodequake::internal::{analysis, input, pack};

/// A roll of the pool that `seeds/snapshot.json` shows.
const ROLL: &[u8] = include_bytes!("../../tests/plans/surge/plan.json");

/// Whatever is read as a cluster snapshot can be played, and makes the plan no calmer.
pub fn play(bytes: &[u8]) {
    if bytes.windows(7).any(|window| window == b"\"items\"") {
        let report = nodequake::analyze_all([("plan", ROLL), ("snapshot", bytes)]);
        assert!(report.verdict >= nodequake::report::Impact::NodesRecreated);
    }
}

/// Whatever can be read can also be analysed, and saved without loss.
pub fn read_and_save(bytes: &[u8]) {
    let Ok(read) = input::read("input", bytes) else { return };
    let report = analysis::report(&read);
    let saved = format!("{}{}\"", pack::SAVED_OPENING, pack::saved(&read));
    let reopened = nodequake::analyze("saved", saved.as_bytes()).expect("a saved report opens");
    assert_eq!(reopened.verdict, report.verdict);
    assert_eq!(reopened.plans.len(), report.plans.len());
    for (reopened, plan) in reopened.plans.iter().zip(&report.plans) {
        assert_eq!((reopened.status, reopened.summary), (plan.status, plan.summary));
    }
}
