use crate::app::Plan;
use crate::app::describe::{FigureRef, Invocation, command};
use crate::engine::decide::{Command, NewEffect};
use crate::engine::rules::{self, sheet::split_pairs};
use crate::engine::state::State;
use crate::error::{Result, refuse};
use crate::text::{Word, clean_name, count, names};

command! {
    /// Give a figure a named change that ends by itself
    ///
    /// Each effect is its own term in the working. One of the same name is replaced, and never
    /// added to. Besides a line of the sheet, a change may be actions=2, regain:POOL=N or lose:POOL=N for so
    /// much each round, or condition=NAME.
    Add("effect add", "Add an effect", "effect add Claris Shield health-threshold=+3 --lasts fight")
        .family("Change a sheet for a while: a spell, a potion, a curse").overridable() {
        name: FigureRef = word("NAME", Figure),
        /// What it is called
        effect: String = word("EFFECT", Text),
        /// What it adds to each line, such as +2, -1 or +1d4
        changes: Vec<String> = word("KEY=CHANGE", Changes).many().label("Changes"),
        /// A number of rounds or pulses, a time such as 30m or 8h, or turn, once, fight, scene or rest. If not given, until it is ended
        lasts: Option<String> = flag("-l --lasts HOW_LONG", Suggested(durations)).first(),
        /// It ends when they lose this condition
        tied_to: Option<String> = flag("--while CONDITION", Suggested(conditions)),
    }

    /// End an effect early
    End("effect end", "End an effect", r#"effect end Jed "Armour of Earth""#) {
        name: FigureRef = word("NAME", Figure),
        effect: String = word("EFFECT", Choice(effects)).joined(),
    }
}

fn durations(state: &State, _: &Invocation) -> Vec<String> {
    let round = if rules::of(state).round() == "pulse" { "pulse" } else { "round" };
    let others = ["10 minutes", "1 hour", "turn", "once", "fight", "scene", "rest"];
    [count(1, round), count(10, round)].into_iter().chain(others.map(String::from)).collect()
}

fn conditions(state: &State, given: &Invocation) -> Vec<String> {
    let held = given.figure("name", state).into_iter().flat_map(|figure| &figure.conditions);
    held.map(Word::to_string).collect()
}

fn effects(state: &State, given: &Invocation) -> Vec<String> {
    let all = given.figure("name", state).into_iter().flat_map(|figure| figure.effects.iter());
    all.map(|effect| effect.name.to_string()).collect()
}

impl Add {
    pub fn plan(self) -> Result<Plan> {
        if self.effect.contains('=') {
            refuse!("\"{}\" is a change, not a name", self.effect; "give the effect a name first, such as Shield");
        }
        let effect = NewEffect {
            effect: clean_name(&self.effect)?.into(),
            changes: split_pairs(&self.changes)?,
            lasts: self.lasts.map(Word::from),
            tied_to: self.tied_to.map(Word::from),
        };
        Plan::act(move |scope| {
            Ok(Command::EffectAdd { name: self.name.find(&scope.state)?, effect })
        })
    }
}

impl End {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let figure = scope.state.figure(self.name.find(&scope.state)?)?;
            // The whole name is declared, so that a ruling which adds an effect cannot change which is meant.
            let held = figure.effects.iter().map(|effect| effect.name.as_str());
            let effect = names::choose("effect", &self.effect, held).unwrap_or(&self.effect).into();
            Ok(Command::EffectEnd { name: figure.id, effect })
        })
    }
}
