//! Commands that `amend` or `what-if` decide a second time.

use super::{Command, NewFoes};

impl Command {
    /// The command as `amend` logs it again. Salts are never rewound, so none is given twice.
    pub fn for_redoing(mut self) -> Self {
        if let Self::NightStart(start) = &mut self {
            start.salt = None;
        }
        self
    }

    /// Gives a corrected command the ids of the one that it replaces, for later actions to use.
    pub fn inherit_ids(&mut self, original: &Self) {
        match (self, original) {
            (Self::PlayerAdd { players }, Self::PlayerAdd { players: old })
                if players.len() == old.len() =>
            {
                players.iter_mut().zip(old).for_each(|(new, old)| new.player = old.player);
            }
            (Self::CharacterAdd { characters }, Self::CharacterAdd { characters: old }) => {
                characters.iter_mut().zip(old).for_each(|(new, old)| new.figure = old.figure);
            }
            (Self::FoeAdd { foes }, Self::FoeAdd { foes: old }) => inherit_foes(foes, old),
            (Self::FightStart(start), Self::FightStart(old)) => {
                start.fight = old.fight;
                inherit_foes(&mut start.foes, &old.foes);
            }
            _ => {}
        }
    }
}

fn inherit_foes(foes: &mut [NewFoes], original: &[NewFoes]) {
    for (new, old) in foes.iter_mut().zip(original) {
        let same_name = crate::text::names::same(&new.name, &old.name);
        let kept = old.copies.len() as u32;
        for (index, (figure, number)) in new.copies.iter_mut().enumerate() {
            let was = old.copies.get(index);
            *figure = was.map_or(*figure, |was| was.0);
            // The fresh numbers began after the old ones, so those that are added close up.
            if same_name && number.is_some() && old.copies.iter().all(|copy| copy.1.is_some()) {
                *number = was.map_or(number.map(|n| n.saturating_sub(kept)), |was| was.1);
            }
        }
    }
}
