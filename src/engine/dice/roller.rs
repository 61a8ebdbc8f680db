//! Working out a dice expression.

use super::fraction::Fraction;
use super::notation::{Expr, Function, Group, Trim, too_many_dice};
use super::{DiceNeeded, Reading};
use crate::error::Result;
use crate::limits;
use std::fmt::Write;
use std::ops::RangeInclusive;

pub struct Total {
    pub value: i64,
    /// "4d6kh3 [6, 5, (1), 3] + 2": faces in brackets do not count.
    pub working: String,
}

type Draw<'a> = dyn FnMut(DiceNeeded<'_>) -> Result<Vec<u32>> + 'a;

/// Rolls `expr`, asking `draw` for each batch of dice from left to right.
pub fn roll(expr: &Expr, purpose: &str, draw: &mut Draw<'_>) -> Result<Total> {
    let mut roller = Roller { purpose, draw, drawn: 0, working: String::new(), is_exact: false };
    let value = roller.value(expr)?.floor();
    Ok(Total { value, working: roller.working })
}

struct Roller<'a, 'b> {
    purpose: &'a str,
    draw: &'a mut Draw<'b>,
    drawn: usize,
    working: String,
    /// Within `floor` or `ceil`, where a division keeps its fraction.
    is_exact: bool,
}

struct Die {
    value: i64,
    counts: bool,
}

impl Roller<'_, '_> {
    fn value(&mut self, expr: &Expr) -> Result<Fraction> {
        Ok(match expr {
            Expr::Number(number) => {
                let _ = write!(self.working, "{number}");
                Fraction::from(*number)
            }
            Expr::Dice(group) => self.group(group)?.into(),
            Expr::Call(function, arguments) => self.call(*function, arguments)?,
            Expr::Negated(inner) => {
                self.working.push('-');
                self.value(inner)?.negated()
            }
            Expr::Bracketed(inner) => {
                self.working.push('(');
                let value = self.value(inner)?;
                self.working.push(')');
                value
            }
            Expr::Labelled(inner, label) => {
                let value = self.value(inner)?;
                let _ = write!(self.working, " {label}");
                value
            }
            Expr::Chain(first, rest) => {
                let mut value = self.value(first)?;
                for (operator, operand) in rest {
                    let _ = write!(self.working, " {operator} ");
                    value = value.apply(*operator, self.value(operand)?)?;
                    if !self.is_exact {
                        value = value.floor().into();
                    }
                }
                value
            }
        })
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> Result<Fraction> {
        let (was_exact, mut values) = (self.is_exact, Vec::new());
        self.is_exact |= matches!(function, Function::Floor | Function::Ceil);
        self.working.push_str(function.into());
        for argument in arguments {
            self.working.push_str(if values.is_empty() { "(" } else { ", " });
            values.push(self.value(argument)?);
        }
        self.working.push(')');
        self.is_exact = was_exact;
        let first = values[0];
        Ok(match function {
            Function::Max => values.into_iter().max_by(Fraction::compare).unwrap_or(first),
            Function::Min => values.into_iter().min_by(Fraction::compare).unwrap_or(first),
            Function::Floor => first.floor().into(),
            Function::Ceil => (-first.negated().floor()).into(),
        })
    }

    fn throw(&mut self, group: &Group, count: usize) -> Result<Vec<Die>> {
        self.drawn += count;
        if self.drawn > limits::DICE {
            return Err(too_many_dice());
        }
        let plain = group.reroll.is_none() && group.successes.is_none() && group.trims.is_empty();
        let reading =
            if plain && group.explodes.is_none() { Reading::Total } else { Reading::Faces };
        let want = DiceNeeded {
            reading,
            fudge: group.fudge,
            ..DiceNeeded::new(count, group.sides, self.purpose)
        };
        let faces = (self.draw)(want)?;
        Ok(faces.into_iter().map(|face| Die { value: group.value(face), counts: true }).collect())
    }

    /// A batch of dice, followed by the rerolls of those that call for one.
    fn batch(&mut self, group: &Group, count: usize) -> Result<Vec<Die>> {
        let mut dice = self.throw(group, count)?;
        let mut checked = 0;
        while let Some(reroll) = &group.reroll {
            let fresh = dice[checked..].iter_mut().filter(|die| reroll.values.contains(&die.value));
            let again = fresh.map(|die| die.counts = false).count();
            checked = dice.len();
            if again > 0 {
                dice.extend(self.throw(group, again)?);
            }
            if again == 0 || reroll.once {
                break;
            }
        }
        Ok(dice)
    }

    fn group(&mut self, group: &Group) -> Result<i64> {
        let mut dice = Vec::new();
        let mut count = group.count;
        while count > 0 {
            let batch = self.batch(group, count)?;
            let explodes =
                |die: &&Die| die.counts && group.explodes.is_some_and(|least| die.value >= least);
            count = batch.iter().filter(explodes).count();
            dice.extend(batch);
        }
        group.trims.iter().for_each(|trim| apply_trim(&mut dice, trim));
        let shown = dice.iter().map(|die| match die.counts {
            true => die.value.to_string(),
            false => format!("({})", die.value),
        });
        let _ = write!(self.working, "{} [{}]", group.text, crate::text::comma_list(shown));
        let values = dice.iter().filter(|die| die.counts).map(|die| die.value);
        let among = |wanted: &RangeInclusive<i64>| {
            values.clone().filter(|value| wanted.contains(value)).count() as i64
        };
        Ok(match &group.successes {
            Some(wanted) => among(wanted) - group.failures.as_ref().map_or(0, among),
            None => values.sum(),
        })
    }
}

fn apply_trim(dice: &mut [Die], trim: &Trim) {
    let mut live: Vec<&mut Die> = dice.iter_mut().filter(|die| die.counts).collect();
    live.sort_by_key(|die| if trim.highest { -die.value } else { die.value });
    for (place, die) in live.into_iter().enumerate() {
        die.counts = (place < trim.count) == trim.keep;
    }
}

#[cfg(test)]
mod tests {
    use super::super::notation::parse;
    use super::*;
    use proptest::prelude::*;

