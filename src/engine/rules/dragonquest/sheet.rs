//! What a sheet may say, and what follows from it.

use super::data::{self, ARMOUR, OLDEST_ARMOUR, SHIELDS};
use super::weapons::{self, Hands, UNARMED, Weapon, weapon_names};
use super::{initiative, injuries, lasting, magic, pulse, wounds};
use crate::engine::event::{FigureId, Value};
use crate::engine::rules::sheet::{
    self, ANY, CheckedLine, Field, Kind, NOT_NEGATIVE, exact_key, own_name,
};
use crate::engine::rules::{self, Draft};
use crate::engine::state::{Figure, State};
use crate::error::{Fix, Notice, Result, refuse};
use crate::text::{Word, and_list, capitalised, names};

pub const CHARACTERISTICS: [&str; 8] = ["ps", "md", "ag", "ma", "wp", "en", "ft", "pc"];
pub const BEAUTY: &str = "pb";
const OTHERS: [&str; 17] = [
    BEAUTY,
    "tmr",
    "shield-md",
    "cast-bonus",
    "initiative-bonus",
    "armour",
    "magic-defence",
    "strike-bonus",
    "damage-bonus",
    "warrior",
    "milsci",
    "assassin",
    "legs",
    "resistance",
    "sentient",
    "mage",
    "ambidextrous",
];
pub const RANKED: [&str; 7] =
    ["weapon", "shield", "spell", "ritual", "talent", "skill", "language"];
/// Lines that may also be given for one weapon, as `strike-bonus:glaive`.
pub const WEAPON_LINES: [&str; 2] = ["strike-bonus", "damage-bonus"];
/// The skills that have a line of their own, and what each is called in a list of skills.
pub const SKILL_LINES: [(&str, &str); 3] =
    [("warrior", "warrior"), ("milsci", "military-scientist"), ("assassin", "assassin")];

// Markers.
pub const IN_HAND: &str = "in-hand";
pub const BOTH_HANDS: &str = "both-hands";
pub const ARMOUR_LOST: &str = "armour-lost";

fn keys() -> impl Iterator<Item = &'static str> + Clone {
    CHARACTERISTICS.into_iter().chain(OTHERS)
}

pub fn field(typed: &str, state: &State) -> Result<Field> {
    let Some((kind, name)) = typed.split_once(':') else {
        let key = exact_key(&typed.replace("defense", "defence"), keys()).map(Word::from).map_err(
            |error| match exact_key(typed, weapon_names(state)) {
                Ok(weapon) => error.hint(format!("did you mean weapon:{weapon}=RANK?")),
                Err(_) => error,
            },
        )?;
        let kind = match key.as_str() {
            "en" | "ft" => Kind::Pool(1),
            "armour" => Kind::Read(armour),
            "sentient" | "mage" | "ambidextrous" => sheet::YES_OR_NO,
            "tmr" => Kind::Read(movement),
            "magic-defence" | "strike-bonus" | "damage-bonus" | "resistance" | "cast-bonus"
            | "initiative-bonus" => ANY,
            _ => NOT_NEGATIVE,
        };
        return Ok(Field { key, kind });
    };
    let kind = exact_key(kind, RANKED.into_iter().chain(magic::FIGURES).chain(WEAPON_LINES))?;
    let name: Word = match kind {
        "weapon" | "strike-bonus" | "damage-bonus" => exact_key(name, weapon_names(state))
            .map(Word::from)
            .map_err(|_| weapons::unknown(state, name))?,
        "shield" => {
            let name = names::slug(name);
            names::choose(
                "shield",
                name.trim_end_matches("-shield"),
                SHIELDS.map(|(name, _)| name),
            )?
            .into()
        }
        _ => own_name(name)?,
    };
    let takes = match kind {
        "shield" => Kind::Number(0..=best_shield_rank(state, &name) as i32),
        "chance" | "strike-bonus" | "damage-bonus" => ANY,
        "resist" => Kind::Read(magic::resistance),
        "damage" => sheet::DICE,
        "lasts" => Kind::Read(|typed| lasting::pulses(typed).map(Value::Number)),
        _ => NOT_NEGATIVE,
    };
    Ok(Field { key: format!("{kind}:{name}").into(), kind: takes })
}

/// A number, or for a creature that also flies or swims two, as `10/1`.
fn movement(typed: &str) -> Result<Value> {
    let rate = |typed| sheet::within(typed, &(0..=crate::limits::NUMBER));
    match typed.split_once('/') {
        Some((one, other)) => Ok(format!("{}/{}", rate(one)?, rate(other)?).as_str().into()),
        None => rate(typed).map(Value::Number),
    }
}

