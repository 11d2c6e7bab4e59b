//! Writes what happens to the workloads.

use super::Page;
use super::screen::{BOLD, DIM, PLAIN, coloured};
use crate::words::WorkloadsText;

/// How many are shown unless `all` is set.
const WORKLOADS: usize = 12;

impl Page<'_> {
    pub(super) fn workloads(&mut self) {
        let Some(text) = WorkloadsText::of(self.results) else { return };
        self.heading("Workloads");
        self.screen.paragraph(2, PLAIN, &text.summary);
        let shown = self.first(&text.rows, WORKLOADS);
        for row in shown {
            let workload = row.workload;
            let (name, outcome) = (format!("{}:", row.name), format!("{}.", workload.outcome));
            let parts = [
                (BOLD, name.as_str()),
                (coloured(workload.severity), &outcome),
                (DIM, &workload.explanation),
            ];
            self.screen.wrap(2, (PLAIN, "• "), &parts);
            if !self.all {
                self.is_cut |= !workload.remedies.is_empty();
                continue;
            }
            for remedy in &workload.remedies {
                self.remedy(4, remedy);
            }
        }
        self.say_left_out(2, text.rows.len() - shown.len(), "workload");
    }
}
