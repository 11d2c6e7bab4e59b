//! Advice that many services share.

use crate::engine::{Advice, advice};

pub const QUIET_HOUR: Advice = advice(
    "Apply it in a quiet hour",
    "Warn whoever depends on it, and make other such changes at the same time.",
);

pub const RECONNECT: Advice =
    advice("Check that clients reconnect", "They should retry with a backoff. Apply it in a quiet hour.");

pub const RUNNING_VERSION: Advice = advice(
    "Set the version that is running",
    "If it was upgraded outside Terraform, write that version. Going back takes a new instance.",
);

pub const CLIENTS_FIRST: Advice =
    advice("Move the clients first", "Give them the new way in, and close the old one in a later apply.");

pub const COPY_FIRST: Advice = advice(
    "Copy what you still need first",
    "What is deleted does not come back if you undo the edit later.",
);

pub const CHECK_USERS: Advice =
    advice("Check that nobody still needs it", "If it was added by hand and should stay, declare it.");

pub const CUT_OVER: Advice = advice(
    "Start the new one first",
    "Move the traffic to it, and delete this one later. If only its address changed, add a `moved` block.",
);
