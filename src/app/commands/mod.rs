//! The commands that every campaign has. Each one's doc comment is its help.

mod about;
mod adjust;
mod adventure;
mod amend;
mod attend;
mod attendance;
mod audit;
mod character;
mod comment;
mod condition;
mod dice_stats;
mod dispute;
mod explain;
mod fight;
mod foe;
mod game_date;
mod give;
mod holdings;
mod house_rule;
mod import;
pub mod init;
mod invite;
mod log;
mod night;
mod note;
mod odds;
mod page;
mod pass;
mod player;
mod receipt;
mod redo;
mod rekey;
mod replay;
mod reveal;
mod roll;
mod rsvp;
mod rule;
mod ruling;
mod scene;
mod spend;
mod status;
mod token;
mod undo;
mod what_if;
mod write;

use super::Plan;
use crate::error::Result;

/// A heading of the help. A game's own commands come after `Playing`.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
pub enum Group {
    #[strum(to_string = "Setting up")]
    SettingUp,
    #[strum(to_string = "Nights and attendance")]
    Nights,
    Playing,
    #[strum(to_string = "Putting things right")]
    PuttingRight,
    #[strum(to_string = "Looking back")]
    LookingBack,
    Pages,
    Files,
}

/// Who may give a command. `access` also checks whose character a player names.
#[derive(Clone, Copy)]
pub enum Who {
    /// The GM, at the computer that holds the log.
    Shell,
    Gm,
    Players,
    /// Players have only these of its subcommands.
    PlayersOnly(&'static [&'static str]),
}

pub struct Listing {
    pub group: Group,
    pub who: Who,
}

macro_rules! commands {
    ($($(#[$meta:meta])* $word:literal => $name:ident($args:ty), $group:ident, $who:expr;)*) => {
        #[derive(clap::Subcommand)]
        pub enum Core { $(#[command(name = $word)] $(#[$meta])* $name($args)),* }

        impl Core {
            pub fn plan(self) -> Result<Plan> {
                match self { $(Self::$name(args) => args.plan()),* }
            }
        }

        pub fn listing(name: &str) -> Option<Listing> {
            match name {
                $($word => Some(Listing { group: Group::$group, who: $who }),)*
                _ => None,
            }
        }
    };
}

commands! {
    "init" => Init(init::Init), SettingUp, Who::Shell;
    "about" => About(about::About), SettingUp, Who::Players;
    #[command(subcommand)] "player" => Player(player::Player), SettingUp, Who::PlayersOnly(&["list"]);
    #[command(subcommand)] "character" => Character(character::Character), SettingUp, Who::PlayersOnly(&["show"]);
    #[command(subcommand)] "foe" => Foe(foe::Foe), SettingUp, Who::Gm;
    #[command(subcommand)] "rule" => Rule(rule::Rule), SettingUp, Who::PlayersOnly(&["list", "print"]);
    "invite" => Invite(invite::Invite), SettingUp, Who::Gm;
    "house-rule" => HouseRule(house_rule::HouseRule), SettingUp, Who::Gm;
    #[command(subcommand)] "night" => Night(night::Night), Nights, Who::Gm;
    "attend" => Attend(attend::Attend), Nights, Who::Gm;
    "rsvp" => Rsvp(rsvp::Rsvp), Nights, Who::Players;
    "attendance" => Attendance(attendance::Attendance), Nights, Who::Players;
    "import" => Import(import::Import), Nights, Who::Gm;
    "roll" => Roll(roll::Roll), Playing, Who::Players;
    "note" => Note(note::Note), Playing, Who::Players;
    "spend" => Spend(spend::Spend), Playing, Who::Players;
    #[command(subcommand)] "token" => Token(token::Token), Playing, Who::PlayersOnly(&["take"]);
    "condition" => Condition(condition::Condition), Playing, Who::Gm;
    "scene" => Scene(scene::Scene), Playing, Who::Gm;
    #[command(subcommand)] "fight" => Fight(fight::Fight), Playing, Who::PlayersOnly(&["list"]);
    "pass" => Pass(pass::Pass), Playing, Who::Players;
    #[command(subcommand)] "adventure" => Adventure(adventure::Adventure), Playing, Who::Gm;
    "reveal" => Reveal(reveal::Reveal), Playing, Who::Gm;
    "undo" => Undo(undo::Undo), PuttingRight, Who::Gm;
    "redo" => Redo(redo::Redo), PuttingRight, Who::Gm;
    "amend" => Amend(amend::Amend), PuttingRight, Who::Gm;
    "adjust" => Adjust(adjust::Adjust), PuttingRight, Who::Gm;
    "dispute" => Dispute(dispute::Dispute), PuttingRight, Who::Players;
    "comment" => Comment(comment::Comment), PuttingRight, Who::Players;
    "ruling" => Ruling(ruling::Ruling), PuttingRight, Who::Gm;
    "status" => Status(status::Status), LookingBack, Who::Players;
    "log" => Log(log::Log), LookingBack, Who::Players;
    "replay" => Replay(replay::Replay), LookingBack, Who::Players;
    "explain" => Explain(explain::Explain), LookingBack, Who::Players;
    "what-if" => WhatIf(what_if::WhatIf), LookingBack, Who::Players;
    "odds" => Odds(odds::Odds), LookingBack, Who::Players;
    "dice-stats" => DiceStats(dice_stats::DiceStats), LookingBack, Who::Players;
    "audit" => Audit(audit::Audit), LookingBack, Who::Players;
    "receipt" => Receipt(receipt::Receipt), LookingBack, Who::Players;
    "write" => Write(write::Write), Pages, Who::Players;
    "page" => Page(page::Page), Pages, Who::Players;
    "game-date" => GameDate(game_date::GameDate), Pages, Who::Gm;
    "give" => Give(give::Give), Pages, Who::Gm;
    "holdings" => Holdings(holdings::Holdings), Pages, Who::Players;
    "rekey" => Rekey(rekey::Rekey), Files, Who::Gm;
}
