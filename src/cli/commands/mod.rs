//! The commands that every campaign has. Each one's doc comment is its help.

mod about;
mod adjust;
mod adventure;
mod amend;
mod attend;
mod attendance;
mod audit;
mod backup;
mod character;
mod comment;
mod completions;
mod condition;
mod demo;
mod dice_stats;
mod dispute;
mod explain;
mod export;
mod fight;
mod foe;
mod house_rule;
mod import;
mod init;
mod log;
mod night;
mod note;
mod odds;
mod pass;
mod player;
mod publish;
mod receipt;
mod rekey;
mod replay;
mod restore;
mod reveal;
mod roll;
mod rule;
mod ruling;
pub mod run;
mod scene;
mod share;
mod spend;
mod status;
mod token;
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
    HouseRule(house_rule::HouseRule),
    Demo(demo::Demo),
    #[command(subcommand)]
    Night(night::Night),
    Attend(attend::Attend),
    Attendance(attendance::Attendance),
    Import(import::Import),
    Play(prompt::Play),
    Roll(roll::Roll),
    Note(note::Note),
    Reveal(reveal::Reveal),
    Spend(spend::Spend),
    #[command(subcommand)]
    Token(token::Token),
    Condition(condition::Condition),
    Adjust(adjust::Adjust),
    Scene(scene::Scene),
    #[command(subcommand)]
    Fight(fight::Fight),
    Pass(pass::Pass),
    #[command(subcommand)]
    Adventure(adventure::Adventure),
    Run(run::Run),
    Undo(undo::Undo),
    Amend(amend::Amend),
    Dispute(dispute::Dispute),
    Comment(comment::Comment),
    Ruling(ruling::Ruling),
    Status(status::Status),
    Log(log::Log),
    Replay(replay::Replay),
    Explain(explain::Explain),
    WhatIf(what_if::WhatIf),
    Odds(odds::Odds),
    DiceStats(dice_stats::DiceStats),
    Audit(audit::Audit),
    Receipt(receipt::Receipt),
    Wiki(wiki::Wiki),
    Publish(publish::Publish),
    Share(share::Share),
    Backup(backup::Backup),
    Export(export::Export),
    Restore(restore::Restore),
    Rekey(rekey::Rekey),
    Completions(completions::Completions),
}