    fn with(text: &str, faces: &[u32]) -> Result<Total> {
        let mut left = faces.iter().copied();
        let total =
            roll(&parse(text)?, "roll", &mut |want| Ok(left.by_ref().take(want.count).collect()))?;
        assert_eq!(left.count(), 0, "{text} left dice unused");
        Ok(total)
    }

    #[test]
    fn the_whole_notation() {
        let cases: &[(&str, &[u32], i64)] = &[
            ("2d6+3", &[4, 6], 13),
            ("D20", &[17], 17),
            ("d%", &[100], 100),
            ("4dF", &[1, 1, 2, 3], -1),
            ("1d6 + -1", &[1], 0),
            ("2+3*d4", &[2], 8),
            ("(2+3)*d4", &[2], 10),
            ("10-3-2", &[], 5),
            ("d6/2", &[5], 2),
            ("-d6/2", &[5], -3),
            ("7/-2", &[], -4),
            ("4d6kh3", &[6, 1, 5, 3], 14),
            ("2D20KL", &[15, 4], 4),
            ("3d6dh", &[6, 2, 3], 5),
            ("4d6dl2", &[1, 2, 3, 4], 7),
            ("4d6dh1dl1", &[1, 2, 3, 4], 5),
            ("2d6kh5", &[1, 2], 3),
            ("2d6!", &[6, 2, 6, 1], 15),
            ("2d6ro1", &[1, 4, 1], 5),
            ("d6rr1", &[1, 1, 3], 3),
            ("d6rr<=2", &[2, 1, 3], 3),
            ("4d10cs>=8", &[8, 7, 10, 1], 2),
            ("2d10cs>8", &[8, 9], 1),
            ("2d10!cs>=8", &[10, 3, 8], 2),
            ("1d8[fire] + 2 [sharp]", &[5], 7),
            ("4d6k3", &[6, 1, 5, 3], 14),
            ("max(0,1d6-3)", &[2], 0),
            ("MAX (0, 1d6-3, 1)", &[6], 3),
            ("min(d6,d8)+1", &[5, 2], 3),
            ("1d20+", &[7], 7),
            ("(1d20 + ) * 2", &[7], 14),
            ("1d6/2+1d6/2", &[3, 5], 3),
            ("floor(1d6/2+1d6/2)", &[3, 5], 4),
            ("ceil(1d6/2)", &[5], 3),
            ("ceil(-1d6/2)", &[5], -2),
            ("ceil(max(1/3,1d4/8))+1/2", &[1], 1),
            ("3d6!>=5", &[5, 4, 6, 1, 5, 2], 23),
            ("2d6!!", &[6, 2, 3], 11),
            ("5d10cs>=6df=1", &[6, 10, 1, 5, 7], 2),
            ("D+4", &[10], 14),
            ("d - 1", &[10], 9),
        ];
        for (text, faces, total) in cases {
            assert_eq!(with(text, faces).unwrap().value, *total, "{text}");
        }
    }

