//! The game's commands as they are typed. Each doc comment is its help.

use super::moves::{Activity, Attack, Cast, Harm, Move};
use super::{aimed, data, magic, sheet};
use crate::engine::event::FigureId;
use crate::engine::rules::sheet::{own_name, split_pairs};
use crate::engine::rules::turns::{self, Noted, amount};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::text::{Word, clean_optional, clean_text, names, number};

#[derive(clap::Subcommand)]
pub enum Typed {
    /// Strike or shoot
    ///
    /// Dice, in order: attack d100, defence d100, damage d10, injury d100 and its own roll, the EN
    /// check, the aimed blow's check, stun recovery. On the attacker's own turn, the target's name
    /// alone will do.
    #[command(visible_alias = "a", after_help = "Example: rollbook attack Kel wight2 --mod -10")]
    Attack(TypedAttack),
    /// Evade until the next action, ready to riposte
    #[command(after_help = "Example: rollbook evade Kel")]
    Evade { name: String },
    /// Back away until the next action
    #[command(after_help = "Example: rollbook withdraw Kel")]
    Withdraw { name: String },
    /// Take aim for the next shot
    #[command(after_help = "Example: rollbook aim Tamsin")]
    Aim { name: String },
    /// Try to recover from a stun
    #[command(after_help = "Example: rollbook recover Kel")]
    Recover { name: String },
    /// Get up
    #[command(after_help = "Example: rollbook stand Kel")]
    Stand { name: String },
    /// Take a weapon in hand
    #[command(after_help = "Example: rollbook ready Kel dagger")]
    Ready { name: String, weapon: String },
    /// Cast a spell; its figures are remembered for next time
    ///
    /// Dice, in order: the cast d100, a d100 for each target's resistance, the damage.
    #[command(
        after_help = "Example: rollbook cast Orrin ember wight1 --chance 60 --ft 1 --damage D+2"
    )]
    Cast(TypedCast),
    /// Say what a figure means to do, for initiative
    #[command(after_help = "Example: rollbook intend Orrin spell ember")]
    Intend { name: String, activity: Activity, which: Option<String> },
    /// Work out the order of acting
    #[command(visible_alias = "i", after_help = "Example: rollbook initiative")]
    Initiative,
    /// End this pulse, with its bleeding and stun recovery
    #[command(after_help = "Example: rollbook pulse")]
    Pulse,
    /// Roll against a multiple of a characteristic
    #[command(after_help = "Example: rollbook check Kel ag --times 3")]
    Check {
        name: String,
        stat: String,
        /// The difficulty
        #[arg(long, short, value_name = "N", value_parser = number)]
        times: i32,
    },
    /// Make any other percentile roll, and give its quality
    #[command(
        visible_alias = "t",
        after_help = "Example: rollbook test Tamsin --chance 65 --for tracking"
    )]
    Test {
        name: String,
        /// The chance in a hundred
        #[arg(long, short, value_name = "N", value_parser = number)]
        chance: i32,
        /// What it is for
        #[arg(long = "for", short = 'f', value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Deal damage that is no attack
    #[command(after_help = "Example: rollbook damage Kel 6 --why \"falling ice\"")]
    Damage {
        name: String,
        #[arg(value_name = "N", value_parser = amount)]
        amount: i32,
        /// Straight to EN, past armour
        #[arg(long)]
        en: bool,
        /// To FT, past armour
        #[arg(long, alias = "ignore-armor")]
        ignore_armour: bool,
        /// The cause
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: String,
    },
    /// Give back FT or EN
    #[command(after_help = "Example: rollbook heal Kel 4 --en --why \"a healer's hands\"")]
    Heal {
        name: String,
        #[arg(value_name = "N", value_parser = amount)]
        amount: i32,
        /// EN, in place of FT
        #[arg(long)]
        en: bool,
        /// The means
        #[arg(long, short = 'y', value_name = "TEXT")]
        why: String,
    },
    /// Give back all FT, by default to the whole party
    #[command(after_help = "Example: rollbook rest")]
    Rest {
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Define a weapon, claw or bite of the table's own
    #[command(
        subcommand,
        after_help = "Example: rollbook weapon define claw base=45 damage=2 class=B"
    )]
    Weapon(Weapon),
}

#[derive(clap::Subcommand)]
pub enum Weapon {
    /// Define a weapon, claw or bite
    #[command(after_help = "Example: rollbook weapon define claw base=45 damage=2 class=B")]
    Define {
        #[arg(value_name = "TITLE")]
        name: String,
        /// base=N damage=N class=A|B|C|none, and perhaps hands=2 or ranged=yes
        #[arg(value_name = "FIGURE=VALUE", required = true)]
        figures: Vec<String>,
    },
}

