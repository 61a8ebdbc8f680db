//! The HTML of a Foundry message, where some modules keep their only record of the dice.

use super::html::{self, Element};
use super::{Die, Kind, Message, Roll, face, foundry, one_line, total};
use crate::limits;
use crate::text::Word;
use std::collections::{HashMap, HashSet};

pub fn may_matter(content: &str) -> bool {
    ["dice-roll", "data-roll", "data-visibility", "secret", "gm-only"]
        .iter()
        .any(|sign| content.contains(sign))
}

fn is_secret(element: Element<'_>) -> bool {
    let audience = element.attribute("data-visibility");
    audience.is_some_and(|audience| audience != "all")
        || element.is("secret")
        || element.is("gm-only")
}

fn drawn_die(item: Element<'_>) -> Option<Die> {
    let kind = match item.sides() {
        _ if item.tag() != "li" || !item.is("roll") => return None,
        _ if item.is("fatedie") => Kind::Fudge,
        sides => Kind::of(sides?),
    };
    let value = face(&item.text_without(|inner| inner.tag() == "li"), kind)?;
    Some(kind.showing(value, item.is("discarded") || item.is("rerolled")))
}

/// The roll that this element draws, without any that are drawn inside it.
fn drawn(element: Element<'_>) -> Option<Roll> {
    if let Some(encoded) = element.attribute("data-roll") {
        let json = percent_encoding::percent_decode_str(encoded).decode_utf8_lossy();
        return foundry::roll(&serde_json::from_str(&json).ok()?);
    } else if !element.is("dice-roll") {
        return None;
    }
    let parts = || {
        element
            .within(|inner| inner.is("dice-roll") || is_secret(inner))
            .filter(|inner| !is_secret(*inner))
    };
    let text = |class| {
        parts()
            .find(|part| part.is(class) && !part.is("ignored"))
            .map(|part| part.text_without(is_secret))
    };
    let (formula, sum) = (text("dice-formula").unwrap_or_default(), text("dice-total"));
    Roll::new(&formula, sum.as_deref().and_then(total), parts().filter_map(drawn_die).collect())
}

/// The dice that a message stores, which its card may draw again, whole or in pieces.
struct Stored {
    left: HashMap<(Kind, i64), usize>,
    whole: HashSet<(Word, Vec<i64>)>,
}

fn counted<'a>(dice: impl Iterator<Item = &'a Die>) -> HashMap<(Kind, i64), usize> {
    let mut counts = HashMap::new();
    dice.for_each(|die| *counts.entry((die.kind, die.value)).or_default() += 1);
    counts
}

fn signature(roll: &Roll) -> (Word, Vec<i64>) {
    (roll.formula.clone(), roll.dice.iter().map(|die| die.value).collect())
}

impl Stored {
    fn new(rolls: &[Roll]) -> Self {
        Self {
            left: counted(rolls.iter().flat_map(|roll| &roll.dice)),
            whole: rolls.iter().map(signature).collect(),
        }
    }

    fn repeats(&mut self, roll: &Roll) -> bool {
        let wanted = counted(roll.dice.iter());
        let has_all = wanted.iter().all(|(die, count)| self.left.get(die) >= Some(count));
        for (die, count) in wanted.into_iter().filter(|_| has_all) {
            self.left.entry(die).and_modify(|left| *left -= count);
        }
        has_all || self.whole.contains(&signature(roll))
    }
}

/// Adds the rolls that only the card has, and gives its title.
pub fn read(content: &str, message: &mut Message) -> Option<Word> {
    let (tree, mut stored) = (html::parse(content), Stored::new(&message.rolls));
    message.unread += usize::from(tree.root().is_none());
    for element in tree.root()?.within(is_secret) {
        if is_secret(element) {
            let rolls = [element].into_iter().chain(element.within(|_| false)).filter_map(drawn);
            message.hidden_rolls += rolls.filter(|roll| !stored.repeats(roll)).count();
            message.hidden_parts += 1;
        } else {
            message.rolls.extend(drawn(element).filter(|roll| !stored.repeats(roll)));
        }
    }
    heading(tree.root()?, "item-name")
}

fn heading(root: Element<'_>, class: &str) -> Option<Word> {
    let found = root.within(is_secret).find(|element| element.is(class) && !is_secret(*element))?;
    one_line(&found.text_without(is_secret), limits::NAME_CHARS)
}

/// What a roll was for, without anything that only the GM was shown.
pub fn flavor(flavor: &str, message: &mut Message) -> Option<Word> {
    if !flavor.contains(['<', '&']) {
        return one_line(flavor, limits::NAME_CHARS);
    }
    let tree = html::parse(flavor);
    let root = tree.root()?;
    message.hidden_parts += root.within(is_secret).filter(|element| is_secret(*element)).count();
    heading(root, "action").or_else(|| one_line(&root.text_without(is_secret), limits::NAME_CHARS))
}