fn armour(typed: &str) -> Result<Value> {
    if !typed.starts_with(char::is_alphabetic) {
        return sheet::within(typed, &(0..=crate::limits::NUMBER)).map(Value::Number);
    }
    let among = |count| names::choose("value", typed, ARMOUR[..count].iter().map(|kind| kind.0));
    among(OLDEST_ARMOUR).or_else(|_| among(ARMOUR.len())).map(Value::from)
}

pub fn best_shield_rank(state: &State, shield: &str) -> i64 {
    if shield == "main-gauche" && super::by_the_book(state) { 10 } else { 5 }
}

pub fn complete(lines: &mut Vec<CheckedLine>) -> Option<String> {
    let missing: Vec<&str> = CHARACTERISTICS
        .into_iter()
        .filter(|key| lines.iter().all(|line| line.key != *key))
        .collect();
    let usual = |key: &str| if key == "ft" { 20 } else { 15 };
    lines.extend(missing.iter().map(|key| CheckedLine::number(key, usual(key))));
    lines.sort_by_key(|line| {
        CHARACTERISTICS.iter().position(|key| line.key == *key).unwrap_or(usize::MAX)
    });
    let taken = and_list(missing.iter().map(|key| format!("{} {}", label(key), usual(key))));
    (!missing.is_empty()).then(|| format!("not given, so taken as {taken}."))
}

pub fn after_change(draft: &mut Draft<'_>, id: FigureId, lines: &[CheckedLine]) -> Result<()> {
    let is_a_warrior = |line: &CheckedLine| line.key.ends_with("warrior") && line.value.is_some();
    if lines.iter().any(is_a_warrior) && !super::by_the_book(&draft.state) {
        let book = Fix::new("add its bonuses", "rule set").arg("option", "book").arg("value", "on");
        draft
            .notices
            .push(Notice::from("Warrior counts only for initiative.").fix(book).concerning(id));
    }
    notice_burdens(draft, &*draft.figure(id)?, lines);
    for line in lines {
        let held = draft
            .figure(id)?
            .marker_text(IN_HAND)
            .is_some_and(|weapon| line.key.strip_prefix("weapon:") == Some(weapon));
        match (line.key.as_str(), &line.value) {
            ("armour", _) => draft.set_marker(id, ARMOUR_LOST, None)?,
            (key, None) if CHARACTERISTICS.contains(&key) => {
                refuse!("{key} cannot be struck from a sheet"; "give it a number")
            }
            (_, None) if held => draft.set_marker(id, IN_HAND, None)?,
            _ => {}
        }
    }
    Ok(())
}

/// A sheet may allow for its armour and shield already, so the book's losses are only offered.
fn notice_burdens(draft: &mut Draft<'_>, figure: &Figure, lines: &[CheckedLine]) {
    if figure.foe || !super::by_the_book(&draft.state) {
        return;
    }
    let is_new = |key: &str| lines.iter().any(|line| line.key == key);
    let mut offer = |text: String, label: String, line: String| {
        let set = Fix::new(label, "character set").arg("name", &figure.name).arg("sheet", line);
        draft.notices.push(Notice::from(text).fix(set).concerning(figure.id));
    };
    if let Some(worn) = figure.text("armour").filter(|_| is_new("armour"))
        && let loss @ 1.. = data::look_up(&data::AG_IN_ARMOUR, worn)
    {
        let (name, left) = (&figure.name, (figure.number("ag").unwrap_or(0) - loss).max(0));
        let text = format!("{name}'s AG should allow for the {loss} lost to {}.", label(worn));
        offer(text, format!("lower it to {left}"), format!("ag={left}"));
    }
    if let Some((shield, _)) = figure.ranks("shield").next()
        && is_new(&format!("shield:{shield}"))
        && figure.entry("shield-md").is_none()
        && let loss @ 1.. = data::look_up(&data::MD_WITH_A_SHIELD, shield)
    {
        let text = format!("A {} shield costs {loss} MD, which is not counted yet.", label(shield));
        offer(text, "count it".into(), format!("shield-md={loss}"));
    }
}

/// The name of one of `known`, or a new name, unless it looks like a slip for a known one.
pub fn known_or_new(what: &str, typed: &str, known: &[&str]) -> Result<Word> {
    let pairs: Vec<(&str, &str)> = known.iter().map(|name| (*name, *name)).collect();
    // Short words that differ by a letter are often both meant: light and sight, trip and grip.
    let slip = |name: &&str| {
        name.len() > 5 && strsim::damerau_levenshtein(&names::fold(name), &names::fold(typed)) <= 1
    };
    if names::matches(typed, &pairs).is_empty() && !known.iter().any(slip) {
        return own_name(typed);
    }
    names::find(what, typed, &pairs).map(Word::from)
}

