use crate::app::grammar::{discussed_action, one_of};
use crate::app::views::{action, table};
use crate::app::{Call, Plan, Role, other_version};
use crate::engine::decide::{Command, Instead};
use crate::engine::event::Verdict;
use crate::engine::state::History;
use crate::error::{Result, refuse};
use crate::history::story::Told;
use crate::text::{clean_text, words::command_words};

/// Give the GM's word on an action, and carry it out
///
/// With --instead or --strike, all that followed is decided again with the dice as they fell, and
/// today's sheets become what they would have been. To take that back, rule that the action stands.
#[derive(clap::Args)]
#[command(
    after_help = "Example: rollbook ruling 12 overturned \"The die was a 2.\" --instead \"--dice 2\""
)]
pub struct Ruling {
    /// The action's number
    #[arg(value_name = "N", value_parser = discussed_action)]
    action: u64,
    #[arg(value_parser = one_of::<Verdict>())]
    verdict: Verdict,
    /// The reason
    text: String,
    /// What should have happened, as `what-if` takes it: a command, --dice or --rule
    #[arg(long, value_name = "LINE", allow_hyphen_values = true)]
    instead: Option<String>,
    /// It should not have happened at all
    #[arg(long)]
    strike: bool,
    /// Show what would change, and log nothing
    #[arg(long)]
    dry_run: bool,
}

impl Ruling {
    pub fn plan(self) -> Result<Plan> {
        Plan::run(move |call| match self.dry_run {
            true => call.rehearse(|call| self.rule(call)),
            false => call.write(|call| self.rule(call)),
        })
    }

    fn instead(&self, call: &mut Call<'_>) -> Result<Option<Instead>> {
        let past = call.app.look(Role::Gm)?.past;
        let Some(facts) = past.facts(self.action)? else { return Ok(None) };
        let subject = facts.about.unwrap_or(self.action);
        let mut words = command_words(self.instead.as_deref().unwrap_or_default().trim())?;
        words.extend(self.strike.then(|| "--strike".into()));
        if !words.is_empty() {
            let step = past.step(past.latest_number(subject)?)?;
            return other_version::read(call, &step, words).map(Some);
        } else if self.instead.is_some() {
            refuse!("--instead is empty"; "give a command, --dice or --rule; or --strike, if nothing should have happened");
        }
        let first = past.first_number(subject)?;
        let was_carried_out = past
            .overruled(first)?
            .get(&first)
            .is_some_and(|ruled| ruled.on == first && ruled.instead.is_some());
        Ok((self.verdict == Verdict::Stands && was_carried_out).then(Instead::default))
    }

    fn rule(&self, call: &mut Call<'_>) -> Result<()> {
        let (text, instead) = (clean_text(&self.text)?, self.instead(call)?.map(Box::new));
        let is_carried_out = instead.is_some();
        let command = Command::Ruling { action: self.action, verdict: self.verdict, text, instead };
        let logged = call.log(command.into())?;
        let Some(step) = logged.step.as_ref().filter(|_| is_carried_out) else {
            return call.tell(&logged);
        };
        call.reply.say(|out| {
            let (label, mut told) = (format!("#{}", step.action.number), step.tell(&step.after));
            told.story.truncate(1);
            action::told(
                out,
                &label,
                &Told { story: told.story, marks: told.marks, ..Told::default() },
                false,
            );
            told.working.iter().for_each(|line| out.indented(label.len() + 1, line));
            if !table::differences(out, ("was", &step.before), ("now", &step.after)) {
                out.line("Everyone stands as they did.");
            }
        });
        Ok(())
    }
}
