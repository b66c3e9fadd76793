//! The machine passes, in order: from selected instructions to bytes.

use super::mir::{Function, Isa, Liveness};
use super::verify::{Stage, verify};
use super::{
    BackEnd, Code, Counters, Error, Observer, Settings, allocate, encode, layout, pads, peephole, phis, schedule,
    tails, two_address, unroll,
};

/// With more blocks, the returns among them could cut each long life into very many segments.
const MANY_BLOCKS: usize = 512;

pub(crate) fn run<I: BackEnd>(
    mut function: Function<I>,
    settings: &Settings,
    observer: Observer<'_>,
) -> Result<Code, Error> {
    let function = &mut function;
    let mut counters = Counters::default();
    let mut watch = Watch { observer, verify: settings.verify };
    watch.check("select", || verify(function, Stage::Ssa))?;

    peephole::run(function, &mut counters);
    watch.after("peephole", function, Stage::Ssa)?;

    if function.order.len() > MANY_BLOCKS {
        function.sink_returns();
    }
    function.find_loops();
    schedule::run(function);
    watch.after("schedule", function, Stage::Ssa)?;

    phis::eliminate(function);
    watch.after("phis", function, Stage::NoPhis)?;

    let liveness = Liveness::new(function)?;
    (watch.observer)("liveness", None);

    two_address::run(function, &liveness, settings.two_address, &mut counters);
    watch.after("two-address", function, Stage::Tied)?;

    let virtual_form = settings.verify.then(|| function.clone());
    let first_slot = function.stack.len();
    let used = allocate::run(function, &liveness, &mut counters).map_err(internal("allocate"))?;
    watch.after("allocate", function, Stage::Allocated)?;
    if let Some(before) = virtual_form {
        watch.check("allocate", || allocate::check(&before, function))?;
    }

    let is_thrifty = function.attributes.is_thrifty();
    if is_thrifty {
        allocate::reuse::run(function, first_slot);
    }
    I::lower(function, &mut counters);
    unroll::run(function);
    if is_thrifty {
        tails::run(function);
    }
    I::add_frame(function, used)?;
    layout::run(function);
    pads::run(function);
    I::finish(function)?;
    watch.after("frame", function, Stage::Allocated)?;

    let code = encode::run(function, counters).map_err(internal("encode"))?;
    (watch.observer)("encode", None);
    Ok(code)
}

fn internal(pass: &'static str) -> impl Fn(String) -> Error {
    move |message| Error::Internal { pass, message }
}

/// Reports each pass, and checks its work on request.
struct Watch<'a> {
    observer: Observer<'a>,
    verify: bool,
}

impl Watch<'_> {
    fn after<I: Isa>(&mut self, pass: &'static str, function: &Function<I>, stage: Stage) -> Result<(), Error> {
        (self.observer)(pass, Some(function));
        self.check(pass, || verify(function, stage))
    }

    fn check(&mut self, pass: &'static str, check: impl FnOnce() -> Result<(), String>) -> Result<(), Error> {
        if self.verify {
            check().map_err(internal(pass))?;
            (self.observer)("verify", None);
        }
        Ok(())
    }
}
