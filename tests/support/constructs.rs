//! The fixture of constructs, as a front end for the host of the tests would state it.

pub fn text() -> String {
    let system = match std::env::consts::OS {
        "macos" => "apple-darwin",
        "windows" => "pc-windows-gnu",
        _ => "unknown-linux-gnu",
    };
    format!("target triple = \"{}-{system}\"\n{}", std::env::consts::ARCH, include_str!("../fixtures/constructs.ll"))
}
