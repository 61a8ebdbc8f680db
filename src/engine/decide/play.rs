//! The commands of play that every game has: rolls, notes, pools, tokens and conditions.

use super::record::strike;
use super::{Adjust, Goal, Toggle};
use crate::engine::dice::{DiceNeeded, notation, roller};
use crate::engine::event::*;
use crate::engine::rules::{self, Draft, turns};
use crate::error::{Fix, Notice, Result, refuse};
use crate::limits;
use crate::text::{self, Word};

pub fn roll(
    draft: &mut Draft<'_>,
    typed: &str,
    by: Actor,
    reason: Option<&String>,
    goal: Goal,
) -> Result<()> {
    let parsed = rules::sheet_dice::parse(&draft.state, typed, by)?;
    draft.notices.extend(notation::other_readings(&parsed));
    let figure = by.figure.and_then(|id| draft.state.get(id)).map(|figure| &figure.name);
    let player = by.player.and_then(|id| draft.state.player(id).ok()).map(|player| &player.name);
    let roller: Word = figure.or(player).cloned().unwrap_or_default();
    let total = roller::roll(&parsed, "roll", &mut |want| {
        draft.throw(&DiceNeeded { by, roller: &roller, ..want })
    })?;
    let (expression, working) = (typed.into(), total.working);
    let (total, vs, result) = (total.value, goal.vs.or(goal.under), goal.result(total.value));
    draft.emit(Totalled { expression, working, total, by, reason: reason.cloned(), vs, result });
    rules::sheet_dice::use_effects(draft, typed, by)
}

pub fn note(draft: &mut Draft<'_>, text: &str, by: Actor) -> Result<()> {
    draft.emit(Noted { text: text.into(), by });
    Ok(())
}

fn require_positive(count: i32, what: &str) -> Result<i64> {
    if count < 1 {
        refuse!("{count} is not a number of {what}"; "give 1 or more");
    }
    Ok(count.into())
}

pub fn spend(
    draft: &mut Draft<'_>,
    id: FigureId,
    pool: &str,
    points: i32,
    reason: Option<&str>,
) -> Result<()> {
    let points = require_positive(points, "points to spend")?;
    let figure = draft.figure(id)?;
    turns::require_not(draft, &figure, &["dead"])?;
    draft.spend(id, pool, points, reason)?;
    draft.notice_mismatch(id)
}

fn require_ruling(draft: &Draft<'_>, ruling: Option<u64>) -> Result<()> {
    if let Some(number) = ruling
        && !draft.circumstances.history.facts(number)?.is_some_and(|facts| facts.is_ruling)
    {
        let give = Fix::new("give the ruling first", "ruling").arg("action", number);
        refuse!(
            "action #{number} is not a ruling, and has none";
            fix(give.arg("verdict", "overturned").blank("text", "TEXT"))
        );
    }
    Ok(())
}

pub fn adjust(draft: &mut Draft<'_>, adjust: &Adjust) -> Result<()> {
    let figure = draft.figure(adjust.name)?;
    let pool = rules::sheet::find_pool(&draft.state, figure.id, &adjust.pool)?;
    let was = figure.now(&pool);
    let now = match (adjust.change.strip_prefix('='), text::number(&adjust.change)) {
        (Some(to), _) => text::number(to)?.into(),
        (None, Ok(by)) if adjust.change.starts_with(char::is_numeric) => refuse!(
            "{by} could be a change or a new total";
            "write +{by} to add, -{by} to take away, or ={by} to set it"
        ),
        (None, by) => was + i64::from(by?),
    };
    if now < 0 && !draft.rules.may_go_negative(&pool) {
        refuse!(NotEnough, "{}'s {} is {was}, and cannot go below 0", figure.name, draft.rules.label(&pool); "use =0 to empty it"; concerning(figure.id));
    } else if now.abs() > limits::TOTAL {
        refuse!(OverLimit, "{now} is past the limit of 1,000,000,000 for a pool"; "make a smaller change"; concerning(figure.id));
    }
    require_ruling(draft, adjust.ruling)?;
    let (why, ruling) = (adjust.why.clone(), adjust.ruling);
    draft.emit(Adjusted {
        figure: figure.id,
        pool,
        change: now - was,
        now: now as i32,
        why,
        ruling,
    });
    draft.notice_mismatch(figure.id)
}

pub fn award(draft: &mut Draft<'_>, count: i32, why: &str) -> Result<()> {
    if count < 0 {
        let withdraw =
            Fix::new("take tokens back", "token withdraw").arg("count", count.unsigned_abs());
        refuse!("{count} is not a number of tokens"; fix(withdraw.blank("--why", "TEXT")));
    }
    draft.award_tokens(require_positive(count, "tokens")?, why.into(), None);
    Ok(())
}

pub fn withdraw_tokens(draft: &mut Draft<'_>, count: i32, why: &str) -> Result<()> {
    let (change, held) = (-require_positive(count, "tokens")?, draft.state.tokens);
    if count > held {
        refuse!(
            NotEnough, "the bowl holds {}, and cannot give up {count}", text::count(held, "token");
            fix(strike("strike an award that has been taken from", None))
        );
    }
    draft.emit(TokensAdjusted { change, now: held - count, why: why.into() });
    Ok(())
}

pub fn take_token(draft: &mut Draft<'_>, id: FigureId, pool: &str) -> Result<()> {
    let figure = draft.figure(id)?;
    let pool = rules::sheet::find_pool(&draft.state, id, pool)?;
    let refill = draft.rules.refill(&draft.state, &figure, &pool)?;
    if draft.state.tokens < 1 {
        let award =
            Fix::new("award some", "token award").blank("count", "N").blank("--why", "TEXT");
        refuse!(NotEnough, "there is no token in the bowl"; "wait for the GM to give one"; fix(award));
    }
    draft.emit(TokenTaken { figure: id, pool: pool.clone(), now: draft.state.tokens - 1 });
    if draft.restore(id, &pool, refill, "token")? == 0 {
        let (name, label) = (&figure.name, draft.rules.label(&pool));
        let notice = Notice::from(format!("{name}'s {label} was full already.")).concerning(id);
        draft.notices.push(notice.fix(Fix::new("put the token back", "undo")));
    }
    Ok(())
}

pub fn condition(
    draft: &mut Draft<'_>,
    id: FigureId,
    change: Toggle,
    condition: &str,
    ruling: Option<u64>,
) -> Result<()> {
    require_ruling(draft, ruling)?;
    let (figure, rules) = (draft.figure(id)?, draft.rules);
    let name = &figure.name;
    match (change, figure.is(condition)) {
        (Toggle::Add, true) => draft.notices.push(format!("{name} is already {condition}.")),
        (Toggle::Remove, false) if rules.lift(draft, &figure, condition)? => {}
        (Toggle::Remove, false) => {
            refuse!("{name} is not {condition}"; fix(Fix::new("see how they stand", "status").arg("name", name)))
        }
        (Toggle::Add, _) if figure.is("dead") && rules.conditions().contains(&condition) => {
            let revive = Fix::new("bring them back", "condition").arg("name", name);
            refuse!(Unable, "{name} is dead"; fix(revive.arg("change", "remove").arg("condition", "dead")))
        }
        _ => rules.set_condition(draft, id, condition, change == Toggle::Add)?,
    }
    if let Some(ruling) = ruling.filter(|_| !draft.events.is_empty()) {
        draft.emit(RulingFollowed { ruling });
    }
    Ok(())
}
