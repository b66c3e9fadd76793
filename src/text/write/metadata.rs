//! Numbers and prints the metadata nodes that instructions refer to.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;

use super::joined;
use crate::ir::{Access, AliasTag, LoopHints, Module};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Tuple(String),
    Type(u32),
    Domain(u32),
    Scope(u32),
    AccessGroup,
}

pub(super) struct Nodes {
    numbers: FxHashMap<Key, usize>,
    bodies: Vec<String>,
    /// The domain of each scope that holds an access. Other scopes say nothing.
    domains: FxHashMap<u32, u32>,
}

impl Nodes {
    pub fn new(module: &Module) -> Nodes {
        let domains = module.alias_tags.iter().flat_map(|tag| &tag.scopes).map(|&(domain, scope)| (scope, domain));
        Nodes { numbers: FxHashMap::default(), bodies: Vec::new(), domains: domains.collect() }
    }

    /// A reference to the node of `key`. `body` gets the number of a node that is new.
    fn node(&mut self, key: Key, body: impl FnOnce(usize) -> String) -> String {
        let number = *self.numbers.entry(key).or_insert(self.bodies.len());
        if number == self.bodies.len() {
            self.bodies.push(body(number));
        }
        format!("!{number}")
    }

    pub fn tuple(&mut self, operands: &str) -> String {
        self.node(Key::Tuple(operands.into()), |_| format!("!{{{operands}}}"))
    }

    pub fn access_group(&mut self) -> String {
        self.node(Key::AccessGroup, |_| "distinct !{}".into())
    }

    /// A list of those scopes that say something, if any does.
    pub fn scope_list(&mut self, scopes: impl Iterator<Item = u32>) -> Option<String> {
        let scope_node = |scope: u32| {
            let domain = self.node(Key::Domain(*self.domains.get(&scope)?), |it| format!("distinct !{{!{it}}}"));
            Some(self.node(Key::Scope(scope), |it| format!("distinct !{{!{it}, {domain}}}")))
        };
        let operands = joined(scopes.filter_map(scope_node));
        (!operands.is_empty()).then(|| self.tuple(&operands))
    }

    /// The attachments of an access, each with a comma before it.
    pub fn attachments(&mut self, access: Access, tag: &AliasTag) -> String {
        let mut accessed = None;
        for &ty in &tag.type_path {
            let parent = accessed.map(|parent| format!(", {parent}, i64 0")).unwrap_or_default();
            accessed = Some(self.node(Key::Type(ty), |number| format!("!{{!\"type {number}\"{parent}}}")));
        }
        // The root alone is no type that an access can have.
        let accessed = if tag.type_path.len() > 1 { accessed } else { None };
        let attachments = [
            ("tbaa", accessed.map(|ty| self.tuple(&format!("{ty}, {ty}, i64 0")))),
            ("alias.scope", self.scope_list(tag.scopes.iter().map(|&(_, scope)| scope))),
            ("noalias", self.scope_list(tag.disjoint_from.iter().copied())),
            ("invariant.load", access.invariant.then(|| self.tuple(""))),
        ];
        attachments.into_iter().filter_map(|(name, node)| Some(format!(", !{name} {}", node?))).collect()
    }

    /// A new `!llvm.loop` node.
    pub fn loop_node(&mut self, hints: LoopHints) -> String {
        let properties = [
            hints.vf.map(|vf| format!("vectorize.width\", i32 {vf}")),
            hints.uf.map(|uf| format!("interleave.count\", i32 {uf}")),
            hints.enable.map(|enable| format!("vectorize.enable\", i1 {enable}")),
            hints.count.map(|count| format!("estimated_trip_count\", i32 {count}")),
            hints.independent.then(|| format!("parallel_accesses\", {}", self.access_group())),
        ];
        let named = properties.iter().flatten().map(|it| format!("!\"llvm.loop.{it}"));
        let minor = hints.is_minor.then(|| "!\"vplan.loop.minor\"".into());
        let properties = String::from_iter(named.chain(minor).map(|it| format!(", {}", self.tuple(&it))));
        let number = self.bodies.len();
        self.bodies.push(format!("distinct !{{!{number}{properties}}}"));
        format!("!{number}")
    }
}

impl Display for Nodes {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if !self.bodies.is_empty() {
            writeln!(out)?;
        }
        for (number, body) in self.bodies.iter().enumerate() {
            writeln!(out, "!{number} = {body}")?;
        }
        Ok(())
    }
}
