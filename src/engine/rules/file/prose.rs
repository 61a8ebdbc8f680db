//! A game in words, for the Talk page. It is made from the rules themselves, so it cannot drift.

use super::formula::Formula;
use super::game::{Condition, Game, Pool, Until, spaced};
use super::rule::{Change, Clock, Counter, Effect, Gift, Rule, Verb};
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
    sheets.extend(game.party.iter().map(|pool| {
        (
            1,
            format!(
                "The party's {} starts at {}, and goes up to {}.",
                pool.label, pool.start, pool.full
            ),
        )
    }));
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
    turns.extend(under(game, "As a figure's turn begins:".into(), &game.each_turn));
    let in_words = [
        ("Options", options.0.iter().map(in_force).collect(), options.1),
        ("Moves", game.moves.iter().map(|own| (1, summary(own))).collect(), &[][..]),
        ("Conditions", game.conditions.iter().map(condition).collect(), &[]),
    ];
    let formulas = [
        ("Moves in full", game.moves.iter().flat_map(|own| rule(game, own)).collect()),
        ("Parts of moves", game.steps.iter().flat_map(|own| rule(game, own)).collect()),
        ("Sheets", sheets),
        ("Turns", turns),
    ];
    let in_words = in_words.map(|(heading, rules, options)| Topic {
        heading,
        rules,
        options,
        is_formulas: false,
    });
    let formulas =
        formulas.map(|(heading, rules)| Topic { heading, rules, options: &[], is_formulas: true });
    in_words.into_iter().chain(formulas).filter(|topic| !topic.rules.is_empty()).collect()
}

/// "Dodge: Until your next turn…", with all of its help.
fn summary(rule: &Rule) -> String {
    let paragraphs = rule.help.split("\n\n").map(|words| sentence(words.replace('\n', " ")));
    format!("{}: {}", capitalised(&spaced(&rule.name)), paragraphs.collect::<Vec<_>>().join(" "))
}

fn under(game: &Game, heading: String, effects: &[Effect]) -> Lines {
    let lines = effects.iter().map(|own| (2, sentence(capitalised(&effect(game, None, own)))));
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
        under(game, format!("After any damage to {label}:"), &pool.after_damage),
        under(game, format!("After a gain of {label}:"), &pool.after_gain),
    ]
    .concat()
}

fn condition(condition: &Condition) -> (usize, String) {
    let facts = [
        condition.help.clone().map(sentence),
        condition.out.then(|| "No turns.".into()),
        (condition.levels > 0).then(|| format!("It has a value, up to {}.", condition.levels)),
        condition.changes.as_ref().map(|changes| format!("It adds: {}.", changes.text)),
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
        effects.iter().map(|own| effect(game, Some(rule), own)).collect::<Vec<_>>().join("; ")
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
    lines.extend((!rule.last.is_empty()).then(|| format!("Last: {}", all(&rule.last))));
    let help = rule.help.split_whitespace().collect::<Vec<_>>().join(" ");
    let help = rule.help.split_once("\n\n").map_or(help, |(summary, _)| summary.into());
    let heading = match (&rule.parameters[..], help.as_str()) {
        ([], "") => rule.name.to_string(),
        ([], help) => format!("{}: {help}", rule.name),
        (parameters, _) => format!("{}({})", rule.name, comma_list(parameters)),
    };
    let heading = (1, sentence(heading));
    [heading].into_iter().chain(lines.into_iter().map(|line| (2, sentence(line)))).collect()
}

fn after(words: &str, formula: Option<&Formula>) -> String {
    formula.map(|formula| format!("{words} {}", formula.text)).unwrap_or_default()
}

fn effect(game: &Game, rule: Option<&Rule>, effect: &Effect) -> String {
    let who = if effect.on_target { "the target" } else { "the figure" };
    let change = match &effect.change {
        Change::Count { verb, counter, amount, .. } => {
            let taken =
                |at: usize| rule.map(|rule| spaced(&rule.takes[at].name)).unwrap_or_default();
            let (who, what) = match *counter {
                Counter::Pool(at) => (who, game.pools[at].label.clone()),
                Counter::Level(at) => (who, spaced(&game.conditions[at].name)),
                Counter::Chosen(at) => (who, format!("of the {}", taken(at))),
                Counter::Clock(Clock::Party(at)) => ("the party", game.party[at].label.to_string()),
                Counter::Clock(Clock::Taken(_)) => ("the clock", "ticks".into()),
            };
            let amount = &amount.text;
            match verb {
                Verb::Lose => format!("{who} loses {amount} {what}"),
                Verb::Gain => format!("{who} gains {amount} {what}"),
                Verb::Spend => format!("{who} spends {amount} {what}"),
                Verb::Set => format!("{who} has {what} set to {amount}"),
            }
        }
        Change::Add { conditions, rounds, .. } => {
            let rounds =
                rounds.as_ref().map(|rounds| format!(" for {} {}s", rounds.text, game.round));
            format!("{who} is {}{}", spaced(&conditions.text), rounds.unwrap_or_default())
        }
        Change::Remove(conditions) => format!("{who} is no longer {}", spaced(&conditions.text)),
        Change::Give(own) => format!("{who} is under {}", gift(own)),
        Change::Do(formula) => format!("{who} does {}", formula.text),
    };
    format!("{change}{}", after(", if", effect.when.as_ref()))
}

fn gift(gift: &Gift) -> String {
    let details = [
        (", which adds", &gift.changes),
        (", and is", &gift.conditions),
        (", lasting", &gift.lasts),
        (", for rounds", &gift.rounds),
        (", for minutes", &gift.minutes),
        (", while", &gift.tie),
    ];
    let name = gift.name.replace("{with}", "what was chosen");
    details.into_iter().fold(name, |all, (words, formula)| all + &after(words, formula.as_ref()))
}