#[derive(clap::Args)]
pub struct TypedAttack {
    name: String,
    target: Option<String>,
    /// The weapon, which stays in hand afterwards
    #[arg(long, short, alias = "weapon", value_name = "WEAPON")]
    with: Option<String>,
    /// A change to the strike chance, from the GM
    #[arg(long = "mod", short, value_name = "N", default_value = "0", value_parser = number)]
    modifier: i32,
    /// A change to the defence, from the GM
    #[arg(long, short = 'D', alias = "defense-mod", value_name = "N", default_value = "0", value_parser = number)]
    defence_mod: i32,
    /// knock-out, disarm, trip, or any other aim for the GM to judge
    #[arg(long, short, value_name = "INTENT")]
    aimed: Option<String>,
    /// An assassin's knock-out does at most 1 effective damage
    #[arg(long, short)]
    pull: bool,
    #[command(flatten)]
    noted: Noted,
    /// From notes: the damage dealt was to EN
    #[arg(long, requires = "dealt")]
    en: bool,
}

#[derive(clap::Args)]
pub struct TypedCast {
    name: String,
    spell: String,
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// The cast chance
    #[arg(long, short, value_name = "N", value_parser = number)]
    chance: Option<i32>,
    /// The FT that it costs
    #[arg(long, short, value_name = "N", value_parser = amount)]
    ft: Option<i32>,
    /// Each target's chance to resist
    #[arg(long, short, value_name = "N", value_parser = number)]
    resist: Option<i32>,
    /// The damage to FT, such as D+4
    #[arg(long, short = 'x', value_name = "EXPR")]
    damage: Option<String>,
}

pub fn resolve(typed: Typed, state: &State) -> Result<Move> {
    let who = |name: String| state.find_figure(&name);
    Ok(match typed {
        Typed::Attack(attack) => Move::Attack(resolve_attack(attack, state)?),
        Typed::Evade { name } => Move::Evade { name: who(name)? },
        Typed::Withdraw { name } => Move::Withdraw { name: who(name)? },
        Typed::Aim { name } => Move::Aim { name: who(name)? },
        Typed::Recover { name } => Move::Recover { name: who(name)? },
        Typed::Stand { name } => Move::Stand { name: who(name)? },
        Typed::Ready { name, weapon } => {
            let name = who(name)?;
            Move::Ready { name, weapon: data::find_weapon(state, name, &weapon)? }
        }
        Typed::Cast(TypedCast { name, spell, targets, chance, ft, resist, damage }) => {
            let (name, targets) = (who(name)?, state.find_figures(&targets)?);
            let spell = magic::find_spell(&*state.figure(name)?, &spell, chance.is_some())?;
            Move::Cast(Cast {
                name,
                spell,
                targets,
                chance,
                ft,
                resist,
                damage: clean_optional(damage)?,
            })
        }
        Typed::Intend { name, activity, which } => {
            let name = who(name)?;
            Move::Intend { name, activity, which: intended(state, name, activity, which)? }
        }
        Typed::Initiative => Move::Initiative {},
        Typed::Pulse => Move::Pulse {},
        Typed::Check { name, stat, times } => Move::Check {
            name: who(name)?,
            stat: names::choose("characteristic", &stat, sheet::CHARACTERISTICS)?.into(),
            times,
        },
        Typed::Test { name, chance, reason } => {
            Move::Test { name: who(name)?, chance, reason: clean_optional(reason)? }
        }
        Typed::Damage { name, amount, en, ignore_armour, why } => Move::Damage(Harm {
            name: who(name)?,
            amount,
            en,
            ignore_armour,
            why: clean_text(&why)?,
        }),
        Typed::Heal { name, amount, en, why } => {
            Move::Heal { name: who(name)?, amount, en, why: clean_text(&why)? }
        }
        Typed::Rest { names } => Move::Rest { names: state.find_figures(&names)? },
        Typed::Weapon(Weapon::Define { name, figures }) => {
            Move::WeaponDefine { name: own_name(&name)?, figures: split_pairs(&figures)? }
        }
    })
}

fn resolve_attack(typed: TypedAttack, state: &State) -> Result<Attack> {
    let TypedAttack { modifier, defence_mod, pull, noted, en, .. } = typed;
    let (name, target) = turns::attacker_and_target(state, &typed.name, typed.target.as_deref())?;
    let with = typed.with.map(|weapon| data::find_weapon(state, name, &weapon)).transpose()?;
    let aimed = typed.aimed.as_deref().map(aimed::intent).transpose()?;
    Ok(Attack { name, target, with, modifier, defence_mod, aimed, pull, noted, en })
}

fn intended(
    state: &State,
    id: FigureId,
    activity: Activity,
    which: Option<String>,
) -> Result<Option<Word>> {
    let (figure, kind) = (state.figure(id)?, activity.word());
    let ranked: Vec<&str> = figure.ranks(kind).map(|(name, _)| name).collect();
    match (activity, which, &ranked[..]) {
        (Activity::Weapon, Some(which), _) => data::find_weapon(state, id, &which).map(Some),
        (_, Some(which), _) => sheet::known_or_new(kind, &which, &ranked).map(Some),
        (Activity::Weapon, None, _) | (_, None, []) => Ok(None),
        (_, None, [only]) => Ok(Some((*only).into())),
        (_, None, _) => {
            refuse!("{} has more than one {kind}", figure.name; "name it: {}", crate::text::or_list(&ranked))
        }
    }
}
