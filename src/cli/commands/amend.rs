use crate::cli::grammar::{MakeRequest, Plan, action_number, take_flag};
use crate::cli::session::Session;
use crate::cli::views;
use crate::engine::dice::typed;
use crate::engine::event::Action;
use crate::error::Result;
use crate::history::{Logged, Step, amend};

/// Correct an action, keeping its dice and all that came after
///
/// The action must be from the latest night. It and the later ones are set aside and logged again,
/// each with the dice that it had. To correct only a real die, give --dice and no command.
#[derive(clap::Args)]
#[command(after_help = "Example: rollbook amend --at 12 spend Isaura stealth 1")]
pub struct Amend {
    /// The action to correct; by default, the last
    #[arg(long, value_name = "N", value_parser = action_number)]
    at: Option<u64>,
    /// The command as it should have been
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

/// The order in `words`, or if they are only `--dice FACES`, the action's own with those faces.
pub fn replacement(
    session: &mut Session,
    words: &[String],
    action: &Action,
) -> Result<MakeRequest> {
    let mut rest = words.to_vec();
    let faces = [take_flag(&mut rest, "--dice")?, take_flag(&mut rest, "-d")?].concat();
    let ([faces], []) = (&faces[..], &rest[..]) else {
        return session.grammar().inner_order(words);
    };
    let mut order = amend::again(action)?;
    order.dice.typed = Some(typed::parse(faces)?.into());
    Ok(Box::new(|_| Ok(order)))
}

impl Amend {
    pub fn plan(mut self) -> Result<Plan> {
        let at = take_flag(&mut self.command, "--at")?
            .last()
            .map(|typed| action_number(typed))
            .transpose()?
            .or(self.at);
        // No command begins with a number, so `amend 12 ...` can only mean --at.
        let bare =
            self.command.first().and_then(|word| action_number(word).ok()).filter(|_| at.is_none());
        self.command.drain(..usize::from(bare.is_some()));
        let at = at.or(bare);
        Plan::run(move |session| session.write(|session| carry_out(session, at, &self.command)))
    }
}

fn carry_out(session: &mut Session, at: Option<u64>, words: &[String]) -> Result<()> {
    let number = match at {
        Some(at) => session.standing(at)?,
        None => amend::latest(&session.look()?.0.past)?,
    };
    let (time, was) = (session.timestamp()?, session.look()?.0.state);
    let (undo, originals) = amend::set_aside(session.book()?, number, &time)?;
    show(session, None, &undo)?;
    for original in &originals {
        let action = &original.action;
        let done = if action.number == number {
            let make = replacement(session, words, action)?;
            let order = amend::in_place_of(action, session.make_order(make)?)?;
            let done = session.book()?.perform(order, &time)?;
            session.written.main =
                done.step.as_ref().map(|step| step.action.number).filter(|_| !session.in_script);
            done
        } else {
            amend::redo(session.book()?, action, &time)?
        };
        show(session, Some(original), &done)?;
    }
    if !session.json {
        let now = session.look()?.0.state;
        views::differences(&mut session.out, ("was", &was), ("now", &now));
        let next = views::whats_next(&now);
        if !next.is_empty() {
            session.out.line(&next);
        }
    }
    Ok(())
}

/// An action that came out as before takes one line.
fn show(session: &mut Session, original: Option<&Step>, done: &Logged) -> Result<()> {
    session.record(done)?;
    let Some(step) = done.step.as_ref().filter(|_| !session.json) else { return Ok(()) };
    let (out, number, told) = (&mut session.out, step.action.number, step.tell(&step.after));
    match original.map(|original| (original.action.number, original.tell(&step.after))) {
        Some((old, was)) if (&was.story, &was.working) == (&told.story, &told.working) => {
            out.line(&format!("#{number} is #{old} again, unchanged."))
        }
        was => {
            views::step(out, step, &step.after);
            was.iter().for_each(|(old, was)| {
                out.indented(
                    format!("#{number} ").len(),
                    &format!("#{old} had: {}", was.headline()),
                )
            });
        }
    }
    if step.action.has("night_ended") {
        out.line(&format!("The night's new receipt:\n{}", step.tip.receipt()));
    }
    Ok(())
}