    #[test]
    fn the_working_shows_every_face() {
        let total = with("(4d6kh3+2)*1d4[fire]", &[6, 1, 5, 3, 2]).unwrap();
        assert_eq!(total.working, "(4d6kh3 [6, (1), 5, 3] + 2) * 1d4 [2] fire");
    }

    #[test]
    fn unclear_spellings_offer_clear_ones() {
        for (text, offer) in [
            ("d6r1", "ro1"),
            ("5d10>7", "cs>=7"),
            ("4d6d1", "dl1"),
            ("3d6!>5", "!>=5"),
            ("3d6!>5", "!>=6"),
            ("2d8r<3", "rr<=3"),
            ("2d8r<3", "ro<=2"),
            ("(1d6,1d8)kh1", "max(1d6,1d8)"),
            ("{1d6,1d8}kl", "min(1d6,1d8)"),
            ("{1d6,1d8,1d4}kh2", "keep one of"),
            ("5d6!!kh3", "only added up"),
        ] {
            assert!(parse(text).unwrap_err().remedy().unwrap().contains(offer), "{text}");
        }
    }

    #[test]
    fn what_other_rollers_read_otherwise_gets_one_note() {
        let notes = |text| super::super::notation::other_readings(&parse(text).unwrap());
        for (text, advice) in [
            ("1d20cs>19+5", "leave the cs out"),
            ("2d6ro<2", "write ro<=2"),
            ("2d6kh1!", "roll 2d6kh1, and add 1d6!"),
            ("1d6/2+1d6/2", "floor("),
            ("1d6/2*3", "floor("),
            ("d66", "1d6*10+1d6"),
        ] {
            assert!(matches!(&notes(text)[..], [note] if note.contains(advice)), "{text}");
        }
        for text in ["6d10cs>=8", "2d6ro<=2", "2d6ro1", "2d6!kh1", "3*1d6/2+1", "floor(d6/2+d6/2)"]
        {
            assert_eq!(notes(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn limits_hold_on_both_sides() {
        let nest = |n: usize| format!("{}1{}", "(".repeat(n), ")".repeat(n));
        let long = |n: usize| format!("{}11", "1+".repeat(n));
        for good in ["1000d6", "600d6+400d6", "d1000000", &nest(32), &long(499)] {
            assert!(parse(good).is_ok(), "{good}");
        }
        for bad in ["1001d6", "600d6+401d6", "d1000001", &nest(33), &(long(499) + "1")] {
            assert!(parse(bad).unwrap_err().message().contains("limit"), "{bad}");
        }
        let sixes = roll(&parse("d6!").unwrap(), "roll", &mut |want| Ok(vec![6; want.count]));
        assert_eq!(sixes.err(), Some(too_many_dice()));
    }

    #[test]
    fn nonsense_is_refused() {
        let endless = ["d1!", "d6!>=1", "d6rr<5!>=5", "d6rr<=6", "d2rr1!"];
        for bad in [
            "",
            "0d6",
            "d0",
            "2d",
            "2d+4",
            "d6 2",
            "(d6",
            "d6)",
            "d6[a",
            "d6!!!",
            "max(d6)",
            "floor(1,2)",
            "+",
            "d6df1",
            "d6!5",
        ]
        .iter()
        .chain(&endless)
        {
            assert!(parse(bad).is_err(), "{bad}");
        }
        assert!(with("1/0", &[]).is_err() && with("1000000000*1000000000", &[]).is_err());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_plain_sum_is_its_faces_and_bonus(faces in prop::collection::vec(1..=20_u32, 1..30), bonus in -99..99_i64) {
            let total = with(&format!("{}d20 + {bonus}", faces.len()), &faces).unwrap();
            prop_assert_eq!(total.value, i64::from(faces.iter().sum::<u32>()) + bonus);
        }
    }
}
