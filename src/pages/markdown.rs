//! What people write, into the page model. Whatever that has no place for stays as it was typed.

use super::model::{Block, Cell, Item, Line, Span, Style, Table};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use std::ops::Range;

/// Deeper lists and quotations would leave a phone no room for the words.
const DEEPEST: usize = 4;
/// All that could end an address, or begin markup, in any of the three formats.
#[rustfmt::skip]
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ').add(b'"').add(b'\'').add(b'<').add(b'>').add(b'[').add(b']').add(b'{').add(b'}')
    .add(b'|').add(b'(').add(b')').add(b'\\').add(b'`').add(b'~').add(b'^').add(b';').add(b'*');

/// Makes a `[[target]]` and its words into a link, or into plain words.
type Resolve<'a> = dyn Fn(&str, &str) -> Line + 'a;

fn parser(text: &str) -> Parser<'_> {
    let extras = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_WIKILINKS;
    Parser::new_ext(text, extras)
}

/// The target of each `[[link]]`.
pub fn targets(text: &str) -> impl Iterator<Item = String> {
    parser(if text.contains("[[") { text } else { "" }).filter_map(|event| match event {
        Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. }) => {
            Some(dest_url.trim_end_matches('\\').into())
        }
        _ => None,
    })
}

fn web_address(typed: &str) -> Option<String> {
    let is_safe = |scheme: &&str| {
        let start = typed.get(..scheme.len()).filter(|_| typed.len() > scheme.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    ["http://", "https://", "mailto:"].iter().find(|scheme| is_safe(scheme))?;
    Some(utf8_percent_encode(typed, UNSAFE).to_string())
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    line: Line,
    /// How deep each style is open, as a wiki cannot nest one in itself.
    styles: [usize; 3],
    /// The next number in each open list.
    lists: Vec<Option<u64>>,
    /// Whether the open item has had its line, so that more words continue it.
    has_item: bool,
    /// Whether the last block is a list that is still open.
    is_listing: bool,
    quotes: usize,
    rows: Vec<Vec<Line>>,
}

pub fn blocks(text: &str, resolve: &Resolve<'_>) -> Vec<Block> {
    let level = |event| {
        if let Event::Start(Tag::Heading { level, .. }) = event { Some(level) } else { None }
    };
    let (top, mut reader) = (parser(text).filter_map(level).min(), Reader::default());
    let mut events = parser(text).into_offset_iter();
    while let Some((event, source)) = events.next() {
        match event {
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                let words = words_within(&mut events);
                let words = if words.trim().is_empty() { &*dest_url } else { &words };
                let address = if link_type == LinkType::Email {
                    format!("mailto:{dest_url}")
                } else {
                    dest_url.to_string()
                };
                reader.add(match (link_type, web_address(&address)) {
                    (LinkType::WikiLink { .. }, _) => {
                        resolve(dest_url.trim_end_matches('\\'), words)
                    }
                    (_, Some(address)) => Line(vec![Span::Web(address, words.into())]),
                    (_, None) => text[source].into(),
                });
            }
            Event::Start(Tag::CodeBlock(_)) => {
                reader.flush();
                let lines = words_within(&mut events).lines().map(String::from).collect();
                reader.push(Block::Code(lines));
            }
            Event::Start(Tag::Heading { level, .. }) => {
                reader.flush();
                let heading = if Some(level) == top { Block::Heading } else { Block::Subheading };
                let words = words_within(&mut events).replace('\n', " ");
                (!words.trim().is_empty()).then(|| reader.push(heading(words)));
            }
            other => reader.take(other),
        }
    }
    reader.flush();
    reader.blocks
}

/// The plain words up to the end of the element that has just begun.
fn words_within<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) -> String {
    let (mut words, mut depth) = (String::new(), 0);
    for (event, _) in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => words += &text,
            _ => words.push(' '),
        }
    }
    words
}

impl Reader {
    fn add(&mut self, more: Line) {
        self.line = std::mem::take(&mut self.line).then(more);
    }

    fn push(&mut self, block: Block) {
        self.is_listing = false;
        self.blocks.push(block);
    }

    fn style(&mut self, style: Style, opens: bool) {
        let depth = &mut self.styles[style as usize];
        *depth = if opens { *depth + 1 } else { depth.saturating_sub(1) };
        if *depth == usize::from(opens) {
            self.line.0.push(if opens { Span::Open(style) } else { Span::Close(style) });
        }
    }

    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::InlineHtml(text) => self.add(Line::from(&*text)),
            Event::Html(text) => {
                let gap = if self.line.is_empty() { "" } else { "\n" };
                self.add(format!("{gap}{}", text.trim()).into());
            }
            Event::Code(text) => self.line.0.push(Span::Code(text.to_string())),
            Event::SoftBreak => self.add(" ".into()),
            Event::HardBreak => self.add("\n".into()),
            Event::Start(Tag::Emphasis) => self.style(Style::Emphasis, true),
            Event::Start(Tag::Strong) => self.style(Style::Strong, true),
            Event::Start(Tag::Strikethrough) => self.style(Style::Struck, true),
            Event::End(TagEnd::Emphasis) => self.style(Style::Emphasis, false),
            Event::End(TagEnd::Strong) => self.style(Style::Strong, false),
            Event::End(TagEnd::Strikethrough) => self.style(Style::Struck, false),
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let cell = std::mem::take(&mut self.line);
                self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            Event::End(TagEnd::Table) => self.end_table(),
            other => self.take_structure(other),
        }
    }

    fn take_structure(&mut self, event: Event<'_>) {
        self.flush();
        match event {
            Event::Rule => self.push(Block::Rule),
            Event::Start(Tag::List(first)) => self.lists.push(first),
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.is_listing &= !self.lists.is_empty();
            }
            Event::Start(Tag::Item) => self.has_item = false,
            Event::Start(Tag::BlockQuote(_)) => self.quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => self.quotes -= 1,
            _ => {}
        }
    }

    fn end_table(&mut self) {
        let mut rows = std::mem::take(&mut self.rows).into_iter();
        let head = rows.next().into_iter().flatten().map(|cell| cell.texts().collect()).collect();
        let rows = rows.map(|row| row.into_iter().map(|line| Cell { kind: "", line }).collect());
        self.push(Block::Table(Table {
            kind: "notes",
            head,
            rows: rows.collect(),
            foot: Vec::new(),
        }));
    }

    /// Puts the words so far where they belong.
    fn flush(&mut self) {
        let line = std::mem::take(&mut self.line);
        if line.is_empty() {
            return;
        } else if self.lists.is_empty() {
            return self.push(match self.quotes {
                0 => Block::Paragraph(line),
                depth => Block::Discussion(vec![Item::new(depth.min(DEEPEST), line)]),
            });
        } else if !self.is_listing {
            self.push(Block::List(Vec::new()));
            (self.is_listing, self.has_item) = (true, false);
        }
        let (Some(Block::List(items)), depth) = (self.blocks.last_mut(), self.lists.len()) else {
            return;
        };
        match items.last_mut() {
            Some(last) if self.has_item => {
                last.line = std::mem::take(&mut last.line).text("\n").then(line)
            }
            last => {
                let (next, deepest) =
                    (&mut self.lists[depth - 1], last.map_or(1, |last| last.depth + 1));
                items.push(Item { depth: depth.min(deepest).min(DEEPEST), number: *next, line });
                *next = next.map(|number| number + 1);
            }
        }
        self.has_item = true;
    }
}
