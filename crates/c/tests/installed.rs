//! Installs the API outside the checkout, and uses that copy from C and C++ under AddressSanitizer, and from Python.
#![cfg(target_os = "linux")]

#[path = "../../../tests/support/tools.rs"]
mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

struct Installed(PathBuf);

impl Installed {
    fn new(name: &str) -> Installed {
        let installed = Installed(std::env::temp_dir().join(format!("vplan-{name}-{}", std::process::id())));
        std::fs::create_dir_all(&installed.0).unwrap();
        installed.shell(r#""$CRATE/install" prefix dev && cp "$CRATE"/tests/*.c* "$CRATE"/examples/* ."#);
        installed
    }

    fn shell(&self, script: &str) -> String {
        let mut command = Command::new("sh");
        command
            .args(["-c", script])
            .current_dir(&self.0)
            .env("CRATE", CRATE)
            .env("PKG_CONFIG_PATH", "prefix/lib/pkgconfig");
        let output = command.env("LD_LIBRARY_PATH", self.0.join("prefix/lib")).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        std::fs::remove_dir_all(&self.0).ok();
    }
}

#[test]
fn c_and_cpp_use_either_library() {
    if !tools::installed(&["gcc", "g++", "pkg-config"]) {
        return;
    }
    let installed = Installed::new("c");
    for libraries in ["--libs", "--libs --static"] {
        let run = |compile: &str| {
            let checks = "-Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all";
            installed
                .shell(&format!("{compile} {checks} $(pkg-config --cflags {libraries} vplan) -o program && ./program"))
        };
        let sum = run("gcc -std=c99 sum.c");
        assert!(sum.starts_with("4950\n{") && sum.contains("\"vectorized\": true"), "{sum}");
        assert_eq!(run("gcc -std=c99 misuse.c"), "done\n");
        assert_eq!(run("g++ -std=c++14 -pthread engine.cpp"), "100 loaded, 100 right\n");
        installed.shell("rm -f prefix/lib/libvplan_c.so");
    }
}

/// `PYTHON` names an interpreter that has numba.
#[test]
#[ignore = "it needs numba"]
fn numba_gets_its_own_results() {
    let printed = Installed::new("numba").shell("${PYTHON:-python3} numba_kernels.py prefix/lib/libvplan_c.so");
    assert_eq!(printed.lines().filter(|line| line.contains(" vplan ") && line.contains("VF")).count(), 5, "{printed}");
}

#[test]
fn the_header_is_the_generated_one() {
    let config = cbindgen::Config::from_file(format!("{CRATE}/cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(format!("{CRATE}/src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let path = Path::new(CRATE).join("include/vplan.h");
    if std::env::var_os("VPLAN_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), String::from_utf8(generated).unwrap(), "set VPLAN_BLESS=1");
}
