//! Exact arithmetic for dice expressions.

use crate::error::{Error, Result, refuse};
use std::cmp::Ordering;

/// The largest total that every JSON reader holds exactly.
const LARGEST: i128 = (1 << 53) - 1;

/// In lowest terms, with a positive bottom. Neither part is over `LARGEST`, so no product overflows.
#[derive(Clone, Copy)]
pub struct Fraction(i128, i128);

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self(whole.into(), 1)
    }
}

fn common_factor(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { common_factor(b, a % b) }
}

impl Fraction {
    pub fn floor(self) -> i64 {
        (if self.1 == 1 { self.0 } else { self.0.div_euclid(self.1) }) as i64
    }

    pub fn negated(self) -> Self {
        Self(-self.0, self.1)
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }

    pub fn apply(self, operator: char, Self(c, d): Self) -> Result<Self> {
        let Self(a, b) = self;
        let (top, bottom) = match operator {
            '+' => (a * d + c * b, b * d),
            '-' => (a * d - c * b, b * d),
            '*' => (a * c, b * d),
            _ if c == 0 => refuse!("the roll divides by zero"; "change what follows the /"),
            _ => (a * d * c.signum(), b * c.abs()),
        };
        let factor = if bottom == 1 { 1 } else { common_factor(top, bottom) };
        let (top, bottom) =
            if factor == 1 { (top, bottom) } else { (top / factor, bottom / factor) };
        if top.abs().max(bottom) > LARGEST {
            return Err(
                Error::new("the roll's total is too large to keep").hint("use smaller numbers")
            );
        }
        Ok(Self(top, bottom))
    }
}

/// Rounds down.
pub fn divide(top: i64, bottom: i64) -> Result<i64> {
    Ok(Fraction::from(top).apply('/', bottom.into())?.floor())
}
