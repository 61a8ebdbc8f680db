use crate::app::Plan;
use crate::engine::decide::{self, Command};
use crate::engine::event::Holder;
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::text::{clean_name, clean_optional, names, number};

/// Record loot, money or experience
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook give present 300 experience --why \"the barrow\"")]
pub struct Give {
    /// A character, party, or present for the character of each player who came
    who: String,
    /// How many; below 0 spends them
    #[arg(value_name = "N")]
    count: String,
    /// Such as gold, experience or "customs seal"
    #[arg(required = true)]
    thing: Vec<String>,
    /// The character who gives it, or party
    #[arg(long, value_name = "WHO")]
    from: Option<String>,
    /// What it is for, or where it came from
    #[arg(long, short, value_name = "TEXT")]
    why: Option<String>,
    /// The night that it belongs to; by default, the open one
    #[arg(long, short, value_name = "DATE")]
    night: Option<String>,
}

/// Whether this is the word, and not a character who has exactly that name.
fn is_word(state: &State, typed: &str, words: &[&str]) -> bool {
    words.iter().any(|word| names::same(word, typed))
        && state.characters().all(|figure| figure.name != typed)
}

pub fn holder(state: &State, typed: &str) -> Result<Holder> {
    if is_word(state, typed, &["party", "the party"]) {
        return Ok(Holder::Party);
    }
    let found = state.find_figure(typed).map_err(|error| {
        let player = state.player_called(typed).map(|player| player.id);
        match state.characters().find(|f| !f.retired && player.is_some() && f.player == player) {
            Some(figure) => {
                error.hint(format!("that is a player: name their character, {}", figure.name))
            }
            None => error,
        }
    });
    let figure = state.figure(found?)?;
    if figure.foe {
        refuse!(
            "{} is a foe, and only characters and the party hold things", figure.name;
            "leave the foe out, and say where it came from with --why"
        );
    }
    Ok(Holder::Character(figure.id))
}

impl Give {
    pub fn plan(self) -> Result<Plan> {
        let (count, why) = (number(&self.count)?, clean_optional(self.why)?);
        let thing = clean_name(&self.thing.join(" "))?.into();
        Plan::act(move |scope| {
            let state = &scope.state;
            let who = (!is_word(state, &self.who, &["present"])).then(|| holder(state, &self.who));
            Ok(Command::Give(decide::Give {
                who: who.transpose()?,
                count,
                thing,
                from: self.from.map(|from| holder(state, &from)).transpose()?,
                why,
                night: self.night.map(|night| scope.night(&night)).transpose()?,
            }))
        })
    }
}
