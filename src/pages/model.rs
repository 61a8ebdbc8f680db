//! What a page says, apart from any format. All text in it is plain, and is escaped when rendered.

use super::address::Address;
use std::sync::Arc;

pub struct Page {
    pub address: Arc<Address>,
    pub sections: Vec<Section>,
}

/// The unit that `publish` owns. An id always has the same heading.
pub struct Section {
    pub id: String,
    pub heading: Option<String>,
    pub blocks: Vec<Block>,
}

impl Section {
    pub fn new(id: impl Into<String>, heading: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { id: id.into(), heading: Some(heading.into()), blocks }
    }

    pub fn untitled(id: &str, blocks: Vec<Block>) -> Self {
        Self { id: id.into(), heading: None, blocks }
    }
}

pub enum Block {
    Heading(String),
    Paragraph(Line),
    /// Links to neighbouring pages.
    Navigation(Line),
    List(Vec<Item>),
    /// Signed comments, each indented under the last.
    Discussion(Vec<Item>),
    Table(Table),
    Actions(Vec<Deed>),
    Code(Vec<String>),
    Histogram(Vec<Column>),
    /// A fight's states as JSON, for the replay viewer.
    Viewer(String),
    Category(Arc<Address>),
}

impl Block {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Paragraph(Line::from(text.into()))
    }

    pub fn bullets(lines: impl IntoIterator<Item = Line>) -> Self {
        Self::List(lines.into_iter().map(|line| Item { depth: 1, line }).collect())
    }
}

pub struct Item {
    pub depth: usize,
    pub line: Line,
}

#[derive(Default)]
pub struct Table {
    /// Styles it, and says what it is to a screen reader.
    pub kind: &'static str,
    pub head: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub foot: Vec<Vec<String>>,
}

impl Table {
    pub fn block(
        kind: &'static str,
        head: &[&str],
        rows: impl IntoIterator<Item = Vec<Line>>,
    ) -> Block {
        let rows = rows
            .into_iter()
            .map(|row| row.into_iter().map(|line| Cell { kind: "", line }).collect());
        Block::Table(Self {
            kind,
            head: head.iter().map(|&text| text.into()).collect(),
            rows: rows.collect(),
            foot: Vec::new(),
        })
    }
}

pub struct Cell {
    pub kind: &'static str,
    pub line: Line,
}

/// One action: its story, with its arithmetic folded away.
pub struct Deed {
    pub number: u64,
    pub story: String,
    pub working: String,
    pub marks: String,
    pub struck: bool,
}

/// One bar of a histogram. Heights are percentages of the tallest.
pub struct Column {
    pub label: String,
    pub seen: u64,
    pub expected: String,
    pub height: u32,
    pub expected_height: u32,
}

impl Column {
    pub fn glyph(&self) -> char {
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(self.height as usize * 7 / 100).min(7)]
    }
}

#[derive(Default, Clone)]
pub struct Line(pub Vec<Span>);

#[derive(Clone)]
pub enum Span {
    Text(String),
    Strong(String),
    Code(String),
    /// The anchor is ours, and is empty for the top of a page.
    Link(Arc<Address>, String, String),
    /// A word for `import`, which readers do not see.
    Hidden(&'static str),
}

impl<T: Into<String>> From<T> for Line {
    fn from(text: T) -> Self {
        Self(vec![Span::Text(text.into())])
    }
}

impl Line {
    pub fn with(mut self, span: Span) -> Self {
        self.0.push(span);
        self
    }

    /// Neighbouring texts are one span, so that an escaper sees both sides of the join.
    pub fn text(mut self, text: &str) -> Self {
        match self.0.last_mut() {
            Some(Span::Text(before)) => before.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Span::Text(text.into())),
        }
        self
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self(vec![Span::Strong(text.into())])
    }

    /// "Present: Ana and Ben".
    pub fn labelled(label: &str, text: &str) -> Self {
        Self::strong(format!("{label}:")).text(" ").text(text)
    }

    pub fn link(to: &Arc<Address>, text: impl Into<String>) -> Self {
        Self(vec![Span::Link(to.clone(), String::new(), text.into())])
    }

    pub fn then(self, other: Self) -> Self {
        other.0.into_iter().fold(self, |line, span| match span {
            Span::Text(text) => line.text(&text),
            span => line.with(span),
        })
    }

    pub fn joined(lines: impl IntoIterator<Item = Self>, between: &str) -> Self {
        lines.into_iter().reduce(|all, line| all.text(between).then(line)).unwrap_or_default()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|span| match span {
            Span::Text(text) | Span::Strong(text) | Span::Code(text) | Span::Link(_, _, text) => {
                text
            }
            Span::Hidden(_) => "",
        })
    }

    /// Whether a wiki might take its first character for markup, at the start of a line.
    pub fn opens_with_a_mark(&self) -> bool {
        matches!(self.0.first(), Some(Span::Text(text)) if text.starts_with(|c: char| !c.is_alphanumeric()))
    }
}
