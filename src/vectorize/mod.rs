//! Plans each loop, and writes the best plan in front of it.
//!
//! ```text
//! loop ─▶ lift ─▶ transforms ─▶ plan ─▶ cost, choose VF and UF ─▶ expand regions ─▶ execute
//! ```
//!
//! Only executing and peeling change the function. It needs loops with preheaders and single latches, and no switch.

mod choose;
mod condition;
mod context;
mod cost;
mod decide;
mod draft;
mod driver;
mod evolution;
mod execute;
mod liberties;
mod lift;
mod math;
mod nest;
mod report;
mod reunite;
mod short;
mod site;
mod straight;
mod sums;
mod transform;

pub(crate) use context::Settings;
pub(crate) use driver::run;
pub use nest::{NestCandidate, NestReport};
pub(crate) use report::Reports;
pub use report::{BlockReport, Candidate, LoopReport, Remark, all_plans_to_dot, plans_to_dot};
