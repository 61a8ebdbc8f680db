//! The commands about what the players know of foes.

use super::encounter::waiting_notice;
use crate::app::bestiary::Bestiary;
use crate::app::describe::command;
use crate::app::encounters::{Group, Wings};
use crate::app::scope::VisibleLog;
use crate::app::{Plan, View, words::Words};
use crate::engine::event::FigureId;
use crate::error::{Fix, Result};
use crate::history::hidden_foes::{self, Identities};
use crate::text::{Word, and_list, names};
use serde::Serialize;

command! {
    /// List the foes as only you know them: true names, who is kept hidden, and who is in the wings
    List("foe list", "The foes", "foe list").reads() {}

    /// Keep a recurring foe's figures off the players' screens and the pages, in every night
    ///
    /// A player who downloads the record of an ended night can still dig them out, since checking the dice needs them.
    Hide("foe hide", "Keep its figures hidden", "foe hide Vex") {
        /// A foe who is at the table, has been, or is in the bestiary
        name: String = word("NAME", Prepared).label("Who"),
    }

    /// Stop keeping a foe's figures hidden
    Unhide("foe unhide", "Stop hiding its figures", "foe unhide Vex") {
        name: String = word("NAME", Text).label("Who"),
    }
}

/// The name that a foe has whenever it comes back.
fn own_name(visible: &VisibleLog<'_>, typed: &str) -> Result<String> {
    let identities = Identities::read(&visible.past)?;
    let entries = Bestiary(visible.past.log).all()?;
    let at_table = visible.state.foes().map(|foe| (foe.name.as_str(), &**identities.own_name(foe)));
    let met = identities.0.values().filter_map(|foe| foe.own_name()).map(Word::as_str);
    let others = met.chain(entries.iter().map(|entry| entry.name.as_str()));
    let others =
        others.filter(|name| visible.state.figures.called(name).is_none_or(|own| !own.foe));
    let mut known: Vec<_> = at_table.chain(others.map(|name| (name, name))).collect();
    let mut seen = std::collections::HashSet::new();
    known.retain(|(name, _)| seen.insert(names::fold(name)));
    let found = names::find("foe", typed, &known);
    found.map(String::from).map_err(|error| error.fix(Fix::new("see the foes", "foe list")))
}

impl Hide {
    pub fn plan(self) -> Result<Plan> {
        Plan::prepare(move |visible, _| {
            let name = own_name(visible, &self.name)?;
            hidden_foes::keep(visible.past.log, &name).map(|()| Kept { name, hidden: true })
        })
    }
}

impl Unhide {
    pub fn plan(self) -> Result<Plan> {
        Plan::prepare(move |visible, _| {
            let kept = hidden_foes::kept(visible.past.log)?;
            let find = |typed: &str| {
                names::choose("foe kept hidden", typed, kept.iter().map(String::as_str))
            };
            let name = find(&self.name).or_else(|error| {
                let by_alias = own_name(visible, &self.name).and_then(|name| find(&name));
                by_alias.map_err(|_| error.fix(Fix::new("see the foes", "foe list")))
            })?;
            hidden_foes::release(visible.past.log, name)?;
            Ok(Kept { name: name.into(), hidden: false })
        })
    }
}

impl List {
    pub fn plan(self) -> Result<Plan> {
        Plan::view(|visible| {
            let (identities, kept) =
                (Identities::read(&visible.past)?, hidden_foes::kept(visible.past.log)?);
            let foes = visible.state.foes().map(|foe| {
                let identity = identities.0.get(&foe.id);
                Listed {
                    id: foe.id,
                    name: foe.name.clone(),
                    true_name: identity.and_then(|own| own.true_name.clone()),
                    kept_hidden: kept
                        .iter()
                        .any(|name| identity.is_some_and(|own| own.answers_to(name))),
                }
            });
            let waiting = Wings::read(visible.past.log, &visible.state)?.waiting(&visible.past)?;
            let waiting = waiting.into_iter().map(|(_, group)| group).collect();
            Ok(Foes { foes: foes.collect(), waiting, kept_hidden: kept })
        })
    }
}

#[derive(Serialize)]
struct Kept {
    name: String,
    hidden: bool,
}

impl View for Kept {
    fn words(&self, out: &mut Words) {
        let name = &self.name;
        out.line(&match self.hidden {
            true => format!("The figures of {name} stay off the players' screens and the pages until further notice. A player who downloads the record of an ended night can still dig them out, since checking the dice needs them."),
            false => format!("The figures of {name} now show as any foe's do, once its fight and its night are over."),
        });
    }
}

#[derive(Serialize)]
struct Listed {
    id: FigureId,
    /// As the players know it.
    name: Word,
    true_name: Option<Word>,
    kept_hidden: bool,
}

#[derive(Serialize)]
struct Foes {
    foes: Vec<Listed>,
    waiting: Vec<Group>,
    /// At the table or not.
    kept_hidden: Vec<String>,
}

impl View for Foes {
    fn words(&self, out: &mut Words) {
        for Listed { name, true_name, .. } in &self.foes {
            let really = true_name.as_ref().map(|own| format!(", who is really {own}"));
            out.line(&format!("{name}{}", really.unwrap_or_default()));
        }
        if self.foes.is_empty() {
            out.line("No foe is at the table.");
        }
        if let Some(notice) = waiting_notice(&self.waiting) {
            out.advise(&notice.text, notice.fixes);
        }
        if !self.kept_hidden.is_empty() {
            out.line(&format!("Figures kept hidden: {}.", and_list(&self.kept_hidden)));
        }
    }
}
