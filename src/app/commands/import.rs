use crate::app::Plan;
use crate::app::{Call, Role};
use crate::engine::decide::Command;
use crate::engine::event::{Event, Mark};
use crate::engine::state::State;
use crate::error::Result;
use crate::import::{self, Options};
use crate::text::dates::{Order, YEARS, long};
use crate::text::{and_list, count, excerpt};
use serde_json::json;
use std::path::PathBuf;

/// Nights and notices shown in full. A forty-year list would scroll the rest away.
const MOST_SHOWN: usize = 60;

/// Read nights and attendance from a list or a spreadsheet
///
/// Takes a wiki, Markdown or plain list or table, CSV, TSV or xlsx. It is one action, adds only what the
/// log does not know yet, and reports each line that it could not read.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook import nights.wiki --year 2014")]
pub struct Import {
    /// The file, or - for standard input
    file: PathBuf,
    /// The year of the first night, where dates have none
    #[arg(long, value_parser = clap::value_parser!(i32).range(i64::from(*YEARS.start())..=i64::from(*YEARS.end())))]
    year: Option<i32>,
    /// Count every night as played, even with nobody marked
    #[arg(long)]
    played: bool,
    /// What an empty cell in a grid means
    #[arg(long, value_name = "MARK", default_value = "unknown", value_parser = ["unknown", "away"])]
    blank: String,
    /// Read 3/4/2015 as 3 April
    #[arg(long, conflicts_with = "month_first")]
    day_first: bool,
    /// Read 3/4/2015 as 4 March
    #[arg(long)]
    month_first: bool,
    /// Show what would be read, and log nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub fn plan(self) -> Result<Plan> {
        let order = self
            .day_first
            .then_some(Order::DayFirst)
            .or(self.month_first.then_some(Order::MonthFirst));
        let options = Options {
            year: self.year,
            order,
            played: self.played,
            blank_is_away: self.blank == "away",
        };
        Plan::read(self.file, move |name, bytes| {
            let work = move |call: &mut Call<'_>| carry_out(call, &name, &bytes, &options);
            Plan::run(move |call| if self.dry_run { call.rehearse(work) } else { call.write(work) })
        })
    }
}

fn describe(night: &crate::engine::decide::ImportedNight, state: &State) -> String {
    let marked = |mark: Mark| {
        let players = night
            .marks
            .iter()
            .filter(|(_, own)| *own == mark)
            .filter_map(|(id, _)| state.player(*id).ok());
        Some(and_list(players.map(|player| &player.name)))
            .filter(|names| !names.is_empty())
            .map(|names| format!("{names} {}", mark.word()))
    };
    let state = if night.cancelled {
        "cancelled"
    } else if night.played {
        "played"
    } else {
        "planned"
    };
    let stated = night.all_present.map(|all| format!("all {all} present"));
    let text = night.text.as_ref().map(|text| format!("“{}”", excerpt(text, 60)));
    let parts = std::iter::once(state.to_owned())
        .chain(stated)
        .chain(Mark::ALL.into_iter().filter_map(marked))
        .chain(text);
    parts.collect::<Vec<_>>().join("; ")
}

fn carry_out(call: &mut Call<'_>, name: &str, bytes: &[u8], options: &Options) -> Result<()> {
    let progress = call.reply.host.progress("Importing", bytes.len() as u64 / 2);
    let reading = import::read(name, bytes, &call.app.look(Role::Gm)?.state, options)?;
    progress(bytes.len() as u64 / 4);
    let done = call.log(Command::Import(reading.import.clone()).into())?;
    let state = call.app.look(Role::Gm)?.state;
    let events = done.step.iter().flat_map(|step| &step.action.events);
    let added: Vec<&str> = events
        .filter_map(
            |event| if let Event::PlayerAdded(e) = event { Some(e.name.as_str()) } else { None },
        )
        .collect();
    let nights = &reading.import.nights;
    if call.reply.form.json {
        let unread = reading
            .unread
            .iter()
            .map(|(place, why)| json!({ "line": place.line, "text": place.text, "why": why }));
        let report = json!({ "form": reading.form, "nights": nights.len(), "players_added": added, "unread": unread.collect::<Vec<_>>() });
        call.written.add("read", &report);
    }
    if call.reply.form.words {
        let out = &mut call.reply.outcome.words;
        out.heading(&format!("Read {} from {}.", count(nights.len(), "night"), reading.form));
        nights.iter().take(MOST_SHOWN).for_each(|night| {
            out.field(&format!("  {}", long(night.date)), 15, &describe(night, &state))
        });
        if nights.len() > MOST_SHOWN {
            out.indented(
                2,
                &format!("and {} more: see `rollbook attendance`.", nights.len() - MOST_SHOWN),
            );
        }
        if !added.is_empty() {
            out.line(&format!("Players added: {}.", and_list(&added)));
        }
        out.line(&done.step.as_ref().map_or(
            "The log had all of it already, so nothing was logged.".into(),
            |step| {
                format!("#{} holds it all, and `rollbook undo` takes it back.", step.action.number)
            },
        ));
    }
    for (place, why) in &reading.unread {
        call.reply.notice(format!(
            "Line {} not read, as {why}: {}",
            place.line,
            excerpt(&place.text, 60)
        ));
    }
    reading.notices.iter().take(MOST_SHOWN).for_each(|notice| call.reply.notice(notice));
    if reading.notices.len() > MOST_SHOWN {
        call.reply.notice(format!("And {} more like these.", reading.notices.len() - MOST_SHOWN));
    }
    Ok(())
}
