//! What other dice rollers mean by a spelling: notes where we differ, and refusals where they do.

use super::{Expr, Function, Group, Parser};
use crate::error::Result;

/// A line for each thing in an expression that another roller would read otherwise.
pub fn other_readings(expr: &Expr) -> Vec<String> {
    let (mut notes, mut roundings) = (Vec::new(), 0);
    visit(expr, false, &mut notes, &mut roundings);
    if roundings > 1 {
        notes.push("Each / rounds down at once; to round only the total, put it all in floor( ), as in floor(1d6/2+1d6/2).".into());
    }
    notes.dedup();
    notes
}

/// `roundings` passes 1 where rounding early could change the total.
fn visit(expr: &Expr, is_exact: bool, notes: &mut Vec<String>, roundings: &mut usize) {
    match expr {
        Expr::Number(_) => {}
        Expr::Dice(group) => notes.extend(group_readings(group)),
        Expr::Negated(inner) | Expr::Bracketed(inner) | Expr::Labelled(inner, _) => {
            visit(inner, is_exact, notes, roundings)
        }
        Expr::Call(function, arguments) => {
            let is_exact = is_exact || matches!(function, Function::Floor | Function::Ceil);
            arguments.iter().for_each(|inner| visit(inner, is_exact, notes, roundings));
        }
        Expr::Chain(first, rest) => {
            let before = *roundings;
            visit(first, is_exact, notes, roundings);
            for (operator, operand) in rest {
                visit(operand, is_exact, notes, roundings);
                let multiplies_a_rounding = *operator == '*' && *roundings > before;
                *roundings += usize::from(*operator == '/' && !is_exact || multiplies_a_rounding);
            }
        }
    }
}

