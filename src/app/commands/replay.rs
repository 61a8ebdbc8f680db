use crate::app::Plan;
use crate::app::Reply;
use crate::app::describe::command;
use crate::app::scope::VisibleLog;
use crate::app::views::{
    action::{self, ActionView},
    table::{self, TableView},
};
use crate::app::{
    View,
    words::{Tone, Words},
};
use crate::engine::state::{Figure, State};
use crate::error::Result;
use crate::history::{Step, standing::Entry, story::Cast};
use crate::text::dates::long;
use serde::Serialize;

command! {
    /// Go through a fight or a night, blow by blow
    Replay("replay", "Replay a fight", "replay 1 --step").players().reads_slowly() {
        /// A fight's number or title; by default, the latest
        fight: Option<String> = word("FIGHT", Suggested(|_, _| Vec::new())).optional().excludes("night"),
        /// A whole night, in place of a fight
        night: Option<String> = flag("-n --night DATE", Night).first(),
        /// One action at a time, forward and back
        step: bool = switch("-s --step").gm_only().typed_only(),
    }
}

impl Replay {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |call| {
            if self.step {
                call.refuse_in_script()?;
            }
            self.show(&call.app.visible_to(call.asker.role)?, &mut call.reply)
        })
    }

    fn show(self, scope: &VisibleLog<'_>, reply: &mut Reply<'_>) -> Result<()> {
        let ending = if self.night.is_some() { "night_ended" } else { "fight_ended" };
        let (title, spans) = match &self.night {
            Some(night) => scope
                .night_spans(night)
                .map(|(date, spans)| (format!("The night of {}", long(date)), spans))?,
            None => scope.past.find_fight(self.fight.as_deref()).map(|fight| {
                (format!("F{}: {}", fight.number, fight.title), vec![fight.actions])
            })?,
        };
        let walks = spans
            .into_iter()
            .map(|span| scope.past.entries_of(span, ending))
            .collect::<Result<Vec<_>>>()?;
        let veil = scope.veil()?;
        let steps: Vec<Entry> =
            walks.into_iter().flatten().map(|entry| veil.entry(entry)).collect();
        if self.step && !reply.formats.json {
            reply.say(|out| out.heading(&title));
            step_through(reply, &steps, &scope.state);
            return Ok(());
        }
        reply.show(&ReplayView { title, steps: Steps(&steps, &scope.state) })
    }
}

#[derive(Serialize)]
struct ReplayView<'a> {
    title: String,
    steps: Steps<'a>,
}

/// Steps, and the state that has today's names. Each is told only if JSON is wanted.
struct Steps<'a>(&'a [Entry], &'a State);

#[derive(Serialize)]
struct StepView<'a> {
    #[serde(flatten)]
    action: ActionView<'a>,
    round: Option<i32>,
    state: TableView,
    /// The number that it had before any amend.
    first: u64,
    earlier: Vec<ActionView<'a>>,
    overturned: Option<String>,
}

impl Serialize for Steps<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|entry @ Entry { step, .. }| StepView {
            action: ActionView::told(step, entry.tell(self.1)),
            first: entry.first,
            earlier: entry.earlier.iter().map(|step| ActionView::of(step, self.1)).collect(),
            overturned: ruling(entry, self.1),
            round: step.after.fight.as_ref().map(|fight| fight.round),
            state: TableView::of(&step.after),
        }))
    }
}

impl View for ReplayView<'_> {
    fn words(&self, out: &mut Words) {
        out.heading(&self.title);
        all_at_once(out, self.steps.0, self.steps.1);
    }
}

fn ruling(entry: &Entry, today: &State) -> Option<String> {
    let cast = Cast::new([today, &entry.step.after, &entry.step.before]);
    entry.overruled.as_ref().map(|overruled| overruled.sentence(entry.first, &cast))
}

/// An action as it stands, with any ruling and its earlier versions beneath.
fn show_entry(out: &mut Words, entry: &Entry, today: &State) {
    let label = format!("#{}", entry.step.action.number);
    let is_replaced = entry.overruled.as_ref().is_some_and(|by| by.instead.is_some());
    action::told(out, &label, &entry.tell(today), entry.step.void.is_some() || is_replaced);
    ruling(entry, today).iter().for_each(|ruling| out.indented(label.len() + 1, ruling));
    let mut later = entry.step.tell(today).headline();
    for earlier in entry.earlier.iter().rev() {
        let was = earlier.tell(today).headline();
        if was != later {
            out.toned(
                "",
                label.len() + 1,
                &format!("#{} had: {was}", earlier.action.number),
                Tone::Faint,
            );
        }
        later = was;
    }
}

/// Those in the fight, or outside one everybody.
fn show_table(out: &mut Words, step: &Step) {
    let fight = step.after.fight.as_ref().or(step.before.fight.as_ref());
    let figures: Vec<&Figure> = step
        .after
        .at_table()
        .filter(|figure| fight.is_none_or(|fight| fight.figures.contains(&figure.id)))
        .collect();
    table::figures(out, &step.after, &figures, 4, false);
}

fn all_at_once(out: &mut Words, steps: &[Entry], today: &State) {
    let mut round = None;
    for (index, entry @ Entry { step, .. }) in steps.iter().enumerate() {
        let now = step.after.fight.as_ref().map(|fight| (fight.number, fight.round));
        if std::mem::replace(&mut round, now) != now {
            out.blank();
            table::round(&step.after).iter().for_each(|round| out.heading(round));
        }
        show_entry(out, entry, today);
        if step.action.has("fight_started")
            || step.action.has("fight_ended")
            || (index + 1 == steps.len() && now.is_some())
        {
            show_table(out, step);
        }
    }
}

fn step_through(reply: &mut Reply<'_>, steps: &[Entry], today: &State) {
    let mut at = 0;
    while let Some(entry @ Entry { step, .. }) = steps.get(at) {
        let out = &mut reply.outcome.words;
        out.blank();
        show_entry(out, entry, today);
        out.blank();
        show_table(out, step);
        out.indented(
            4,
            &format!("Tokens: {}. {}", step.after.tokens, table::whats_next(&step.after)),
        );
        out.line(&format!(
            "[{} of {}] Enter: forward. b: back. A number: that action. q: quit.",
            at + 1,
            steps.len()
        ));
        let Some(answer) = reply.pass_on().then(|| reply.host.answer()).flatten() else { return };
        at = match answer.trim().trim_start_matches('#') {
            "" | "n" | "next" | "f" => at + 1,
            "b" | "back" | "p" => at.saturating_sub(1),
            "q" | "quit" => return,
            number => steps
                .iter()
                .position(|entry| {
                    number
                        .parse()
                        .is_ok_and(|n| [entry.first, entry.step.action.number].contains(&n))
                })
                .unwrap_or(at),
        };
    }
}
