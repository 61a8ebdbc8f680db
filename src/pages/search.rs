//! The HTML site's search index.

use super::model::{Block, Line, Page};
use crate::engine::event::to_json;

#[derive(Default)]
pub struct Index(String);

impl Index {
    pub fn add(&mut self, page: &Page) {
        let mut entries: Vec<(String, String)> = vec![(String::new(), page.address.name.clone())];
        let words = |line: &Line| line.texts().collect::<String>();
        for section in &page.sections {
            let here = |text: String| (section.id.clone(), text);
            entries.extend(section.heading.clone().map(here));
            for block in &section.blocks {
                match block {
                    Block::Heading(text) if !text.ends_with(char::is_numeric) => {
                        entries.push(here(text.clone()))
                    }
                    Block::Paragraph(line) => entries.push(here(words(line))),
                    Block::List(items) | Block::Discussion(items) => {
                        entries.extend(items.iter().map(|item| here(words(&item.line))))
                    }
                    Block::Actions(deeds) => entries.extend(
                        deeds.iter().map(|deed| (format!("a{}", deed.number), deed.story.clone())),
                    ),
                    _ => {}
                }
            }
        }
        self.0.extend([&to_json(&(&page.address.file, &page.address.name, entries)), ",\n"]);
    }

    pub fn into_script(mut self) -> String {
        self.0.insert_str(0, "window.rollbookIndex = [\n");
        self.0 + "];\n"
    }
}
