//! The commands that only the shell has, as they work on its files or its terminal.

mod backup;
mod completions;
mod demo;
mod export;
mod play;
mod publish;
mod restore;
mod run;
mod serve;
mod share;
pub mod welcome;
mod wiki;

use super::shell::Shell;
use crate::app::commands::Group;
use crate::error::{Error, Result};
use clap::{ArgMatches, FromArgMatches, Subcommand};

macro_rules! commands {
    ($($name:ident($args:ty), $group:ident;)*) => {
        #[derive(clap::Subcommand)]
        enum Own { $($name($args)),* }

        pub fn described() -> Vec<(Group, clap::Command)> {
            let all = Own::augment_subcommands(clap::Command::new(""));
            [$(Group::$group),*].into_iter().zip(all.get_subcommands().cloned()).collect()
        }

        pub fn run(shell: &mut Shell, mut matches: ArgMatches) -> Result<()> {
            let command = Own::from_arg_matches_mut(&mut matches);
            match command.map_err(|fault| Error::usage(fault.to_string(), "see `rollbook --help`"))? {
                $(Own::$name(args) => args.run(shell)),*
            }
        }
    };
}

commands! {
    Demo(demo::Demo), SettingUp;
    Serve(serve::Serve), Playing;
    Play(play::Play), Playing;
    Run(run::Run), Playing;
    Wiki(wiki::Wiki), Pages;
    Publish(publish::Publish), Pages;
    Share(share::Share), Files;
    Backup(backup::Backup), Files;
    Export(export::Export), Files;
    Restore(restore::Restore), Files;
    Completions(completions::Completions), Files;
}
