//! Reading a d100: its quality under the trial, and its result under the standard rules.

/// What a hit does, from the nett of the two qualities.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Fatigue = 1,
    MaxFatigue,
    Endurance,
    Grievous,
    MaxGrievous,
    SureGrievous,
}

impl Outcome {
    pub fn of_nett(nett: i64) -> Option<Self> {
        use Outcome::*;
        let all = [Fatigue, MaxFatigue, Endurance, Grievous, MaxGrievous, SureGrievous];
        all.get(usize::try_from(nett.min(6) - 1).ok()?).copied()
    }

    /// The damage die is taken as 10.
    pub fn is_max(self) -> bool {
        self == Self::MaxFatigue || self >= Self::MaxGrievous
    }

    pub fn name(self) -> &'static str {
        ["FT hit", "max FT hit", "EN hit", "SG result", "max SG result", "guaranteed SG result"]
            [self as usize - 1]
    }
}

fn percent_half_up(chance: i64, percent: i64) -> i64 {
    (chance * percent + 50).div_euclid(100)
}

/// The best quality that a roll earns. Aim takes `less` off the roll, but a natural 100 still fails.
pub fn quality(natural: u32, less: i64, chance: i64, nearest: bool) -> i64 {
    let roll = (i64::from(natural) - less).max(1);
    let within = |chance: i64, percent: i64| match nearest {
        true => roll <= percent_half_up(chance, percent),
        false => roll * 100 <= chance * percent,
    };
    let bands = [
        (6, chance - 200, 10),
        (5, chance - 100, 10),
        (4, chance, 10),
        (3, chance, 20),
        (2, chance, 40),
        (1, chance, 100),
    ];
    let best =
        bands.into_iter().find(|&(_, chance, percent)| natural < 100 && within(chance, percent));
    best.map_or(0, |(quality, ..)| quality)
}

pub fn name(quality: i64) -> String {
    if quality == 0 { "failure".into() } else { format!("quality {quality}") }
}

pub fn is_fumble(natural: u32, rank: i64, at: bool) -> bool {
    i64::from(natural) + i64::from(at) > 90 + rank
}

/// The standard rules' one roll, as the nett that an aimed blow reads it as: 0, 1, 3 or 4.
pub fn standard(roll: u32, chance: i64, aiming: bool) -> i64 {
    let (grievous, endurance) = if aiming { (10, 20) } else { (5, 15) };
    let band = |percent| percent_half_up(chance.min(130), percent);
    match i64::from(roll) {
        roll if roll == 100 || roll > chance => 0,
        roll if roll <= band(grievous) => 4,
        roll if roll <= band(endurance).max(1) => 3,
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bands as the table would work them out: the highest roll of each, in tenths.
    fn by_hand(roll: i64, chance: i64, nearest: bool) -> i64 {
        let tenths = [chance * 10, chance * 4, chance * 2, chance, chance - 100, chance - 200];
        let highest = tenths.map(|tenths| {
            if nearest { (tenths as f64 / 10.0 + 0.5).floor() } else { tenths as f64 / 10.0 }
        });
        if roll == 100 {
            0
        } else {
            highest.iter().filter(|&&highest| roll as f64 <= highest).count() as i64
        }
    }

    #[test]
    fn every_roll_against_every_chance() {
        for (chance, roll) in (0..=350).flat_map(|chance| (1..=100).map(move |roll| (chance, roll)))
        {
            for nearest in [false, true] {
                assert_eq!(
                    quality(roll, 0, chance, nearest),
                    by_hand(roll.into(), chance, nearest),
                    "{roll} of {chance}"
                );
            }
        }
    }

    #[test]
    fn worked_qualities() {
        assert_eq!(
            [8, 9, 17, 18, 34, 35, 87, 88].map(|roll| quality(roll, 0, 87, false)),
            [4, 3, 3, 2, 2, 1, 1, 0]
        );
        assert_eq!(
            [3, 4, 13, 14, 23, 99, 100].map(|roll| quality(roll, 0, 230, false)),
            [6, 5, 5, 4, 4, 1, 0]
        );
        // 8.7, 17.4 and 34.8 round to 9, 17 and 35.
        assert_eq!(
            [9, 10, 17, 18, 35, 36].map(|roll| quality(roll, 0, 87, true)),
            [4, 3, 3, 2, 2, 1]
        );
    }

    #[test]
    fn aim_lowers_the_roll_but_not_below_one_nor_from_a_hundred() {
        assert_eq!([13, 14, 92, 93].map(|roll| quality(roll, 5, 87, false)), [4, 3, 1, 0]);
        assert_eq!(quality(3, 5, 9, false), 3);
        assert_eq!(quality(100, 5, 150, false), 0);
    }

    #[test]
    fn fumbles_begin_above_or_at_ninety_plus_rank() {
        assert_eq!([93, 94].map(|roll| is_fumble(roll, 3, false)), [false, true]);
        assert_eq!([92, 93].map(|roll| is_fumble(roll, 3, true)), [false, true]);
        assert!(!is_fumble(100, 10, false) && is_fumble(100, 10, true));
    }

    #[test]
    fn the_standard_chart() {
        for (chance, grievous, endurance) in
            [(76, 4, 11), (77, 4, 12), (90, 5, 14), (130, 7, 20), (200, 7, 20)]
        {
            let rolls = [grievous, grievous + 1, endurance, endurance + 1];
            assert_eq!(rolls.map(|roll| standard(roll, chance, false)), [4, 3, 3, 1], "{chance}");
        }
        assert_eq!([1, 2, 3].map(|roll| standard(roll, 2, false)), [3, 1, 0]);
        assert_eq!([9, 10, 18, 19].map(|roll| standard(roll, 90, true)), [4, 3, 3, 1]);
        assert_eq!(
            (standard(1, 0, false), standard(99, 150, false), standard(100, 150, false)),
            (0, 1, 0)
        );
    }
}
