//! Tests of the machine passes, on machine IR that is written as the printer writes it.

mod allocation;
#[cfg(all(target_arch = "x86_64", unix))]
mod execution;
mod frame;
mod notation;
mod peephole;
mod two_address;
mod verifier;

use std::fmt::Display;

use super::Target;
use super::mir::Function;
use crate::codegen::{Code, Settings, TwoAddress, passes};

const V2: Target = Target::X86_64_V2;
const V3: Target = Target::X86_64_V3;
const V4: Target = Target::X86_64_V4;

/// Runs all the passes, each with its checks.
fn compile(function: Function, two_address: TwoAddress) -> Code {
    let settings = Settings { target: function.target, two_address, verify: true };
    passes::run(function.clone(), &settings, &mut |_, _| {}).unwrap_or_else(|error| {
        let mut show = |pass, text: Option<&dyn Display>| {
            if let Some(text) = text {
                println!("{pass}:\n{text}");
            }
        };
        passes::run(function, &settings, &mut show).unwrap_err();
        panic!("{error}")
    })
}
