//! Pieces of HTML as trees, which are searched by class.

use crate::limits;
use crate::text::Word;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use std::convert::Infallible;

const KEPT: [&str; 8] = [
    "class",
    "data-roll",
    "data-visibility",
    "data-messageid",
    "data-playerid",
    "title",
    "original-title",
    "data-original-title",
];
const VOID: [&str; 10] =
    ["br", "img", "hr", "input", "meta", "link", "col", "source", "wbr", "area"];
const INLINE: [&str; 8] = ["", "a", "b", "i", "em", "strong", "u", "small"];

/// Text has no tag.
#[derive(Default)]
struct Node {
    tag: Word,
    text: String,
    attributes: Vec<(&'static str, String)>,
    /// How many of the following nodes are inside it.
    inside: usize,
}

/// A node, and all that is in it.
#[derive(Clone, Copy)]
pub struct Element<'a>(&'a [Node]);

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    open: Vec<usize>,
    is_too_large: bool,
}

impl Tree {
    fn push(&mut self, node: Node) {
        self.is_too_large |=
            self.nodes.len() >= limits::HTML_NODES || self.open.len() >= limits::HTML_NESTING;
        if !self.is_too_large {
            if !node.tag.is_empty() && !VOID.contains(&node.tag.as_str()) {
                self.open.push(self.nodes.len());
            }
            self.nodes.push(node);
        }
    }

    fn close_from(&mut self, depth: usize) {
        let last = self.nodes.len().saturating_sub(1);
        self.open.drain(depth..).for_each(|at| self.nodes[at].inside = last - at);
    }

    fn close(&mut self, tag: &[u8]) {
        let depth = self.open.iter().rposition(|&at| self.nodes[at].tag.as_bytes() == tag);
        depth.into_iter().for_each(|depth| self.close_from(depth));
    }

    /// None where it was too large or too deep to be sure of.
    pub fn root(&self) -> Option<Element<'_>> {
        (!self.is_too_large && !self.nodes.is_empty()).then_some(Element(&self.nodes))
    }
}

fn read(html: &str, tree: &mut Tree, mut start: impl FnMut(&mut Tree, Node)) {
    let (mut node, mut attribute) = (Node::default(), None);
    let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                node = Node { tag: String::from_utf8_lossy(name).into(), ..Node::default() }
            }
            CallbackEvent::AttributeName { name } => {
                attribute = KEPT.into_iter().find(|kept| kept.as_bytes() == name)
            }
            CallbackEvent::AttributeValue { value } if node.attributes.len() < KEPT.len() => {
                node.attributes.extend(attribute.map(|name| (name, lossy(value))))
            }
            CallbackEvent::CloseStartTag { .. } => start(tree, std::mem::take(&mut node)),
            CallbackEvent::EndTag { name } => tree.close(name),
            CallbackEvent::String { value } if !tree.open.is_empty() => {
                tree.push(Node { text: lossy(value), ..Node::default() })
            }
            _ => {}
        }
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
}

pub fn parse(html: &str) -> Tree {
    let mut tree = Tree::default();
    tree.push(Node { tag: "#root".into(), ..Node::default() });
    read(html, &mut tree, Tree::push);
    tree.close_from(0);
    tree
}

/// Hands on each element that has this attribute, so that a long page is never held whole.
/// False means that the page stops in the middle of one.
pub fn each_with(attribute: &str, html: &str, mut found: impl FnMut(Tree)) -> bool {
    let (mut tree, mut hand_on) = (Tree::default(), |tree: &mut Tree| {
        tree.close_from(0);
        Some(std::mem::take(tree)).filter(|tree| !tree.nodes.is_empty()).map(&mut found);
    });
    read(html, &mut tree, |tree, node| {
        let is_one = node.attributes.iter().any(|(name, _)| *name == attribute);
        if is_one {
            hand_on(tree);
        }
        if is_one || !tree.open.is_empty() {
            tree.push(node);
        }
    });
    let is_whole = tree.open.is_empty();
    hand_on(&mut tree);
    is_whole
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        &self.0[0].tag
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.0[0].attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str())
    }

    fn classes(self) -> impl Iterator<Item = &'a str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }

    pub fn is(self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    /// From a class such as d20.
    pub fn sides(self) -> Option<u64> {
        self.classes().find_map(|class| class.strip_prefix('d')?.parse().ok())
    }

    /// All that is within it, in order. Where `stop` holds, the element is given without its insides.
    pub fn within(self, stop: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let next = Self(&rest[..=rest.first()?.inside]);
            rest = &rest[if stop(next) { next.0.len() } else { 1 }..];
            Some(next)
        })
    }

    /// The outermost elements of a class.
    pub fn all(self, class: &str) -> impl Iterator<Item = Self> {
        self.within(move |inner| inner.is(class)).filter(move |inner| inner.is(class))
    }

    /// Empty for anything but text.
    pub fn own_text(self) -> &'a str {
        &self.0[0].text
    }

    pub fn text_without(self, left_out: impl Fn(Self) -> bool) -> String {
        let is_unseen = |inner: Self| left_out(inner) || ["script", "style"].contains(&inner.tag());
        let part =
            |inner: Self| [if INLINE.contains(&inner.tag()) { "" } else { " " }, inner.own_text()];
        self.within(is_unseen).flat_map(part).collect()
    }

    pub fn text(self) -> String {
        self.text_without(|_| false)
    }
}
