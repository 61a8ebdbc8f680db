//! Giving and ending an effect by hand.

use crate::engine::event::{Entry, FigureId, Lasts, Tie, is_default};
use crate::engine::rules::layout::Changeable;
use crate::engine::rules::sheet::{self, Pair};
use crate::engine::rules::{Draft, effects, turns};
use crate::error::{Fix, Notice, Result, refuse};
use crate::text::{Word, names};
use serde::{Deserialize, Serialize};

/// An effect as it was typed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NewEffect {
    pub effect: Word,
    #[serde(default, skip_serializing_if = "is_default")]
    pub changes: Vec<Pair>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasts: Option<Word>,
    /// It ends when the figure loses this condition.
    #[serde(default, rename = "while", skip_serializing_if = "is_default")]
    pub tied_to: Option<Word>,
}

pub fn add(draft: &mut Draft<'_>, id: FigureId, new: &NewEffect) -> Result<()> {
    let figure = draft.figure(id)?;
    turns::require_not(draft, &figure, &["dead"])?;
    for (key, change) in &new.changes {
        let is_a_total = ["actions", "condition"].iter().any(|word| names::same(word, key))
            || ["regain:", "lose:"].iter().any(|start| names::fold(key).starts_with(start));
        if !is_a_total && change.bytes().all(|b| b.is_ascii_digit()) && !change.is_empty() {
            refuse!("{key}={change} could be a change or a new total"; "an effect is a change: put + or - before the number, as in +{change}");
        }
    }
    if figure.effects.iter().any(|old| names::same(&old.name, &new.effect)) {
        let notice = format!(
            "{} was under {} already. This replaces it, and the two do not add up.",
            figure.name, new.effect
        );
        draft.notices.push(Notice::from(notice));
    }
    give(draft, id, new)
}

pub fn give(draft: &mut Draft<'_>, id: FigureId, new: &NewEffect) -> Result<()> {
    let figure = draft.figure(id)?;
    let mut effect = effects::read_effect(&draft.state, &figure, &new.effect, &new.changes)?;
    effect.lasts = new.lasts.as_deref().map(effects::read_lasts).transpose()?;
    let is_rolled = |change: &Entry| {
        draft
            .rules
            .layout()
            .row(&change.key)
            .is_some_and(|row| row.changeable == Changeable::ByDice)
    };
    if effect.lasts == Some(Lasts::Use) && !effect.changes.iter().any(is_rolled) {
        refuse!("{} changes nothing that is part of one roll, so no roll would use it up", effect.name; "give it another duration, such as turn");
    }
    if let Some(typed) = &new.tied_to {
        let condition = sheet::own_name(typed)?;
        if !figure.is(&condition) && !effect.conditions.contains(&condition) {
            let add = Fix::new("give the condition first", "condition").arg("name", &figure.name);
            refuse!("{} is not {condition}", figure.name; fix(add.arg("change", "add").arg("condition", &condition)));
        }
        effect.tie = Some(Tie { figure: id, condition });
    }
    effects::give(draft, id, effect)
}

pub fn end(draft: &mut Draft<'_>, id: FigureId, name: &str) -> Result<()> {
    let figure = draft.figure(id)?;
    if figure.effects.is_empty() {
        refuse!(NotFound, "{} is under no effect", figure.name; "name someone else");
    }
    let what = format!("effect on {}", figure.name);
    let name =
        names::choose(&what, name, figure.effects.iter().map(|effect| effect.name.as_str()))?;
    effects::end(draft, id, |effect| effect.name == name)
}
