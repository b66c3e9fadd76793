//! The fixture of constructs, as a front end for the architecture of the tests would state it.

pub fn text() -> String {
    format!(
        "target triple = \"{}-unknown-linux-gnu\"\n{}",
        std::env::consts::ARCH,
        include_str!("../fixtures/constructs.ll")
    )
}
