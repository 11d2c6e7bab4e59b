//! Whether a disruption budget refuses an eviction until the deadline.

use std::collections::BTreeSet;

use super::exposure::Exposure;
use super::fate::Block;
use super::landing::When;
use super::prospects::Prospects;
use super::scene::{PodMoves, Scene};
use super::slots::StageKind;
use crate::report::Answer;
use crate::snapshot::Budget;

/// The pods that each budget selects.
pub struct Budgets<'a> {
    scene: &'a Scene<'a>,
    /// Those of the workloads that are disturbed, in their order.
    prospects: &'a [Prospects<'a>],
    guarded: Vec<Guarded>,
}

#[derive(Clone, Default)]
struct Guarded {
    ready: usize,
    unready: usize,
    workloads: BTreeSet<usize>,
}

pub struct Blocking {
    pub answer: Answer,
    pub budgets: BTreeSet<usize>,
    pub cause: Option<Block>,
    /// No eviction of its pods is ever allowed, so they are all removed by force.
    pub allows_none: bool,
}

impl<'a> Budgets<'a> {
    pub fn new(scene: &'a Scene, prospects: &'a [Prospects]) -> Self {
        let mut guarded = vec![Guarded::default(); scene.snapshot.budgets.len()];
        for pod in &scene.pods {
            let template = scene.template(pod.template);
            for &budget in &template.budgets {
                guarded[budget].ready += usize::from(pod.is_ready);
                guarded[budget].unready += usize::from(!pod.is_ready);
                guarded[budget].workloads.insert(template.workload);
            }
        }
        Self { scene, prospects, guarded }
    }

    fn budget(&self, index: usize) -> &Budget {
        &self.scene.snapshot.budgets[index]
    }

