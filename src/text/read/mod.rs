//! Reads a module. Anything at the top level may be used before it is defined, so a first pass
//! only notes where each thing starts; types and metadata are then read when they are first used.

mod aggregates;
mod aliases;
mod atomics;
mod attributes;
mod body;
mod calls;
mod constants;
mod convention;
mod copies;
mod exceptions;
mod facts;
mod features;
mod instructions;
mod intrinsics;
mod items;
mod metadata;
mod refusals;
mod stack;
mod tokens;
mod types;
mod variants;
mod vocabulary;

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ParseError;
use crate::ir::{Module, Symbol};
use attributes::Attributes;
use tokens::{Kind, Position, Tokens};
use types::Layout;
use vocabulary::Treatment;

type Result<T> = std::result::Result<T, ParseError>;

const MAX_TEXT_BYTES: usize = 64 << 20;
/// How deep types, constants and chains of metadata may nest.
const MAX_NESTING: u32 = 64;
/// The size of all data in a module.
const MAX_DATA_BYTES: u64 = 256 << 20;
/// The number of values in all functions of a module.
const MAX_VALUES: usize = 4_000_000;

struct Reader<'s> {
    /// Whether the text has a triple or a data layout.
    states_target: bool,
    tokens: Tokens<'s>,
    module: Module,
    /// Where the body of each named type starts, and its layout once it is known.
    named_types: FxHashMap<Cow<'s, str>, (Position, Option<Layout>)>,
    /// A group that has something unsupported is an error where it is used.
    groups: FxHashMap<&'s str, Result<Attributes<'s>>>,
    metadata: metadata::Nodes<'s>,
    /// What each global name stands for: a symbol and an offset.
    addresses: FxHashMap<Cow<'s, str>, (Symbol, i64)>,
    /// The aliases that stand for a number, as a JIT writes them for its own objects.
    absolute_addresses: FxHashMap<Cow<'s, str>, u128>,
    /// The definitions that have something unsupported, and where each starts.
    refused: Vec<(Option<Symbol>, Position, ParseError)>,
    /// The items whose head has.
    unusable: FxHashMap<Symbol, ParseError>,
    /// The attributes of each declared function.
    declared: FxHashMap<Symbol, Attributes<'s>>,
    /// The items that have contents, in order.
    defined: Vec<Symbol>,
    /// The comdats that are `nodeduplicate`.
    unmerged_comdats: FxHashSet<Cow<'s, str>>,
    flags: metadata::ModuleFlags,
    /// Each function that has vector variants, with the string that lists them.
    variant_lists: IndexSet<(Symbol, Position)>,
    nesting: u32,
    data_bytes: u64,
    values: usize,
}

pub(super) fn module(source: &[u8]) -> Result<Module> {
    let mut reader = Reader {
        states_target: false,
        tokens: Tokens::new(as_text(source)?),
        module: Module::new(),
        named_types: FxHashMap::default(),
        groups: FxHashMap::default(),
        metadata: metadata::Nodes::default(),
        addresses: FxHashMap::default(),
        absolute_addresses: FxHashMap::default(),
        refused: Vec::new(),
        unusable: FxHashMap::default(),
        declared: FxHashMap::default(),
        defined: Vec::new(),
        unmerged_comdats: FxHashSet::default(),
        flags: metadata::ModuleFlags::default(),
        variant_lists: IndexSet::new(),
        nesting: 0,
        data_bytes: 0,
        values: 0,
    };
    let items = reader.outline()?;
    reader.module_flags()?;
    reader.items(&items)?;
    for (scalar, at) in std::mem::take(&mut reader.variant_lists) {
        reader.variants(scalar, at)?;
    }
    reader.settle_refusals()?;
    Ok(reader.module)
}

fn as_text(source: &[u8]) -> Result<&str> {
    let fail = |line: u32, message: String| ParseError::new(line, 1, message);
    match source {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            Err(fail(1, "this is LLVM bitcode, not text; convert it with `llvm-dis`".into()))
        }
        [0x7f, b'E', b'L', b'F', ..] => Err(fail(1, "this is an object file, not LLVM IR text".into())),
        _ if source.len() > MAX_TEXT_BYTES => {
            Err(fail(1, format!("the text is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20)))
        }
        _ => std::str::from_utf8(source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source)).map_err(|error| {
            let line = tokens::count_lines(&source[..error.valid_up_to()]) + 1;
            fail(line, "this line is not UTF-8 text".into())
        }),
    }
}

impl Reader<'_> {
    /// Passes over the whole text, and returns where each function, datum and alias starts.
    fn outline(&mut self) -> Result<Vec<Position>> {
        if !self.at_top_level() {
            return self.tokens.fail("this is not LLVM IR; if it is C source, convert it with `clang -S -emit-llvm`");
        }
        let mut items = Vec::new();
        while self.tokens.kind() != Kind::End {
            let start = self.tokens.position;
            let kind = self.tokens.kind();
            let is_new = match (kind, self.tokens.advance()) {
                (Kind::Global, _) | (_, "define" | "declare") => {
                    items.push(start);
                    true
                }
                (Kind::Local, _) => {
                    self.tokens.expect("=")?;
                    self.tokens.expect("type")?;
                    self.named_types.insert(self.tokens.name_at(start), (self.tokens.position, None)).is_none()
                }
                (Kind::Metadata, name) => {
                    // Front ends write such a list even if it is empty.
                    if self.tokens.text_at(start + 4) != "}" {
                        self.treat(Treatment::of_metadata(name), start)?;
                    }
                    self.metadata.define(name, start + 2)
                }
                (Kind::Word, name) if name.starts_with('$') => {
                    let selection = self.tokens.text_at(start + 3 + usize::from(name == "$"));
                    if selection == "nodeduplicate" {
                        self.unmerged_comdats.insert(self.tokens.comdat_at(start));
                    }
                    true
                }
                (_, "attributes") => self.attribute_group()?,
                (_, "target") => self.target().map(|()| true)?,
                (_, "module") => {
                    let refusal = self.tokens.unsupported::<()>(start, "`module asm`").err();
                    self.refused.extend(refusal.map(|error| (None, start, error)));
                    true
                }
                _ => true,
            };
            if !is_new {
                return self.tokens.fail_at(start, format_args!("`{}` is defined twice", self.tokens.text_at(start)));
            }
            while !self.at_top_level() {
                self.tokens.skip()?;
            }
        }
        Ok(items)
    }

    /// Whether the next token starts a new thing at the top level.
    fn at_top_level(&self) -> bool {
        let next = self.tokens.text_at(self.tokens.position + 1);
        match (self.tokens.kind(), self.tokens.peek()) {
            (Kind::End, _) => true,
            (Kind::Global | Kind::Local | Kind::Metadata, _) => next == "=",
            (Kind::Word, "target") => next != "(",
            (Kind::Word, "define" | "declare" | "attributes" | "source_filename" | "module") => true,
            (Kind::Word, word) => {
                word.starts_with('$')
                    && (next == "=" || word == "$" && self.tokens.text_at(self.tokens.position + 2) == "=")
            }
            _ => false,
        }
    }

    /// Runs `read` one level deeper.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return self.too_deep();
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn too_deep<T>(&self) -> Result<T> {
        self.tokens.fail(format_args!("types and constants may not nest deeper than {MAX_NESTING}"))
    }

    /// Reads items up to `close`, which it passes.
    fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.tokens.next_item(close, items.is_empty())? {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
