//! What a module says is honoured, listed as left out, or refused by name; and no fact is trusted beyond its reach.

#[cfg(target_os = "linux")]
#[path = "../support/cross.rs"]
mod cross;
mod facts;
#[cfg(target_os = "linux")]
mod linking;
#[path = "../support/targets.rs"]
mod targets;
#[cfg(target_os = "linux")]
#[path = "../support/tools.rs"]
mod tools;
mod words;

use vplan::ir::Module;
use vplan::text::{parse, print};
use vplan::{Compiler, Options, Os, Target};

/// Reads a module by way of its printed form, which must lose nothing.
#[track_caller]
fn read(source: &str) -> Module {
    let printed = print(&parse(source).unwrap());
    parse(&printed).unwrap_or_else(|error| panic!("{error} in\n{printed}"))
}

fn assembly(source: &str, target: Target) -> String {
    Compiler::new(Options::new().target(target.for_os(Os::Linux)).verify(true))
        .compile(&read(source))
        .unwrap()
        .assembly()
        .unwrap()
}

/// What `@f`, which takes nothing, gives on each target that runs here, by cost and at some forced widths.
#[track_caller]
fn assert_gives(source: &str, wanted: u32) {
    let module = read(source);
    for target in targets::runnable() {
        let options = Options::new().target(target).verify(true);
        for options in [options.clone(), options.clone().vf(4), options.vf(16).uf(2)] {
            let jit = Compiler::new(options.clone()).jit(&module).unwrap();
            let f = jit.function::<unsafe extern "C" fn() -> u32>("f").unwrap();
            // SAFETY: the function touches only the module's own data.
            assert_eq!(unsafe { f() }, wanted, "{options:?}");
        }
    }
}
