//! Mach-O, through `ld64.lld`. A program that imports nothing is also run, by a loader for Linux.

use vplan::{Os, Target};

use crate::{CONSTRUCTS, EXCEPTIONS, Folder, LINKED, OTHER, SAID, tools};

/// Each with Apple's name and Linux's.
const MACHINES: [(Target, &str, &str); 2] = [
    (Target::X86_64_V2.for_os(Os::MacOs), "x86_64", "x86_64"),
    (Target::AARCH64.for_os(Os::MacOs), "arm64", "aarch64"),
];

fn has_tools() -> bool {
    tools::installed(&["clang-22", "ld64.lld-22", "llvm-objdump-22", "aarch64-linux-gnu-gcc", "qemu-aarch64"])
}

fn assemble(folder: &Folder, architecture: &str, module: &str) {
    folder.run(&format!("clang-22 --target={architecture}-apple-macosx11 -c {module}.s -o {module}.llvm.o"));
}

fn link(folder: &Folder, architecture: &str, arguments: &str) {
    folder.run(&format!("ld64.lld-22 -arch {architecture} -platform_version macos 11 11 -fatal_warnings {arguments}"));
}

#[test]
fn symbols_and_sections_link_and_run() {
    for (target, architecture, on_linux) in MACHINES.into_iter().filter(|_| has_tools()) {
        let folder = Folder::new(&format!("macos-linked-{architecture}"));
        for (module, source) in [("linked", LINKED), ("other", OTHER)] {
            folder.compile(module, source, target);
            assemble(&folder, architecture, module);
        }
        folder.run(&format!("{on_linux}-linux-gnu-gcc -static FIXTURES/load_macho.c -o loader"));
        for objects in ["linked.o other.o", "other.llvm.o linked.llvm.o"] {
            link(
                &folder,
                architecture,
                &format!("-e _start -U _missing -U dyld_stub_binder -dead_strip {objects} -o program"),
            );
            assert_eq!(folder.run(&format!("qemu-{on_linux} loader program")), SAID, "{objects}");
        }
    }
}

/// The linker reads `.eh_frame`, and lists for each function its personality and its LSDA.
#[test]
fn the_linker_finds_what_each_function_catches() {
    for (target, architecture, _) in MACHINES.into_iter().filter(|_| has_tools()) {
        let folder = Folder::new(&format!("macos-catching-{architecture}"));
        folder.compile(
            "guest",
            &format!("target triple = \"{architecture}-apple-macosx11\"\n{EXCEPTIONS}{CONSTRUCTS}"),
            target,
        );
        assemble(&folder, architecture, "guest");
        let [from_object, from_assembly] = ["guest.o", "guest.llvm.o"].map(|object| {
            link(&folder, architecture, &format!("-dylib -undefined dynamic_lookup {object} -o guest.dylib"));
            let dump = |flag: &str| folder.run(&format!("llvm-objdump-22 --macho {flag} guest.dylib"));
            let symbols = dump("--syms");
            let frames = dump("--dwarf=frames");
            let start_of = |name: &str| &symbols.lines().find(|line| line.ends_with(name)).unwrap()[8..16];
            let entry =
                frames.split(" FDE ").find(|entry| entry.contains(&format!("pc={}", start_of(" _catch_int")))).unwrap();
            let lsda = &entry.split_once("LSDA Address: ").unwrap().1[..16];
            assert!(symbols.lines().any(|line| line.starts_with(lsda) && line.contains("__gcc_except_tab")), "{entry}");
            let cell = &frames.split_once("Personality Address: ").unwrap().1[8..16];
            let bound = dump("--bind");
            let binds_it = |line: &&str| line.to_lowercase().contains(cell);
            assert!(bound.lines().find(binds_it).unwrap().ends_with("___gxx_personality_v0"), "{bound}");
            assert!(bound.contains("__ZTIi"), "{bound}");
            let rules = entry.lines().filter_map(|line| line.split_once(": CFA="));
            Vec::from_iter(rules.map(|(_, rule)| rule.to_owned()))
        });
        assert!(from_object.len() > 2);
        assert_eq!(from_object, from_assembly);
    }
}
