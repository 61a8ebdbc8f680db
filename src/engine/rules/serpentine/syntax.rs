//! The game's commands as they are typed. Each doc comment is its help.

use super::moves::{Attack, Heal, Means, Move, Test, Weapon};
use super::range::{self, Band};
use super::sheet::{Kind, find_ability};
use crate::engine::rules::turns::{self, Noted, amount};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::limits;
use crate::text::{self, clean_optional, names, number};

#[derive(clap::Subcommand)]
pub enum Typed {
    /// Attack with Warfare, Sway or Sorcery
    ///
    /// Dice, in order: to hit, damage, extra dice, critical dice. On the attacker's own turn, the
    /// target's name alone will do.
    #[command(visible_alias = "a", after_help = "Example: rollbook attack Isaura thug2 --spend 2")]
    Attack(Box<TypedAttack>),
    /// Roll a General ability, or a Health or Morale test
    #[command(
        visible_alias = "t",
        after_help = "Example: rollbook test Isaura athletics --vs 5 --spend 2"
    )]
    Test {
        name: String,
        ability: String,
        /// The number to beat
        #[arg(long, short, value_name = "N", default_value = "4", value_parser = number)]
        vs: i32,
        /// Points to add to the die
        #[arg(long, short, value_name = "N", default_value = "0", value_parser = amount)]
        spend: i32,
        /// A bonus or penalty from the GM
        #[arg(long = "mod", short, value_name = "N", default_value = "0", value_parser = number)]
        modifier: i32,
        /// What it is for
        #[arg(long = "for", short = 'f', value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Use an Investigative ability, which needs a rank and no roll
    #[command(
        after_help = "Example: rollbook use Isaura vigilance --spend 1 --for \"the false door\""
    )]
    Use {
        name: String,
        ability: String,
        /// Points to spend for a greater success
        #[arg(long, short, value_name = "N", default_value = "0", value_parser = amount)]
        spend: i32,
        /// What it is for
        #[arg(long = "for", short = 'f', value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Spend an Investigative point for Armor 4 until the round ends
    #[command(after_help = "Example: rollbook brace Isaura vigilance")]
    Brace {
        name: String,
        ability: String,
        /// Grit 4, in place of Armor 4
        #[arg(long)]
        morale: bool,
    },
    /// Heal with Bind Wounds, Sway or Leechcraft
    #[command(after_help = "Example: rollbook heal Fenn Isaura --with bind-wounds --spend 2")]
    Heal {
        name: String,
        target: String,
        /// Bind Wounds or Leechcraft for Health, Sway for Morale
        #[arg(long, short, value_name = "ABILITY", default_value = "bind-wounds")]
        with: String,
        /// Points to spend
        #[arg(long, short, value_name = "N", value_parser = amount)]
        spend: i32,
        /// For Leechcraft: the Health that the GM grants
        #[arg(long, value_name = "N", value_parser = amount)]
        amount: Option<i32>,
    },
    /// Stop the seriously wounded bleeding, for 2 Bind Wounds
    #[command(alias = "stabilise", after_help = "Example: rollbook stabilize Fenn Isaura")]
    Stabilize { name: String, target: String },
    /// Deal damage that is no attack, past Armor and Grit
    #[command(after_help = "Example: rollbook damage Isaura 3 --why \"a fall from the roof\"")]
    Damage {
        name: String,
        #[arg(value_name = "N", value_parser = amount)]
        amount: i32,
        /// To Morale, in place of Health
        #[arg(long)]
        morale: bool,
        /// The cause
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: String,
    },
    /// Say who acts next
    #[command(visible_alias = "n", after_help = "Example: rollbook next thug2")]
    Next {
        name: String,
        /// Close this round early, and have them open the next
        #[arg(long, short)]
        round: bool,
    },
    /// Let time go by, so that the unstabilized bleed
    #[command(subcommand, after_help = "Example: rollbook time pass 3h")]
    Time(Time),
}

#[derive(clap::Subcommand)]
pub enum Time {
    /// Let time go by
    #[command(after_help = "Example: rollbook time pass 3h")]
    Pass {
        /// Such as 3h, 90m or 2d
        #[arg(value_name = "TIME", value_parser = minutes)]
        minutes: i32,
    },
}

