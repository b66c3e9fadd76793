//! Looks into metadata. Nodes stay tokens; what is ill formed or unknown says nothing.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tokens::unescape;
use super::vocabulary::Treatment;
use super::{Kind, MAX_NESTING, Position, Reader, Result};
use crate::ir::{AliasTag, LoopHints};

/// A node is the position of its body. Of equal tuples that are not `distinct`, one stands for all.
pub(super) type Node = Position;

/// Longer lists say nothing, so that no node is costly to use often.
const MAX_OPERANDS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Operand<'s> {
    Node(Node),
    Text(&'s str),
    Number(u64),
    Other,
}

/// What tells an operand from others.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'s> {
    Node(Option<Node>),
    Token(Cow<'s, [u8]>),
}

/// What `!llvm.module.flags` asks of every function.
#[derive(Default)]
pub(super) struct ModuleFlags {
    pub stack_align_log2: Option<u8>,
    /// Another shared object's function may take the place of one that is not `dso_local`.
    pub is_interposable: bool,
}

/// The `!tbaa`, `!alias.scope` and `!noalias` of an access.
pub(super) type AliasNodes = [Option<Node>; 3];

#[derive(Default)]
pub(super) struct Nodes<'s> {
    named: FxHashMap<&'s str, Node>,
    /// The node that stands for each one that has been met; none if it is ill formed or too deep to compare.
    representatives: FxHashMap<Node, Option<Node>>,
    by_contents: FxHashMap<Vec<Identity<'s>>, Node>,
    operands: FxHashMap<Node, Rc<[Operand<'s>]>>,
    tags: FxHashMap<AliasNodes, u16>,
}

impl<'s> Nodes<'s> {
    /// Notes where a node's body starts, and says whether its name is new.
    pub fn define(&mut self, name: &'s str, body: Node) -> bool {
        self.named.insert(name, body).is_none()
    }
}

impl<'s> Reader<'s> {
    /// Reads a reference to a node, or a node written in place.
    pub(super) fn node(&mut self) -> Result<Option<Node>> {
        Ok(self.written_node()?.and_then(|node| self.representative(node, MAX_NESTING)))
    }

    /// LLVM makes one node of all tuples with the same operands. One that refers to itself equals no other.
    fn representative(&mut self, node: Node, depth: u32) -> Option<Node> {
        if self.tokens.text_at(node) != "!" || self.tokens.text_at(node + 1) != "{" {
            return Some(node);
        }
        if let Some(&known) = self.metadata.representatives.get(&node) {
            return known;
        }
        let depth = depth.checked_sub(1)?;
        self.metadata.representatives.insert(node, Some(node));
        let resume = std::mem::replace(&mut self.tokens.position, node + 2);
        let contents = self.identities(depth);
        self.tokens.position = resume;
        let found = contents.map(|contents| {
            let refers_to_itself = contents.contains(&Identity::Node(Some(node)));
            if refers_to_itself { node } else { *self.metadata.by_contents.entry(contents).or_insert(node) }
        });
        self.metadata.representatives.insert(node, found);
        found
    }

