//! The Talk page's rules: those in force, each change with its reason, and what people said of them.

use super::Site;
use super::talk::{DEEPEST, signature};
use crate::engine::event::{Event, RuleChanged, RuleCommented};
use crate::engine::rules::{self, options::Topic};
use crate::error::Result;
use crate::history::disputes::day_of;
use crate::history::story::Cast;
use crate::pages::model::{Block, Item, Line};
use crate::store::Row;
use crate::text::{names, sentence};

/// "Changed on 3 Mar 2015 (#4): WHAT. Reason: WHY."
fn change(site: &Site<'_>, action: u64, label: &str, what: &str, why: Option<&String>) -> Line {
    let when = match (site.places.night_of(action), site.places.night_by(action)) {
        (Some(date), _) => Line::from("on ").then(site.night_link(Some(date))),
        (None, Some(date)) => Line::from("after ").then(site.night_link(Some(date))),
        (None, None) => Line::from("before the first night"),
    };
    let why = why.map(|why| sentence(format!(" Reason: {why}"))).unwrap_or_default();
    let cited = Line::strong(label).text(" ").then(when).text(" (").then(site.cite(action));
    cited.text(&format!("): {what}.{why}"))
}

fn option_changed(site: &Site<'_>, action: u64, changed: &RuleChanged) -> Vec<Item> {
    let RuleChanged { option, value, was, why } = changed;
    let told = |label, what: String| Item::new(1, change(site, action, label, &what, why.as_ref()));
    if was == value {
        return vec![told("Confirmed", format!("{option} stays {value}"))];
    }
    let known = rules::of(site.state).options().iter().find(|known| known.name == option);
    let meaning = known.map_or("", |known| known.meaning(was));
    vec![
        told("Changed", format!("{option}, from {was} to {value}")),
        Item::new(2, format!("Until then: {meaning}")),
    ]
}

/// Takes the comments that belong here out of those that are left.
fn comments(
    site: &Site<'_>,
    left: &mut Vec<(Row, Event)>,
    belongs: impl Fn(&RuleCommented) -> bool,
) -> Option<Block> {
    let (cast, mut items) = (Cast::of(site.state), Vec::new());
    left.retain(|(row, event)| match event {
        Event::RuleCommented(e) if belongs(e) => {
            let line = Line::from(&e.text).text(&signature(cast.person(e.by), day_of(&row.at)));
            items.push(Item::new(DEEPEST.min(items.len() + 1), line));
            false
        }
        _ => true,
    });
    (!items.is_empty()).then_some(Block::Discussion(items))
}

pub fn in_force(site: &Site<'_>) -> Result<Vec<Block>> {
    let (game, past) = (rules::of(site.state), site.past);
    let topics = game.topics(&site.veil.without_definitions(&past, site.state)?);
    let house_rules = past.house_rules()?;
    let changes = past.standing_of_kinds(&["rule_changed", "game_defined"])?;
    let left = &mut past.standing_of_kinds(&["rule_commented"])?;
    let mut blocks = vec![Block::text(match (topics.is_empty(), house_rules.is_empty()) {
        (false, _) => format!(
            "{}, as this table plays it now. Each fight stands under the rules of its day.",
            game.title()
        ),
        (true, false) => "The table keeps its game's rules itself, with these of its own.".into(),
        (true, true) => {
            "The table keeps its game's rules itself, and has written no house rules.".into()
        }
    })];
    blocks.extend(Block::any_bullets(changes.iter().filter_map(|(row, event)| match event {
        Event::GameDefined(e) if row.action > 1 => {
            Some(change(site, row.action, "Changed", &e.change(), e.why.as_ref()))
        }
        _ => None,
    })));
    let topic = |topic: Topic, left: &mut Vec<(Row, Event)>| {
        let rules = topic.rules.into_iter().map(|(depth, text)| Item::new(depth, text));
        let changed = changes.iter().flat_map(|(row, event)| match event {
            Event::RuleChanged(e) if topic.options.contains(&e.option.as_str()) => {
                option_changed(site, row.action, e)
            }
            _ => Vec::new(),
        });
        let is_about = |name: &str| name == topic.heading || topic.options.contains(&name);
        [Block::Heading(topic.heading.into()), Block::List(rules.chain(changed).collect())]
            .into_iter()
            .chain(comments(site, left, |e| !e.house && is_about(&e.rule)))
    };
    let (formulas, in_words): (Vec<_>, Vec<_>) =
        topics.into_iter().partition(|own| own.is_formulas);
    blocks.extend(in_words.into_iter().flat_map(|own| topic(own, left)));
    let formulas: Vec<Block> = formulas.into_iter().flat_map(|own| topic(own, left)).collect();
    blocks.extend((!house_rules.is_empty()).then(|| Block::Heading("House rules".into())));
    for rule in &house_rules {
        let line = Line::labelled(&rule.title, &rule.text);
        match blocks.last_mut() {
            Some(Block::List(items)) => items.push(Item::new(1, line)),
            _ => blocks.push(Block::bullets([line])),
        }
        blocks.extend(comments(site, left, |e| e.house && names::same(&e.rule, &rule.title)));
    }
    while let Some((_, Event::RuleCommented(first))) = left.first().cloned() {
        blocks.push(Block::Heading(format!("{} (no longer in force)", first.rule).into()));
        blocks.extend(comments(site, left, |e| e.rule == first.rule));
    }
    blocks.extend(
        (!formulas.is_empty()).then(|| Block::Fold("The formulas that Rollbook follows".into())),
    );
    blocks.extend(formulas);
    Ok(blocks)
}
