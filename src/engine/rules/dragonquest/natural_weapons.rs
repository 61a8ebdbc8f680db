//! A monster's attacks, as a stat block gives them: `Weapons: Bite: Base Chance of 65%, -2 damage`.

use super::weapons;
use crate::engine::decide::Definition;
use crate::engine::rules::sheet::Sheet;
use crate::engine::state::State;
use crate::text::names;

/// Every monster's bite shares one definition with this chance, and its sheet has the difference.
/// A weapon named after its owner would unmask one who is in disguise.
const USUAL_BASE: i64 = 50;
const MARK: &str = "base chance";

/// What the line adds to a sheet, if it gives an attack. All of it is kept as a note too.
pub fn read(line: &str, state: &State) -> Option<Sheet> {
    let (lower, mut sheet) = (line.to_lowercase(), Sheet::default());
    let parts: Vec<&str> = lower.split(MARK).take(10).collect();
    for pair in parts.windows(2) {
        let (name, (base, damage)) = (name_ending(pair[0])?, figures(pair[1])?);
        let known = weapons::weapon_names(state).find(|known| names::same(known, &name));
        let known = known.and_then(|known| weapons::weapon(state, known).ok());
        let name = known.as_ref().map_or(name, |known| known.name.to_string());
        let (usual_base, usual_damage) = match known {
            Some(known) => (known.base?, known.damage),
            None => {
                let figures = [
                    ("base", USUAL_BASE.to_string()),
                    ("damage", "0".into()),
                    ("class", "none".into()),
                ];
                let figures = figures.map(|(key, value)| (key.into(), value)).into();
                let (what, name) = ("weapon".into(), name.as_str().into());
                sheet.luggage.definitions.push(Definition { what, name, figures });
                (USUAL_BASE, 0)
            }
        };
        let lines = [
            ("weapon", 0),
            ("strike-bonus", base - usual_base),
            ("damage-bonus", damage - usual_damage),
        ];
        let lines = lines.into_iter().filter(|(key, number)| *key == "weapon" || *number != 0);
        sheet
            .pairs
            .extend(lines.map(|(key, number)| (format!("{key}:{name}"), number.to_string())));
    }
    sheet.pairs.push(("text:weapons".into(), line.into()));
    (parts.len() > 1).then_some(sheet)
}

/// The one or two words that stand alone just ahead of the chance. In a sentence, no word does.
fn name_ending(before: &str) -> Option<String> {
    let before = before.trim_end_matches(|c: char| !c.is_alphabetic());
    let name = before.rsplit([':', ';', ',', '.', ')']).next()?;
    let words: Vec<&str> = name.split_whitespace().skip_while(|word| *word == "and").collect();
    let is_a_name = (1..=2).contains(&words.len()) && !words[0].starts_with("weapon");
    (is_a_name && words.concat().chars().all(char::is_alphabetic)).then(|| words.join("-"))
}

/// The first number, and the signed one beside the word "damage".
fn figures(after: &str) -> Option<(i64, i64)> {
    let after = after.replace(['−', '–'], "-");
    let words = after.split(|c: char| c.is_whitespace() || ",;:.()%".contains(c));
    let words: Vec<&str> = words.filter(|word| !["", "of", "is"].contains(word)).collect();
    let number = |word: &str| word.parse::<i16>().ok().map(i64::from);
    let damage = words.windows(2).find_map(|two| match two {
        ["damage", signed] | [signed, "damage"] if signed.starts_with(['+', '-']) => number(signed),
        _ => None,
    });
    Some((number(words.first()?)?, damage?))
}