    fn prospects_of(&self, workload: usize) -> Option<&Prospects<'_>> {
        let position = self.prospects.binary_search_by_key(&workload, |it| it.exposure.workload);
        Some(&self.prospects[position.ok()?])
    }

    /// How many evictions it allows today.
    fn allowed(&self, index: usize) -> usize {
        let budget = self.budget(index);
        if budget.is_uncountable {
            0
        } else {
            self.guarded[index].ready.saturating_sub(budget.desired_healthy as usize)
        }
    }

    pub fn blocking(&self, own: &Prospects) -> Blocking {
        let (scene, exposure) = (self.scene, &own.exposure);
        let mut blocking =
            Blocking { answer: Answer::No, budgets: BTreeSet::new(), cause: None, allows_none: true };
        let is_drained = exposure.stages.iter().any(|&stage| scene.stages[stage].respects_budgets);
        for &template in &exposure.moving_templates {
            let budgets = &scene.template(template).budgets;
            if budgets.is_empty() || !is_drained || exposure.keeper.is_resident() {
                blocking.allows_none = false;
                continue;
            }
            let (answer, cause) = match budgets[..] {
                [budget] => self.under_one(own, budget),
                _ => (self.is_asked(exposure, budgets[0]), Block::TwoBudgets),
            };
            blocking.allows_none &= answer == Answer::Yes && cause != Block::ReplacementWaits;
            if answer > blocking.answer {
                (blocking.answer, blocking.cause) = (answer, Some(cause));
                blocking.budgets.clear();
            }
            if answer == blocking.answer && answer != Answer::No {
                blocking.budgets.extend(budgets);
            }
        }
        blocking
    }

    /// Whether the eviction of some pod under the budget is asked for.
    fn is_asked(&self, exposure: &Exposure, budget: usize) -> Answer {
        let scene = self.scene;
        let mut pods: Vec<&PodMoves> = exposure.movers.clone();
        pods.retain(|pod| {
            scene.template(pod.template).budgets.contains(&budget)
                && pod.hits.iter().all(|hit| scene.surely_heeds_budgets(hit.stage))
        });
        let is_certain = pods.iter().any(|pod| pod.goes() == Answer::Yes)
            || Exposure::outnumber_a_lot(scene, &pods, |lot| lot.kept);
        Answer::of(is_certain, true)
    }

    fn under_one(&self, own: &Prospects, index: usize) -> (Answer, Block) {
        let (budget, guarded, allowed) = (self.budget(index), &self.guarded[index], self.allowed(index));
        let is_alone = guarded.workloads.len() == 1;
        if budget.is_uncountable {
            let may_slip_through = guarded.unready > 0 && budget.lets_unready_go;
            let at_most = if may_slip_through { Answer::Maybe } else { Answer::Yes };
            return (self.is_asked(&own.exposure, index).min(at_most), Block::Uncountable);
        }
        if allowed == 0 && guarded.unready == 0 {
            return (self.is_asked(&own.exposure, index), Block::AllowsNone);
        }
        if allowed == 0 {
            // An unready pod that goes first may be replaced by a ready one, which frees the budget.
            let can_heal = budget.lets_unready_go
                || guarded.ready >= budget.desired_healthy as usize
                || !is_alone
                || own.exposure.pods.iter().any(|pod| pod.slot.is_none())
                || !own.exposure.only_meets_budgeted_drains(self.scene);
            let at_most = if can_heal { Answer::Maybe } else { Answer::Yes };
            return (self.is_asked(&own.exposure, index).min(at_most), Block::UnreadyPods);
        }
        if self.never_runs_out(index) {
            return (Answer::No, Block::ReplacementWaits);
        }
        let must_run_out = is_alone
            && guarded.unready == 0
            && guarded.ready == own.exposure.pods.len()
            && own.stranded_pods() > allowed
            && own.exposure.only_meets_budgeted_drains(self.scene);
        (Answer::of(must_run_out, true), Block::ReplacementWaits)
    }

    /// For a budget that allows an eviction today.
    fn never_runs_out(&self, index: usize) -> bool {
        let (guarded, allowed) = (&self.guarded[index], self.allowed(index));
        if self.budget(index).desired_healthy == 0 && guarded.unready == 0 {
            return true;
        }
        let disturbed = || guarded.workloads.iter().filter_map(|&workload| self.prospects_of(workload));
        let movers: usize = disturbed().map(|it| it.exposure.movers.len()).sum();
        if movers <= allowed {
            return true;
        }
        // The pods that will be missing whenever an eviction is asked for.
        let mut missing = 0;
        let mut in_one_wave = 0;
        for it in disturbed() {
            if it.returns < Some(When::BeforeTheNextWave) {
                missing += it.exposure.movers.len();
            } else if it.returns < Some(When::AtOnce) {
                in_one_wave += it.exposure.most_at_once(self.scene);
            }
        }
        missing < allowed
            && missing + in_one_wave <= allowed
            && (in_one_wave == 0 || guarded.workloads.len() == 1)
    }

    /// Whether a budget refuses to let the workload's last ready pod go.
    pub fn guard_last_pod(&self, exposure: &Exposure) -> bool {
        let budgets_of = |pod: &PodMoves| &self.scene.template(pod.template).budgets;
        let Some(&budget) = exposure.movers.iter().find_map(|pod| budgets_of(pod).first()) else {
            return false;
        };
        if !exposure.pods.iter().all(|pod| budgets_of(pod).contains(&budget)) {
            return false;
        }
        let others = self.guarded[budget].ready + self.guarded[budget].unready - exposure.pods.len();
        self.budget(budget).desired_healthy as usize > others
    }

    /// Whether a budget can make one of the workload's pods go later than another on the same node.
    pub fn may_pace(&self, exposure: &Exposure) -> bool {
        let mut budgets =
            exposure.moving_templates.iter().flat_map(|&template| &self.scene.template(template).budgets);
        budgets.any(|&budget| self.budget(budget).desired_healthy > 0 || self.budget(budget).is_uncountable)
    }
}

/// Whether a blocked pod is removed together with all others that are left, and not with its own wave.
pub fn is_forced_at_the_end(scene: &Scene, exposure: &Exposure) -> bool {
    exposure.stages.iter().any(|&stage| matches!(scene.stages[stage].kind, StageKind::Remove { .. }))
}