pub fn rank(figure: &Figure, kind: &str, name: &str) -> Option<i64> {
    figure.ranks(kind).find(|(known, _)| *known == name).map(|(_, rank)| rank)
}

/// A rank from the skill's own line, if it has one, or else from the list of skills.
pub fn skill_rank(figure: &Figure, skill: &str, revision: u32) -> Option<i64> {
    let Some((line, listed)) = SKILL_LINES.into_iter().find(|row| skill == row.0 || skill == row.1)
    else {
        return rank(figure, "skill", skill);
    };
    let in_the_list = || rank(figure, "skill", listed).or(rank(figure, "skill", line));
    figure.number(line).or_else(|| in_the_list().filter(|_| revision >= 3))
}

pub fn see_status(figure: &Figure) -> Fix {
    Fix::new("see how they stand", "status").arg("name", &figure.name)
}

/// The first weapon on the sheet, until another is used.
pub fn held_name(figure: &Figure) -> &str {
    let first = || figure.ranks("weapon").next().map(|(name, _)| name);
    figure.marker_text(IN_HAND).or_else(first).filter(|_| !figure.is("disarmed")).unwrap_or(UNARMED)
}

pub fn in_hand(state: &State, figure: &Figure) -> Result<Weapon> {
    let weapon = weapons::weapon(state, held_name(figure))?;
    let gripped = weapon.hands == Hands::Either && figure.marker(BOTH_HANDS).is_some();
    Ok(Weapon { gripped, ..weapon })
}

pub fn take_in_hand(draft: &mut Draft<'_>, id: FigureId, weapon: &Weapon) -> Result<()> {
    draft.set_marker(id, BOTH_HANDS, weapon.gripped.then_some(Value::Number(1)))?;
    if held_name(&*draft.figure(id)?) == weapon.name {
        Ok(())
    } else {
        draft.set_marker(id, IN_HAND, Some(weapon.name.as_str().into()))
    }
}

/// Of what is worn, without effects.
pub fn protection(figure: &Figure) -> i64 {
    let worn = match figure.entry("armour") {
        Some(Value::Text(name)) => data::look_up(&ARMOUR, name),
        _ => figure.number("armour").unwrap_or(0),
    };
    (worn - figure.marker_number(ARMOUR_LOST).unwrap_or(0)).max(0)
}

pub fn label(key: &str) -> String {
    match key.split_once(':') {
        _ if CHARACTERISTICS.contains(&key) || [BEAUTY, "tmr"].contains(&key) => key.to_uppercase(),
        _ if key == "milsci" => "Military Scientist".into(),
        _ if key == "shield-md" => "MD lost to the shield".into(),
        _ if key == "defence" => "Defence".into(),
        Some(("ft", name)) => format!("FT: {}", name.replace('-', " ")),
        Some((kind, name)) => {
            format!("{}: {}", capitalised(&kind.replace('-', " ")), name.replace('-', " "))
        }
        None if OTHERS.contains(&key) => capitalised(&key.replace('-', " ")),
        None => key.replace('-', " "),
    }
}

pub fn remarks(state: &State, figure: &Figure) -> Vec<String> {
    let mut remarks = Vec::new();
    if figure.first_of(wounds::DOWN).is_none() {
        remarks.extend(
            Some(held_name(figure))
                .filter(|name| *name != UNARMED)
                .map(|name| format!("holds the {}", label(name))),
        );
        remarks.extend(
            initiative::intention(figure)
                .map(|intention| format!("intends {}", intention.replace([':', '-'], " "))),
        );
        remarks.extend(
            figure
                .marker_text(magic::PREPARED)
                .map(|spell| format!("has prepared {}", rules::wording::thing_label(state, spell))),
        );
        remarks.extend(figure.marker(pulse::MUST_PASS).map(|_| "loses a pulse to shock".into()));
        remarks.extend(pulse::is_fumbling(figure).then(|| "fumbled (-10 IV)".into()));
    }
    remarks.extend(figure.marker(ARMOUR_LOST).map(|_| match figure.foe {
        true => "armour damaged".into(),
        false => format!("armour damaged (protection {})", protection(figure)),
    }));
    remarks.extend(injuries::places(figure).map(|place| match injuries::count_at(figure, place) {
        ..=1 => format!("injured ({place})"),
        count => format!("injured {count} times ({place})"),
    }));
    remarks.extend(lasting::remarks(figure));
    remarks
}
