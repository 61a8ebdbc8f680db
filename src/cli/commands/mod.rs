//! The commands that every campaign has. Each one's doc comment is its help.

mod about;
mod amend;
mod attend;
mod attendance;
mod audit;
mod character;
mod completions;
mod copies;
mod demo;
mod dice_stats;
mod dispute;
mod explain;
mod fight;
mod foe;
mod import;
mod init;
mod log;
mod night;
mod odds;
mod player;
mod pools;
mod publish;
mod replay;
mod restore;
mod roll;
mod rule;
pub mod run;
mod status;
mod undo;
pub mod welcome;
mod what_if;
mod wiki;

use super::grammar::Plan;
use super::prompt;
use crate::error::Result;

macro_rules! commands {
    ($($(#[$meta:meta])* $name:ident($args:ty)),* $(,)?) => {
        #[derive(clap::Subcommand)]
        pub enum Core { $($(#[$meta])* $name($args)),* }

        impl Core {
            pub fn plan(self) -> Result<Plan> {
                match self { $(Self::$name(args) => args.plan()),* }
            }
        }
    };
}

commands! {
    Init(init::Init),
    About(about::About),
    #[command(subcommand)]
    Player(player::Player),
    #[command(subcommand)]
    Character(character::Character),
    #[command(subcommand)]
    Foe(foe::Foe),
    #[command(subcommand)]
    Rule(rule::Rule),
    HouseRule(rule::HouseRule),
    Demo(demo::Demo),
    #[command(subcommand)]
    Night(night::Night),
    Attend(attend::Attend),
    Attendance(attendance::Attendance),
    Import(import::Import),
    Play(prompt::Play),
    Roll(roll::Roll),
    Note(roll::Note),
    Reveal(roll::Reveal),
    Spend(pools::Spend),
    #[command(subcommand)]
    Token(pools::Token),
    Condition(pools::Condition),
    Adjust(pools::Adjust),
    Scene(fight::Scene),
    #[command(subcommand)]
    Fight(fight::Fight),
    Pass(fight::Pass),
    #[command(subcommand)]
    Adventure(fight::Adventure),
    Run(run::Run),
    Undo(undo::Undo),
    Amend(amend::Amend),
    Dispute(dispute::Dispute),
    Comment(dispute::Comment),
    Ruling(dispute::Ruling),
    Status(status::Status),
    Log(log::Log),
    Replay(replay::Replay),
    Explain(explain::Explain),
    WhatIf(what_if::WhatIf),
    Odds(odds::Odds),
    DiceStats(dice_stats::DiceStats),
    Audit(audit::Audit),
    Receipt(audit::Receipt),
    Wiki(wiki::Wiki),
    Publish(publish::Publish),
    Share(copies::Share),
    Backup(copies::Backup),
    Export(copies::Export),
    Restore(restore::Restore),
    Rekey(restore::Rekey),
    Completions(completions::Completions),
}
