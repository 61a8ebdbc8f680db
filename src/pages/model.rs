//! What a page says, apart from any format. All text in it is plain, and is escaped when rendered.

use super::address::Address;
use std::sync::Arc;

pub struct Page {
    pub address: Arc<Address>,
    pub sections: Vec<Section>,
    pub purpose: Purpose,
}

impl Page {
    /// The small words above its title, if any, and the title.
    pub fn title(&self) -> (&str, &str) {
        let mut lead = self.sections.iter().take(2).flat_map(|section| &section.blocks);
        let own = lead.find_map(|block| match block {
            Block::Title(above, title) => Some((above.as_str(), title.as_str())),
            _ => None,
        });
        own.unwrap_or(("", &self.address.name))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Purpose {
    Tells,
    /// It was once the address of a page that is now at another.
    Forwards(Arc<Address>),
    /// It says what became of what it once told.
    Explains,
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

    pub fn is_folded(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block, Block::Fold(_)))
    }
}

pub enum Block {
    /// What heads the page in place of its name, under a few small words.
    Title(String, String),
    Heading(Line),
    Subheading(Line),
    /// A page's own picture: its "cover" or its "portrait".
    Picture(&'static str, Image),
    /// The class is "faces", "cards" or "gallery".
    Cards(&'static str, Vec<Card>),
    /// The blocks from here to the matching end are in a box, under this title.
    Callout(Line),
    CalloutEnd,
    /// The pages before and after this one, each with its label.
    Pager(Vec<(&'static str, Line)>),
    /// A place that a link can name.
    Anchor(String),
    /// The rest of the section is folded away under these words.
    Fold(String),
    Rule,
    Paragraph(Line),
    /// The words that a page leads with.
    Lede(Line),
    /// A box of labelled fields.
    Facts(Vec<Line>),
    /// For a wiki, which makes its own.
    Contents,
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
        Self::List(lines.into_iter().map(|line| Item::new(1, line)).collect())
    }

    /// Bullets, if there are any.
    pub fn any_bullets(lines: impl IntoIterator<Item = Line>) -> Option<Self> {
        Some(Self::bullets(lines)).filter(|list| !matches!(list, Self::List(all) if all.is_empty()))
    }

    pub fn lines_mut(&mut self) -> Box<dyn Iterator<Item = &mut Line> + '_> {
        match self {
            Self::Paragraph(line) | Self::Lede(line) | Self::Navigation(line) => {
                Box::new(std::iter::once(line))
            }
            Self::Facts(lines) => Box::new(lines.iter_mut()),
            Self::List(items) | Self::Discussion(items) => {
                Box::new(items.iter_mut().map(|item| &mut item.line))
            }
            Self::Table(table) => Box::new(table.rows.iter_mut().flatten().map(|c| &mut c.line)),
            Self::Actions(deeds) => {
                Box::new(deeds.iter_mut().flat_map(|d| [&mut d.story, &mut d.marks, &mut d.ruling]))
            }
            _ => Box::new(std::iter::empty()),
        }
    }
}

/// A picture's files, which are named for their contents.
#[derive(Clone)]
pub struct Image {
    pub file: String,
    pub small: String,
    pub width: u32,
    pub height: u32,
    /// What it shows, for those who cannot see it.
    pub words: String,
    /// Someone gave it those words.
    pub is_captioned: bool,
}

pub struct Card {
    pub image: Option<Image>,
    pub title: Line,
    pub line: Line,
}

impl Card {
    /// Stands in for a picture.
    pub fn initial(&self) -> String {
        let title = self.title.words();
        let night = title
            .strip_prefix("Night ")
            .map(|rest| rest.chars().take_while(char::is_ascii_digit).collect::<String>());
        let letter = title.trim_start_matches("The ").chars().find(|c| c.is_alphanumeric());
        night
            .filter(|number| !number.is_empty())
            .unwrap_or_else(|| letter.into_iter().flat_map(char::to_uppercase).collect())
    }
}

pub struct Item {
    pub depth: usize,
    /// In a list that is numbered.
    pub number: Option<u64>,
    pub line: Line,
}

impl Item {
    pub fn new(depth: usize, line: impl Into<Line>) -> Self {
        Self { depth, number: None, line: line.into() }
    }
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
    pub fn has_head(&self) -> bool {
        self.head.iter().any(|text| !text.is_empty())
    }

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

/// One action: its story, with its arithmetic and its earlier versions folded away.
#[derive(Clone, Default)]
pub struct Deed {
    /// Its first number.
    pub number: u64,
    /// Which of an import's rolls it is.
    pub roll: Option<u32>,
    /// The other numbers that lead to it: its later versions', and the amends'.
    pub also: Vec<u64>,
    pub story: Line,
    pub working: String,
    /// What it takes to check its dice by hand.
    pub roll_numbers: Option<String>,
    pub earlier: Vec<String>,
    pub marks: Line,
    /// What a ruling has made of it.
    pub ruling: Line,
    /// It was undone, overturned or replaced.
    pub struck: bool,
    /// It is someone's own words.
    pub is_prose: bool,
}

impl Deed {
    /// "12", or "12.3" for an imported roll.
    pub fn label(&self) -> String {
        self.roll.map_or_else(|| self.number.to_string(), |roll| format!("{}.{roll}", self.number))
    }

    /// Such words cannot open a fold too: a screen reader would not find their links.
    pub fn has_links(&self) -> bool {
        let mut spans = self.story.0.iter().chain(&self.marks.0).chain(&self.ruling.0);
        spans.any(|span| matches!(span, Span::Link(..) | Span::Web(..)))
    }

    pub fn has_more(&self) -> bool {
        !self.working.is_empty() || self.roll_numbers.is_some() || !self.earlier.is_empty()
    }

    pub fn working_with_numbers(&self) -> String {
        format!("{} {}", self.working, self.roll_numbers.as_deref().unwrap_or_default())
            .trim()
            .into()
    }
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
    /// An address that is safe as it stands, and its words.
    Web(String, String),
    /// A link to a page that nobody has written: where it is listed, its title, and the words.
    Missing(Arc<Address>, String, String),
    Picture(Box<Image>),
    Open(Style),
    Close(Style),
    /// A word for `import`, which readers do not see.
    Hidden(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    Emphasis,
    Strong,
    Struck,
    /// Only the GM sees it.
    Secret,
}

impl Style {
    pub fn html(self) -> &'static str {
        ["em", "strong", "s", "mark"][self as usize]
    }

    pub fn markdown(self) -> &'static str {
        ["*", "**", "~~", "%%"][self as usize]
    }

    pub fn wiki(self, opens: bool) -> &'static str {
        ["''", "'''", if opens { "<s>" } else { "</s>" }, "%%"][self as usize]
    }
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

    pub fn struck(self) -> Self {
        self.styled(Style::Struck)
    }

    pub fn styled(self, style: Style) -> Self {
        Self(vec![Span::Open(style)]).then(self).with(Span::Close(style))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|span| match span {
            Span::Text(text) | Span::Strong(text) | Span::Code(text) => text,
            Span::Link(_, _, text) | Span::Missing(_, _, text) | Span::Web(_, text) => text,
            Span::Hidden(_) | Span::Picture(_) | Span::Open(_) | Span::Close(_) => "",
        })
    }

    pub fn words(&self) -> String {
        self.texts().collect()
    }

    /// Its words, without those that are struck through.
    pub fn standing_words(&self) -> String {
        let mut is_struck = false;
        let standing = self.0.iter().zip(self.texts()).filter(|(span, _)| {
            is_struck ^= matches!(span, Span::Open(Style::Struck) | Span::Close(Style::Struck));
            !is_struck
        });
        standing.map(|(_, text)| text).collect()
    }

    /// Whether the span here would run into the quote marks of the one before, on a wiki.
    pub fn abuts(&self, at: &usize) -> bool {
        *at > 0 && matches!(self.0[at - 1], Span::Close(Style::Emphasis | Style::Strong))
    }

    /// Whether a wiki might take its first character for markup, at the start of a line.
    pub fn opens_with_a_mark(&self) -> bool {
        matches!(self.0.first(), Some(Span::Text(text)) if text.starts_with(|c: char| !c.is_alphanumeric()))
    }
}