fn group_readings(group: &Group) -> Vec<String> {
    let mut notes = Vec::new();
    let has = |word: &str| {
        group
            .text
            .as_bytes()
            .windows(word.len())
            .position(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    if group.successes.is_some() && (group.count == 1 || group.sides == 20) {
        notes.push("Here cs counts successes; for Roll20's critical range, which leaves the total alone, leave the cs out.".into());
    }
    if let Some(reroll) =
        group.reroll.as_ref().filter(|reroll| reroll.values.start() != reroll.values.end())
    {
        let word = if reroll.once { "ro" } else { "rr" };
        let (sign, face) = match *reroll.values.start() {
            i64::MIN => ('<', reroll.values.end() + 1),
            start => ('>', start - 1),
        };
        if has(&format!("{word}{sign}=")).is_none() {
            notes.push(format!("Here {word}{sign}{face} does not reroll a {face}; to reroll that too, as Roll20 does, write {word}{sign}={face}."));
        }
    }
    let trim = ["k", "dh", "dl"].into_iter().filter_map(has).min();
    if trim.zip(has("!")).is_some_and(|(trim, explosion)| trim < explosion) {
        let (kept, sides) = (group.text.replace('!', ""), group.sides);
        notes.push(format!("Here dice explode before any is dropped; to keep first, roll {kept}, and add 1d{sides}! for each {sides} that it keeps."));
    }
    match group.sides {
        66 => notes.push("Here a d66 has 66 sides; for tens and units, write 1d6*10+1d6.".into()),
        666 => notes
            .push("Here a d666 has 666 sides; for three digits, write 1d6*100+1d6*10+1d6.".into()),
        _ => {}
    }
    notes
}

const DISAGREE: &str = "dice rollers disagree about what this means";

impl Parser {
    /// A comparison and its number, without moving past them.
    fn comparison(&mut self) -> (Option<&'static str>, i64) {
        let start = self.at;
        let test = [">=", "<=", ">", "<", "="].into_iter().find(|test| self.eat(test));
        let n = self.number().unwrap_or(1).min(crate::limits::TOTAL);
        self.at = start;
        (test, n)
    }

    /// Each of these short forms is refused with the clear ones.
    pub(super) fn refuse_unclear(&mut self) -> Result<()> {
        let start = self.at;
        let short = ["d", "r", "x", "cf", "f"].into_iter().find(|short| self.eat(short));
        let (test, n) = self.comparison();
        self.at = start;
        let hint = match (short, test) {
            (None, None) => return Ok(()),
            (Some("d"), None) => {
                format!("write dl{n} to drop the lowest, or dh{n} to drop the highest")
            }
            (Some("d"), _) => "dice are dropped by rank and not by face, as in dl1 or dh1".into(),
            (Some("r"), None | Some("=")) => {
                format!("write ro{n} to reroll once, or rr{n} to reroll until it is not {n}")
            }
            (Some("r"), Some(sign @ ("<" | ">"))) => {
                let beyond = if sign == "<" { n - 1 } else { n + 1 };
                format!(
                    "write rr{sign}={n} for Roll20's meaning, or ro{sign}={beyond} for Foundry's, which rerolls once and not a {n}"
                )
            }
            (Some("r"), Some(test)) => {
                format!("write ro{test}{n} to reroll once, or rr{test}{n} to go on rerolling")
            }
            (Some("x"), _) => {
                "write ! to explode on the highest face, !>=5 on 5 or more, or * to multiply".into()
            }
            (Some(_), _) => {
                "leave out a range of fumbles; to take failures from successes, write 5d10cs>=6df1"
                    .into()
            }
            (None, Some(sign @ (">" | "<"))) => {
                format!("to count successes write cs{sign}={n}, or cs{sign}{n} to leave out {n}")
            }
            (None, Some(test)) => format!("to count successes write cs{test}{n}"),
        };
        Err(self.fault(DISAGREE, hint))
    }

    /// After a `!`, a number or a comparison says which faces explode.
    pub(super) fn refuse_unclear_explosion(&mut self) -> Result<()> {
        let has_number = self.peek().is_some_and(|c| c.is_ascii_digit());
        match self.comparison() {
            (Some(">"), n) => {
                let hint = format!("write !>={n} to explode on {n} too, as Roll20 does, or !>={} to leave out {n}", n + 1);
                Err(self.fault(DISAGREE, hint))
            }
            (test, _) if test.is_some() || has_number || self.peek() == Some('p') => Err(self.fault(
                "dice cannot explode in that way here",
                "they explode on the highest face with !, or on a face and all above it with !>=5",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn check_modifiers(&self, group: &Group) -> Result<()> {
        let is_only_summed =
            group.trims.is_empty() && group.successes.is_none() && group.reroll.is_none();
        if group.text.contains("!!") && !is_only_summed {
            let hint = "!! works where the dice are only added up; a single ! treats each extra die as one of its own";
            return Err(
                self.fault("compounded dice cannot be kept, counted or rerolled here", hint)
            );
        } else if group.failures.is_some() && group.successes.is_none() {
            return Err(self.fault(
                "df takes failures from successes, and none are counted",
                "write it as 5d10cs>=6df1",
            ));
        }
        Ok(())
    }

    /// Several rolls to keep some of: `{1d6,1d8}kh1`, or the same in round brackets.
    pub(super) fn refuse_pool(&self) -> Result<()> {
        let Some(open @ ('(' | '{')) = self.peek() else { return Ok(()) };
        let (mut depth, mut has_comma) = (0, false);
        let close = self.chars[self.at..].iter().position(|c| {
            depth += i32::from("({[".contains(*c)) - i32::from(")}]".contains(*c));
            has_comma |= depth == 1 && *c == ',';
            depth == 0
        });
        let Some(close) = close.map(|close| self.at + close).filter(|_| has_comma || open == '{')
        else {
            return Ok(());
        };
        let inside: String = self.chars[self.at + 1..close].iter().collect();
        let after: String =
            self.chars[close + 1..].iter().take_while(|c| c.is_alphanumeric()).collect();
        let hint = match (after.to_lowercase().as_str(), has_comma) {
            ("k" | "k1" | "kh" | "kh1", true) => format!("to keep the highest, write max({inside})"),
            ("kl" | "kl1", true) => format!("to keep the lowest, write min({inside})"),
            ("", false) => format!("write ({inside}), in round brackets"),
            _ => "max( , ) and min( , ) keep one of several rolls, and 4d6kh3 keeps some dice of one size".into(),
        };
        Err(self.fault("rolls cannot be pooled in brackets here", hint))
    }
}
