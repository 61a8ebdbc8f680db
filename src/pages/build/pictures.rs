//! Pictures on the pages.

use super::Site;
use crate::engine::event::{PageId, Picture, PictureAdded};
use crate::history::pictures::kind_of_foe;
use crate::history::writings::page_name;
use crate::pages::Format;
use crate::pages::model::{Block, Card, Image, Line};
use crate::text::notes::Target;
use std::collections::BTreeMap;

impl Site<'_> {
    pub(super) fn image(&self, picture: &Picture, words: &str) -> Image {
        let [file, small] = picture.files();
        let mut shown = self.shown.borrow_mut();
        shown.insert(file.clone(), picture.hash.clone());
        // A wiki makes its own small versions.
        if self.format != Format::Mediawiki {
            shown.insert(small.clone(), picture.small.clone());
        }
        let (width, height) = (picture.width, picture.height);
        Image { file, small, width, height, words: words.into(), is_captioned: false }
    }

    /// By file, the hash of each picture that the pages have shown since this was last asked.
    pub fn take_pictures(&self) -> BTreeMap<String, String> {
        self.shown.take()
    }

    fn added(&self, added: &PictureAdded, page: &PageId) -> Image {
        let words = added.caption.clone().unwrap_or(page_name(page, self.state));
        Image { is_captioned: added.caption.is_some(), ..self.image(&added.picture, &words) }
    }
}

/// The picture that a page leads with: the latest of its own, or the one that its front matter names.
pub fn main(site: &Site<'_>, page: &PageId) -> Option<Image> {
    let named = || {
        let file = site.writings.of(page)?.note().front.picture()?;
        Some(site.image(site.pictures.embedded(page, &file)?, &page_name(page, site.state)))
    };
    site.pictures.of(page).pop().map(|added| site.added(added, page)).or_else(named)
}

/// For a card: the page's main picture, or else the first in its text.
pub fn any(site: &Site<'_>, page: &PageId) -> Option<Image> {
    main(site, page).or_else(|| {
        let writing = site.writings.of(page).filter(|_| !site.pictures.0.is_empty())?;
        let picture = writing.note().targets().into_iter().find_map(|target| match target {
            Target::Picture(file) => site.pictures.embedded(page, &file),
            _ => None,
        });
        Some(site.image(picture?, &page_name(page, site.state)))
    })
}

/// A page's own pictures, without its main one if that is shown already.
pub fn gallery(site: &Site<'_>, page: &PageId, has_main: bool) -> Vec<Block> {
    let mut all = site.pictures.of(page);
    all.pop_if(|_| has_main);
    let card = |added: &PictureAdded| Card {
        image: Some(site.added(added, page)),
        title: Line::default(),
        line: Line::default().text(added.caption.as_deref().unwrap_or_default()),
    };
    let cards: Vec<Card> = all.into_iter().map(card).collect();
    Vec::from_iter((!cards.is_empty()).then_some(Block::Cards("gallery", cards)))
}

/// The faces of those of a fight's foes who have one.
pub fn foes<'n>(site: &Site<'_>, names: impl Iterator<Item = &'n str>) -> Option<Block> {
    let kinds: BTreeMap<_, _> =
        names.filter_map(|name| Some((kind_of_foe(name), site.pictures.of_foe(name)?))).collect();
    let card = |(name, added): (&str, &PictureAdded)| Card {
        image: Some(site.image(&added.picture, name)),
        title: name.into(),
        line: Line::default(),
    };
    (!kinds.is_empty()).then(|| Block::Cards("faces", kinds.into_iter().map(card).collect()))
}
