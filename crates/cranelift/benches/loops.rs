//! Run time and compile time beside Cranelift at `opt_level=speed`. `VPLAN_TARGET` names another target than `native`.
//! The argument `quick` picks that effort, and `unseen` the loops that nothing was tuned on.

#[path = "../tests/support/cranelift.rs"]
mod cranelift;
#[path = "../tests/support/loops.rs"]
mod loops;

use std::time::{Duration, Instant};

use vplan::{Compiler, Effort, Options, Target};

const COUNT: usize = 2048;
const SAMPLES: usize = 101;
/// Calls take turns among so many inputs, so that no branch predictor learns them.
const INPUTS: usize = 16;

/// The median microseconds of each of two pieces of work, which take turns.
fn medians(mut work: impl FnMut(usize)) -> [f64; 2] {
    let mut samples: [Vec<Duration>; 2] = Default::default();
    for side in (0..2).cycle().take(2 * SAMPLES) {
        let start = Instant::now();
        work(side);
        samples[side].push(start.elapsed());
    }
    samples.map(|mut times| times.select_nth_unstable(SAMPLES / 2).1.as_secs_f64() * 1e6)
}

fn main() {
    let target = std::env::var("VPLAN_TARGET").map_or(Target::native(), |name| name.parse().expect("a target"));
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    let effort = if has("quick") { Effort::Quick } else { Effort::Full };
    let compiler = Compiler::new(Options::new().target(target).effort(effort));
    let isa = cranelift::isa("speed");
    println!("{:16}{:>27}{:>33}", "", format!("µs for {COUNT} elements"), "µs to compile");
    println!(
        "{:16}{:>11}{:>8}{:>10}{:>15}{:>8}{:>8}",
        "loop", "Cranelift", "vplan", "speed-up", "Cranelift", "vplan", "ratio"
    );
    let mut ratios = Vec::new();
    for case in if has("unseen") { loops::unseen() } else { loops::all() } {
        let by_cranelift = || cranelift::compile(&isa, &case.function, &[]);
        let by_vplan = || compiler.jit(&vplan_cranelift::translate(&case.function, "f").unwrap()).unwrap();
        let compile = medians(|side| if side == 0 { drop(by_cranelift()) } else { drop(by_vplan()) });

        let (theirs, ours) = (by_cranelift(), by_vplan());
        let inputs = Vec::from_iter((0..=INPUTS as u64).map(|seed| case.array(COUNT, seed)));
        let mut out = case.array(COUNT, 0);
        let run = medians(|side| {
            let address = [theirs.address, ours.address("f").unwrap()][side];
            for pair in inputs.windows(2) {
                // SAFETY: each loop has this type, and stays within arrays of this size.
                unsafe {
                    std::mem::transmute::<*const u8, loops::Entry>(address)(
                        out.as_mut_ptr(),
                        pair[0].as_ptr(),
                        pair[1].as_ptr(),
                        COUNT,
                    )
                };
            }
        })
        .map(|time| time / INPUTS as f64);
        let (speed_up, ratio) = (run[0] / run[1], compile[1] / compile[0]);
        println!(
            "{:16}{:11.2}{:8.2}{speed_up:10.2}{:15.0}{:8.0}{ratio:8.2}",
            case.name, run[0], run[1], compile[0], compile[1]
        );
        ratios.push([speed_up, ratio]);
    }
    let [speed_up, ratio] =
        [0, 1].map(|column| (ratios.iter().map(|it| it[column].ln()).sum::<f64>() / ratios.len() as f64).exp());
    println!("{:35}{speed_up:10.2}{ratio:31.2}", "geometric mean");
}
