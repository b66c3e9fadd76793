//! What each layer of the library may know.

use std::path::{Path, PathBuf};

/// Each layer, and those besides `ir` that it may use.
const LAYERS: [(&str, &[&str]); 15] = [
    ("ir", &[]),
    ("text", &[]),
    ("interp", &[]),
    ("target", &[]),
    ("analysis", &[]),
    ("opt", &["analysis"]),
    ("plan", &["analysis"]),
    ("term", &["analysis"]),
    ("vectorize", &["plan", "analysis", "opt", "target", "term"]),
    ("processor", &[]),
    ("codegen", &["processor", "target", "analysis", "term"]),
    ("object", &["codegen", "processor"]),
    ("isa", &["codegen", "object", "processor", "target", "analysis"]),
    ("jit", &["isa", "codegen", "object", "processor", "target"]),
    (
        "compiler",
        &[
            "text",
            "interp",
            "target",
            "analysis",
            "opt",
            "plan",
            "vectorize",
            "processor",
            "codegen",
            "isa",
            "object",
            "jit",
        ],
    ),
];

fn rust_files(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then_some(path)),
    }
}

/// The first segment of each path from the crate's root, outside comments and unit tests.
fn layers_used(source: &str, depth: usize) -> Vec<String> {
    let starts_tests = |line: &str| line == "#[test]" || line.starts_with("#[cfg(") && line.contains("test");
    // An attribute on a one-line item, such as `mod tests;`, ends nothing.
    let lines = Vec::from_iter(source.lines().chain([""]));
    let product =
        lines.windows(2).take_while(|pair| !starts_tests(pair[0]) || pair[1].ends_with(';')).map(|pair| pair[0]);
    let code = String::from_iter(product.flat_map(|line| [line.split("//").next().unwrap(), "\n"]));
    let word =
        |text: &str| String::from_iter(text.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_'));
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let paths = code.split("crate::").skip(1);
    let heads = paths.flat_map(|path| path.strip_prefix('{').map_or_else(|| vec![path], members));
    heads.map(word).filter(|head| !head.is_empty()).collect()
}

/// Where each member of a braced group starts.
fn members(group: &str) -> Vec<&str> {
    let mut members = vec![group];
    let mut depth = 0;
    for (at, letter) in group.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => members.push(&group[at + 1..]),
            _ => {}
        }
    }
    members
}

#[test]
fn the_scanner_finds_each_way_to_name_a_layer() {
    let source =
        "use crate::{opt, x86::{a, b}, jit::c};\n// crate::text\nfn f() { super::super::plan::g(); super::h() }";
    assert_eq!(layers_used(source, 2), ["opt", "x86", "jit", "plan"]);
}

#[test]
fn layers_use_only_those_below_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut offences = Vec::new();
    for file in rust_files(root.clone()) {
        let mut path = Vec::from_iter(
            file.strip_prefix(&root).unwrap().iter().map(|it| it.to_str().unwrap().trim_end_matches(".rs")),
        );
        path.pop_if(|last| *last == "mod");
        if matches!(path[0], "lib" | "bin") || path.contains(&"tests") {
            continue;
        }
        let (layer, allowed) =
            LAYERS.iter().find(|(layer, _)| *layer == path[0]).unwrap_or_else(|| panic!("{path:?} is in no layer"));
        for used in layers_used(&std::fs::read_to_string(&file).unwrap(), path.len()) {
            if used != "ir" && used != *layer && !allowed.contains(&used.as_str()) {
                offences.push(format!("{} uses `{used}`", file.display()));
            }
        }
    }
    assert!(offences.is_empty(), "{}", offences.join("\n"));
}