#[derive(clap::Args)]
pub struct TypedAttack {
    name: String,
    target: Option<String>,
    /// warfare (if not given), sway or sorcery
    #[arg(long, short, value_name = "ATTACK", value_parser = means)]
    with: Option<Means>,
    /// Points to add to the die to hit
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = amount)]
    spend: i32,
    /// Spend an Investigative point for +3 to hit
    #[arg(long, short, value_name = "ABILITY")]
    to_hit: Option<String>,
    /// On a hit, spend an Investigative point for a die of damage
    #[arg(long, short = 'x', value_name = "ABILITY")]
    extra_die: Vec<String>,
    /// The target spends an Investigative point for +3 to the threshold
    #[arg(long, short, value_name = "ABILITY")]
    guard: Option<String>,
    /// Another target, reached for every 3 over; needs rank 8
    #[arg(long, short, value_name = "TARGET")]
    also: Vec<String>,
    /// Deal nothing, and add the damage to this ally's next hit
    #[arg(long, value_name = "ALLY", conflicts_with = "also")]
    assist: Option<String>,
    /// For Warfare: melee, if not given
    #[arg(long, value_name = "KIND")]
    weapon: Option<Weapon>,
    /// point-blank, close, medium, long, very-long, or metres
    #[arg(long, short, value_name = "BAND", value_parser = range::parse)]
    range: Option<Band>,
    /// A bonus or penalty to hit, from the GM
    #[arg(long = "mod", short, value_name = "N", default_value = "0", value_parser = number)]
    modifier: i32,
    #[command(flatten)]
    noted: Noted,
}

fn means(typed: &str) -> Result<Means> {
    names::find("attack", typed, &Means::ALL.map(|means| (means.ability(), means)))
}

fn minutes(typed: &str) -> Result<i32> {
    let (digits, unit) =
        typed.split_at(typed.find(|c: char| !c.is_ascii_digit()).unwrap_or(typed.len()));
    let each = names::find(
        "unit",
        unit,
        &[("minutes", 1), ("mins", 1), ("hours", 60), ("hrs", 60), ("days", 1440)],
    );
    match (number(digits), each) {
        (Ok(count @ 1..), Ok(each)) if count <= limits::NUMBER / each => Ok(count * each),
        (Ok(1..), Ok(_)) => {
            refuse!("{typed} is past the limit of 1,000,000 minutes"; "pass less time")
        }
        _ => {
            refuse!("\"{}\" is not a length of time", text::excerpt(typed, 30); "write it as 3h, 90m or 2d")
        }
    }
}

pub fn resolve(typed: Typed, state: &State) -> Result<Move> {
    let who = |name: &str| state.find_figure(name);
    let able = |name: &str, ability: &str, kind| {
        who(name).and_then(|id| Ok((id, find_ability(state, id, ability, kind)?)))
    };
    Ok(match typed {
        Typed::Attack(attack) => Move::Attack(resolve_attack(*attack, state)?),
        Typed::Test { name, ability, vs, spend, modifier, reason } => {
            let (name, ability) = able(&name, &ability, Kind::General)?;
            Move::Test(Test { name, ability, vs, spend, modifier, reason: clean_optional(reason)? })
        }
        Typed::Use { name, ability, spend, reason } => {
            let (name, ability) = able(&name, &ability, Kind::Investigative)?;
            Move::Use { name, ability, spend, reason: clean_optional(reason)? }
        }
        Typed::Brace { name, ability, morale } => {
            let (name, ability) = able(&name, &ability, Kind::Investigative)?;
            Move::Brace { name, ability, morale }
        }
        Typed::Heal { name, target, with, spend, amount } => {
            let with =
                names::choose("healing ability", &with, ["bind-wounds", "sway", "leechcraft"])?
                    .into();
            Move::Heal(Heal { name: who(&name)?, target: who(&target)?, with, spend, amount })
        }
        Typed::Stabilize { name, target } => {
            Move::Stabilize { name: who(&name)?, target: who(&target)? }
        }
        Typed::Damage { name, amount, morale, why } => {
            Move::Damage { name: who(&name)?, amount, morale, why: text::clean_text(&why)? }
        }
        Typed::Next { name, round } => Move::Next { name: who(&name)?, round },
        Typed::Time(Time::Pass { minutes }) => Move::TimePass { minutes },
    })
}

fn resolve_attack(typed: TypedAttack, state: &State) -> Result<Attack> {
    let TypedAttack { spend, weapon, range, modifier, noted, .. } = typed;
    let (name, target) = turns::attacker_and_target(state, &typed.name, typed.target.as_deref())?;
    let boost = |id, ability: &String| find_ability(state, id, ability, Kind::Investigative);
    Ok(Attack {
        with: typed.with.unwrap_or_default(),
        to_hit: typed.to_hit.as_ref().map(|ability| boost(name, ability)).transpose()?,
        extra_die: typed
            .extra_die
            .iter()
            .map(|ability| boost(name, ability))
            .collect::<Result<_>>()?,
        guard: typed.guard.as_ref().map(|ability| boost(target, ability)).transpose()?,
        also: state.find_figures(&typed.also)?,
        assist: typed.assist.map(|ally| state.find_figure(&ally)).transpose()?,
        name,
        target,
        spend,
        weapon,
        range,
        modifier,
        noted,
    })
}
