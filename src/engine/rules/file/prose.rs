//! A game in words, for the Talk page. It is made from the rules themselves, so it cannot drift.

use super::formula::Formula;
use super::game::{Change, Condition, Effect, Game, Pool, Rule, Until, spaced};
use crate::engine::rules::options::{self, RuleOption, Topic};
use crate::engine::state::State;
use crate::text::{capitalised, comma_list, or_list, sentence};

type Lines = Vec<(usize, String)>;

pub fn topics(
    game: &Game,
    options: (&[RuleOption], &'static [&'static str]),
    state: &State,
) -> Vec<Topic> {
    let in_force =
        |option: &RuleOption| (1, option.meaning(options::value(state, option.name)).into());
    let sheets = game.stats.iter().map(|stat| format!("{} {}", stat.label, stat.default.text));
    let mut sheets: Lines = Vec::from_iter(
        (!game.stats.is_empty())
            .then(|| (1, format!("Unless a sheet says otherwise: {}.", comma_list(sheets)))),
    );
    sheets.extend(game.pools.iter().flat_map(|own| pool(game, own)));
    sheets.extend(game.derived.iter().map(|derived| match &derived.parameters[..] {
        [] => (1, format!("{} is {}.", derived.name, derived.formula.text)),
        all => (1, format!("{}({}) is {}.", derived.name, comma_list(all), derived.formula.text)),
    }));
    let mut turns: Lines = game
        .initiative
        .iter()
        .map(|order| (1, format!("The highest {} goes first.", order.text)))
        .collect();
    turns.extend(under(
        game,
        format!("At the end of each {}, for everyone in the fight:", game.round),
        &game.each_round,
    ));
    let all = [
        ("Options", options.0.iter().map(in_force).collect(), options.1),
        ("Moves", game.moves.iter().flat_map(|own| rule(game, own)).collect(), &[][..]),
        ("Sheets", sheets, &[]),
        ("Conditions", game.conditions.iter().map(condition).collect(), &[]),
        ("Turns", turns, &[]),
    ];
    let all = all.into_iter().filter(|(_, rules, _)| !rules.is_empty());
    all.map(|(heading, rules, options)| Topic { heading, rules, options }).collect()
}

fn under(game: &Game, heading: String, effects: &[Effect]) -> Lines {
    let lines = effects.iter().map(|own| (2, sentence(capitalised(&effect(game, own)))));
    (!effects.is_empty()).then_some((1, heading)).into_iter().chain(lines).collect()
}

fn pool(game: &Game, pool: &Pool) -> Lines {
    let label = &pool.label;
    let rating = match (pool.tally, pool.full.text.as_str()) {
        (true, "0") => format!("{label} starts at 0."),
        (true, most) => format!("{label} starts at 0, and goes up to {most}."),
        (false, full) => format!("Full {label} is {full}, unless a sheet says otherwise."),
    };
    let shield =
        pool.shield.map(|at| format!(" Its losses come off {} first.", game.pools[at].label));
    [
        vec![(1, rating + &shield.unwrap_or_default())],
        under(game, format!("After a loss of {label}:"), &pool.after_loss),
        under(game, format!("After a gain of {label}:"), &pool.after_gain),
    ]
    .concat()
}

fn condition(condition: &Condition) -> (usize, String) {
    let facts = [
        condition.help.clone().map(sentence),
        condition.out.then(|| "No turns.".into()),
        (!condition.only.is_empty()).then(|| format!("No move but {}.", or_list(&condition.only))),
        condition.until.map(|until| match until {
            Until::Turn => "It lasts until the figure's next turn.".into(),
            Until::Fight => "It ends with the fight.".into(),
        }),
    ];
    let name = capitalised(&spaced(&condition.name));
    (1, facts.into_iter().flatten().fold(format!("{name}."), |line, fact| format!("{line} {fact}")))
}

fn rule(game: &Game, rule: &Rule) -> Lines {
    let all = |effects: &[Effect]| {
        effects.iter().map(|own| effect(game, own)).collect::<Vec<_>>().join("; ")
    };
    let mut lines: Vec<String> =
        rule.needs.iter().map(|(test, _)| format!("It needs {}", test.text)).collect();
    lines.extend((!rule.first.is_empty()).then(|| format!("First: {}", all(&rule.first))));
    let values = rule.shared.iter().chain(&rule.lets);
    lines.extend(values.map(|(name, formula)| format!("Let {name} be {}", formula.text)));
    let who = if rule.target_rolls.is_some() { "The target rolls" } else { "Roll" };
    let against = after(", against", rule.against.as_ref());
    lines.extend(rule.roll.iter().map(|roll| format!("{who} {}{against}", roll.text)));
    for outcome in &rule.outcomes {
        let when =
            outcome.when.as_ref().map_or("otherwise".into(), |when| format!("if {}", when.text));
        let effects = if outcome.effects.is_empty() {
            String::new()
        } else {
            format!(": {}", all(&outcome.effects))
        };
        lines.push(format!("{}, {when}{effects}", capitalised(&outcome.name)));
    }
    lines.extend((!rule.effects.is_empty()).then(|| capitalised(&all(&rule.effects))));
    let help = rule.help.split_whitespace().collect::<Vec<_>>().join(" ");
    let help = rule.help.split_once("\n\n").map_or(help, |(summary, _)| summary.into());
    let heading = (1, sentence(format!("{}: {help}", rule.name)));
    [heading].into_iter().chain(lines.into_iter().map(|line| (2, sentence(line)))).collect()
}

fn after(words: &str, formula: Option<&Formula>) -> String {
    formula.map(|formula| format!("{words} {}", formula.text)).unwrap_or_default()
}

fn effect(game: &Game, effect: &Effect) -> String {
    let label = |pool: &usize| &game.pools[*pool].label;
    let change = match &effect.change {
        Change::Lose(pool, by) => format!("loses {} {}", by.text, label(pool)),
        Change::Gain(pool, by) => format!("gains {} {}", by.text, label(pool)),
        Change::Spend(pool, by) => format!("spends {} {}", by.text, label(pool)),
        Change::Set(pool, to) => format!("has {} set to {}", label(pool), to.text),
        Change::Add(name, None) => format!("is {}", spaced(name)),
        Change::Add(name, Some(rounds)) => {
            format!("is {} for {} {}s", spaced(name), rounds.text, game.round)
        }
        Change::Remove(name) => format!("is no longer {}", spaced(name)),
    };
    let who = if effect.on_target { "the target" } else { "the figure" };
    format!("{who} {change}{}", after(", if", effect.when.as_ref()))
}