    /// Reads the operands of a tuple, up to its end.
    fn identities(&mut self, depth: u32) -> Option<Vec<Identity<'s>>> {
        let mut identities = Vec::new();
        while self.tokens.peek() != "}" {
            let is_text = self.tokens.peek() == "!" && self.tokens.kind_at(self.tokens.position + 1) == Kind::String;
            if self.tokens.peek().starts_with('!') && !is_text {
                let inner = match self.written_node().ok()? {
                    Some(inner) => Some(self.representative(inner, depth)?),
                    None => None,
                };
                identities.push(Identity::Node(inner));
                continue;
            }
            let start = self.tokens.position;
            self.tokens.skip().ok()?;
            let tokens = (start..self.tokens.position).map(|at| Identity::Token(unescape(self.tokens.text_at(at))));
            identities.extend(tokens);
        }
        Some(identities)
    }

    fn written_node(&mut self) -> Result<Option<Node>> {
        let at = self.tokens.position;
        if !self.tokens.eat("!") {
            self.tokens.take(Kind::Metadata, "metadata")?;
            if self.tokens.peek() != "(" {
                return Ok(self.metadata.named.get(self.tokens.text_at(at)).copied());
            }
        }
        self.tokens.skip().map(|()| Some(at))
    }

    fn operands(&mut self, node: Node) -> Rc<[Operand<'s>]> {
        if let Some(known) = self.metadata.operands.get(&node) {
            return known.clone();
        }
        let resume = std::mem::replace(&mut self.tokens.position, node);
        self.tokens.eat("distinct");
        let is_tuple = self.tokens.eat("!") && self.tokens.eat("{");
        let operands = if is_tuple { self.list("}", Self::operand).ok() } else { None };
        let operands: Rc<[_]> = operands.filter(|it| it.len() <= MAX_OPERANDS).unwrap_or_default().into();
        self.tokens.position = resume;
        self.metadata.operands.insert(node, operands.clone());
        operands
    }

    fn operand(&mut self) -> Result<Operand<'s>> {
        let second = self.tokens.text_at(self.tokens.position + 1);
        let operand = match second {
            _ if self.tokens.peek() == "!" && second.starts_with('"') => Operand::Text(second.trim_matches('"')),
            _ if self.tokens.peek().starts_with('!') => return Ok(self.node()?.map_or(Operand::Other, Operand::Node)),
            "true" | "false" => Operand::Number((second == "true").into()),
            _ => second.parse().map_or(Operand::Other, Operand::Number),
        };
        while !matches!(self.tokens.peek(), "," | "}") {
            self.tokens.skip()?;
        }
        Ok(operand)
    }

    pub(super) fn module_flags(&mut self) -> Result<()> {
        for flag in self.members_of(self.metadata.named.get("!llvm.module.flags").copied()) {
            match *self.operands(flag) {
                [_, _, Operand::Number(0)] => {}
                [_, Operand::Text("override-stack-alignment"), Operand::Number(bytes)] => {
                    self.flags.stack_align_log2 = (bytes != 16).then(|| bytes.ilog2() as u8);
                }
                [_, Operand::Text("SemanticInterposition"), _] => self.flags.is_interposable = true,
                [_, Operand::Text(name), _] => self.treat(Treatment::of_module_flag(name), flag)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The nodes that a list holds.
    pub(super) fn members_of(&mut self, list: Option<Node>) -> Vec<Node> {
        let node = |operand: &Operand<'_>| if let Operand::Node(node) = *operand { Some(node) } else { None };
        list.map_or(Vec::new(), |list| self.operands(list).iter().filter_map(node).collect())
    }

    /// The numbers that a list holds.
    pub(super) fn numbers_of(&mut self, list: Node) -> Vec<u64> {
        let number = |operand: &Operand<'_>| if let Operand::Number(it) = *operand { Some(it) } else { None };
        self.operands(list).iter().filter_map(number).collect()
    }

    pub(super) fn alias_tag(&mut self, nodes: AliasNodes) -> u16 {
        let Ok(next) = u16::try_from(self.module.alias_tags.len()) else { return 0 };
        if nodes == [None; 3] {
            return 0;
        }
        if let Some(&known) = self.metadata.tags.get(&nodes) {
            return known;
        }
        let [access, scopes, disjoint] = nodes;
        let type_path = access.and_then(|access| self.type_path(access)).unwrap_or_default().into();
        let scopes = self.members_of(scopes);
        let with_domain = |scope: Node| Some((*self.members_of(Some(scope)).iter().find(|&&it| it != scope)?, scope));

        let scopes =
            scopes.into_iter().filter_map(with_domain).map(|(domain, scope)| (domain as u32, scope as u32)).collect();
        let disjoint_from = self.members_of(disjoint).into_iter().map(|scope| scope as u32).collect();
        self.module.alias_tags.push(AliasTag { type_path, scopes, disjoint_from });
        self.metadata.tags.insert(nodes, next);
        next
    }

    /// The scalar type that a `!tbaa` tag accesses, and its ancestors, root first.
    fn type_path(&mut self, tag: Node) -> Option<Vec<u32>> {
        let [Operand::Node(_), Operand::Node(mut ty), ..] = *self.operands(tag) else { return None };
        let mut path = Vec::new();
        for _ in 0..MAX_NESTING {
            path.insert(0, ty as u32);
            match *self.operands(ty) {
                [Operand::Text(_)] => return Some(path),
                [Operand::Text(_), Operand::Node(parent)] | [Operand::Text(_), Operand::Node(parent), _] => ty = parent,
                _ => break,
            }
        }
        None
    }

    /// What an `!llvm.loop` node asks for, and the access groups that it calls parallel.
    pub(super) fn loop_hints(&mut self, node: Node) -> (LoopHints, Vec<Node>) {
        let mut hints = LoopHints::default();
        let mut groups = Vec::new();
        for property in self.members_of(Some(node)) {
            let count = |number: u64| u32::try_from(number).ok().filter(|&count| count > 0);
            match *self.operands(property) {
                [Operand::Text("llvm.loop.vectorize.width"), Operand::Number(width)] => hints.vf = count(width),
                [Operand::Text("llvm.loop.interleave.count"), Operand::Number(parts)] => hints.uf = count(parts),
                [Operand::Text("llvm.loop.vectorize.enable"), Operand::Number(on)] => hints.enable = Some(on != 0),
                [Operand::Text("llvm.loop.estimated_trip_count"), Operand::Number(it)] => hints.count = count(it),
                [Operand::Text("llvm.loop.parallel_accesses"), ..] => groups = self.members_of(Some(property)),
                _ => {}
            }
        }
        (hints, groups)
    }

    /// The line of a `!DILocation`, in the function that it was inlined into.
    pub(super) fn source_line(&self, mut location: Node) -> Option<u32> {
        for _ in 0..MAX_NESTING {
            match self.linked(location, "inlinedAt") {
                Some(outer) => location = outer,
                None => break,
            }
        }
        self.tokens.text_at(self.field(location, "line")?).parse().ok().filter(|&line| line > 0)
    }

    /// The path of the file of a `!DISubprogram`.
    pub(super) fn source_file(&self, subprogram: Node) -> Option<String> {
        let file = self.linked(subprogram, "file")?;
        let name = self.tokens.name_at(self.field(file, "filename")?);
        let directory = self.field(file, "directory").map(|at| self.tokens.name_at(at)).unwrap_or_default();
        let path =
            if name.starts_with('/') || directory.is_empty() { name.into() } else { format!("{directory}/{name}") };
        Some(path).filter(|path: &String| !path.is_empty() && !path.contains('\0'))
    }

    /// Where the value of one of the first fields of a debug node stands.
    fn field(&self, node: Node, name: &str) -> Option<Position> {
        let mut fields = (node..node + 32).take_while(|&at| self.tokens.text_at(at) != ")");
        fields.find(|&at| self.tokens.text_at(at) == name).map(|at| at + 1)
    }

    fn linked(&self, node: Node, name: &str) -> Option<Node> {
        self.metadata.named.get(self.tokens.text_at(self.field(node, name)?)).copied()
    }
}
