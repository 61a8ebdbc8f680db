//! What a player may see of tonight: of a foe, only its name, conditions, dice and damage taken.

use crate::engine::state::State;

/// The table without the foes' sheets, pools or anything that the rules remember of them.
pub fn state(state: &State) -> State {
    let mut veiled = state.clone();
    for foe in state.foes() {
        veiled
            .figures
            .change(foe.id, |foe| (foe.sheet, foe.pools, foe.markers) = Default::default());
    }
    veiled
}
