//! Reading a game's moves and effects.

use super::formula::{self, Formula};
use super::game::*;
use super::item::{Item, Table};
use super::rounds;
use super::scope::{Name, Scope};
use crate::error::Result;
use crate::limits;
use crate::text::{self, Word, names};

const MOVE: [&str; 18] = [
    "help",
    "example",
    "short",
    "says",
    "who",
    "turn",
    "friendly",
    "words",
    "takes",
    "needs",
    "first",
    "shared",
    "let",
    "roll",
    "against",
    "target-rolls",
    "outcomes",
    "effects",
];
const TAKEN: [&str; 6] = ["is", "from", "default", "help", "short", "gm"];
/// Flags that every move has, or that a command around it takes for itself.
const FLAGS_IN_USE: [&str; 18] = [
    "name", "names", "help", "dice", "anyway", "for", "why", "reason", "log", "json", "secret",
    "step", "command", "at", "rule", "runs", "to-now", "dry-run",
];
const VERBS: [&str; 6] = ["lose", "gain", "spend", "set", "add", "remove"];

pub fn all(
    game: &Game,
    scope: &Scope,
    top: &Table<'_>,
    is_command: &dyn Fn(&str) -> bool,
) -> Result<Vec<Rule>> {
    let (mut rules, mut words) = (Vec::new(), Vec::from(rounds::COMMANDS.map(Word::from)));
    for item in top.entries("moves")? {
        if rules.len() == limits::MOVES {
            return item.fault("that is over the limit of 100 moves", "leave some out");
        }
        let rule = one(game, scope.clone(), &item)?;
        for word in [rule.name.clone()].into_iter().chain(rule.short.map(|c| c.to_string().into()))
        {
            if word == "help" || words.contains(&word) || is_command(&word) {
                return item.fault(
                    format!("{word} is a command already"),
                    "choose another word for this move",
                );
            }
            words.push(word);
        }
        rules.push(rule);
    }
    Ok(rules)
}

fn letter(item: &Item<'_>) -> Result<char> {
    match item.text()?.parse() {
        Ok(letter @ ('a'..='z' | 'A'..='Z')) => Ok(letter),
        _ => item.fault("a short form is one letter", "write it as short = \"a\""),
    }
}

fn one(game: &Game, mut scope: Scope, item: &Item<'_>) -> Result<Rule> {
    let (name, table) = (item.name()?, item.table(&MOVE)?);
    let who = [("player", Who::Player), ("gm", Who::Gm), ("party", Who::Party)];
    let who = table.read("who", |item| item.one_of(&who))?.unwrap_or_default();
    let mut rule = Rule {
        help: table.read("help", Item::text)?.unwrap_or_else(|| text::capitalised(&spaced(&name))),
        example: table.read("example", Item::line)?,
        short: table.read("short", letter)?,
        turn: table.switch("turn", false)?,
        friendly: table.switch("friendly", false)?,
        takes: takes(game, &mut scope, &table, who)?,
        first: effects(&table, "first", &scope)?,
        target_rolls: table.read("target-rolls", Item::line)?,
        name,
        who,
        ..Rule::default()
    };
    rule.says = says(&rule, &table)?;
    let mut before_the_roll = scope.clone();
    before_the_roll.has_target = rule.aim().is_some();
    for need in table.entries("needs")? {
        let test = need.here(formula::parse(need.key, &before_the_roll))?;
        rule.needs.push((test, need.line()?));
    }
    rule.shared = values(&table, "shared", &mut scope, |_, name| Name::Given(name.clone()))?;
    scope.has_target = before_the_roll.has_target;
    rule.lets = values(&table, "let", &mut scope, |at, _| Name::Let(at))?;
    (rule.roll, rule.against) = (table.formula("roll", &scope)?, table.formula("against", &scope)?);
    let rolled = rule.roll.iter().flat_map(|_| ["roll", "natural"]);
    rolled
        .chain(rule.against.as_ref().map(|_| "against"))
        .try_for_each(|name| item.here(scope.give(name)))?;
    rule.outcomes = outcomes(&table, &scope)?;
    rule.effects = effects(&table, "effects", &scope)?;
    Ok(rule)
}

/// What is said of whoever makes the move, which can name only what the move has.
fn says(rule: &Rule, table: &Table<'_>) -> Result<String> {
    let has_target = rule.aim().is_some();
    let has_choice = rule.takes.iter().any(|taken| matches!(taken.kind, Kind::Choice(..)));
    if let Some(item) = table.get("target-rolls").filter(|_| !has_target) {
        return item.fault(
            "this move has no target to roll",
            "add \"target\" or \"targets\" to its words",
        );
    }
    for key in ["says", "target-rolls"] {
        let (Some(item), Some(words)) = (table.get(key), table.read(key, Item::line)?) else {
            continue;
        };
        let is_known = |word: &&str| match *word {
            "{target}" => has_target && rule.target_rolls.is_none(),
            "{with}" => has_choice,
            word => !word.contains(['{', '}']),
        };
        if let Some(word) = words.split(' ').find(|word| !is_known(word)) {
            let hint = "as words of their own, {target} needs a target who does not roll, and {with} a choice";
            return item.fault(format!("{word} cannot be filled in here"), hint);
        }
    }
    let on = if has_target && rule.target_rolls.is_none() { " on {target}" } else { "" };
    Ok(table
        .read("says", Item::line)?
        .unwrap_or_else(|| format!("tries {}{on}", spaced(&rule.name))))
}

fn values(
    table: &Table<'_>,
    key: &str,
    scope: &mut Scope,
    meaning: fn(usize, &Word) -> Name,
) -> Result<Vec<(Word, Formula)>> {
    let read = |(at, item): (usize, &Item<'_>)| {
        let (name, formula) = (item.name()?, item.formula(scope)?);
        item.here(scope.add(name.clone(), meaning(at, &name)))?;
        Ok((name, formula))
    };
    table.entries(key)?.iter().enumerate().map(read).collect()
}

/// The words in their order, and then the flags.
fn takes(game: &Game, scope: &mut Scope, table: &Table<'_>, who: Who) -> Result<Vec<Taken>> {
    let (mut flags, mut all) = (table.entries("takes")?, Vec::<Taken>::new());
    for item in table.list("words") {
        let word = item.word()?;
        let aims = |kinds: fn(&Kind) -> bool| all.iter().any(|taken| kinds(&taken.kind));
        let aim = [("target", Kind::Target), ("targets", Kind::Targets)]
            .into_iter()
            .find(|aim| aim.0 == word);
        if who == Who::Party || aims(|kind| matches!(kind, Kind::Targets)) {
            return item.fault(
                "no word can follow a list of names",
                "put it before targets, or make it a flag by leaving it out of words",
            );
        } else if aim.is_some() && aims(|kind| matches!(kind, Kind::Target)) {
            return item.fault("a move has target or targets, once", "leave one out");
        }
        all.push(match (aim, flags.iter().position(|flag| names::slug(flag.key) == word)) {
            (Some((_, kind)), _) => Taken {
                name: word,
                help: String::new(),
                kind,
                is_word: true,
                short: None,
                gm_only: false,
            },
            (_, Some(at)) => taken(game, scope, &flags.remove(at), &all, true)?,
            _ => {
                return item.fault(
                    format!("the move does not say what {word} is"),
                    format!("add takes.{word} = {{ is = \"number\" }}"),
                );
            }
        });
    }
    for flag in flags {
        all.push(taken(game, scope, &flag, &all, false)?);
    }
    Ok(all)
}

fn taken(
    game: &Game,
    scope: &mut Scope,
    item: &Item<'_>,
    earlier: &[Taken],
    is_word: bool,
) -> Result<Taken> {
    let (name, table, at) = (item.name()?, item.table(&TAKEN)?, earlier.len());
    let short = table.read("short", letter)?.filter(|_| !is_word);
    if FLAGS_IN_USE.contains(&name.as_str()) || earlier.iter().any(|taken| taken.name == name) {
        return item.fault(format!("--{name} is in use already"), "choose another name");
    } else if short
        .is_some_and(|c| "hdfy".contains(c) || earlier.iter().any(|taken| taken.short == short))
    {
        return item.fault(
            "that short form is in use already",
            "choose another letter, and not h, d, f or y",
        );
    }
    let kind = match (table.get("is"), table.get("from")) {
        (Some(is), None) => {
            let default = table.formula("default", &game.on_sheets)?;
            item.here(scope.add(name.clone(), Name::Taken(at)))?;
            match is.one_of(&[("switch", 0), ("number", 1), ("dice", 2)])? {
                0 if is_word || default.is_some() => {
                    return is.fault(
                        "a switch is a flag that is off until given",
                        "leave it out of words, and give it no default",
                    );
                }
                0 => Kind::Switch,
                1 => Kind::Number(default),
                _ => Kind::Dice(default),
            }
        }
        (None, Some(_)) => choice(game, scope, &table, (&name, earlier))?,
        _ => {
            return item.fault(
                format!("{name} needs one of \"is\" and \"from\""),
                "write is = \"switch\", \"number\" or \"dice\", or from = a list or some stats",
            );
        }
    };
    let help = table.read("help", Item::line)?.unwrap_or_default();
    Ok(Taken { name, help, kind, is_word, short, gm_only: table.switch("gm", false)? })
}

fn choice(
    game: &Game,
    scope: &mut Scope,
    table: &Table<'_>,
    (name, earlier): (&Word, &[Taken]),
) -> Result<Kind> {
    let stats = game.stats.iter().zip(0..).map(|(stat, at)| (stat.name.as_str(), Source::Stat(at)));
    let lists = game.lists.iter().zip(0..).map(|(list, at)| (list.name.as_str(), Source::List(at)));
    let known: Vec<(&str, Source)> = stats.chain(lists).collect();
    if known.is_empty() || table.list("from").is_empty() {
        return table
            .whole
            .fault("there is nothing to choose from", "name one of [lists], or some of [stats]");
    }
    let sources: Vec<Source> =
        table.list("from").iter().map(|item| item.one_of(&known)).collect::<Result<_>>()?;
    let parts = |source: &Source| match source {
        Source::List(at) => game.lists[*at].parts.as_slice(),
        Source::Stat(_) => &[],
    };
    let (first, at) = (parts(&sources[0]), earlier.len());
    if sources.iter().any(|source| parts(source) != first) {
        return table
            .whole
            .fault("these do not all have the same parts", "choose from one of them");
    } else if first.is_empty() {
        table.whole.here(scope.add(name.clone(), Name::Chosen(at, None)))?;
    }
    for part in first {
        table
            .whole
            .here(scope.add(format!("{name}.{part}"), Name::Chosen(at, Some(part.clone()))))?;
    }
    let default = table.read("default", |item| {
        let choices = earlier.iter().filter(|taken| matches!(taken.kind, Kind::Choice(..)));
        let known = super::sheet::offered(game, &sources, None).into_iter();
        let known: Vec<_> = known
            .chain(choices.map(|taken| taken.name.as_str()))
            .map(|name| (name, name))
            .collect();
        item.one_of(&known[..]).map(Word::from).map_err(|error| match error.remedy() {
            Some(_) => error,
            None => error.hint("name a stat, a common thing or an earlier choice"),
        })
    })?;
    Ok(Kind::Choice(sources, default))
}

fn outcomes(table: &Table<'_>, scope: &Scope) -> Result<Vec<Outcome>> {
    let items = table.entries("outcomes")?;
    let read = |(item, place): (&Item<'_>, usize)| {
        let table = item.table(&["when", "effects"])?;
        let when = table.formula("when", scope)?;
        match (when.is_some(), place == items.len()) {
            (true, true) => item.fault(
                "the last outcome takes all that the others leave",
                "leave out its \"when\", or add an outcome after it",
            ),
            (false, false) => item.fault(
                "only the last outcome can have no \"when\"",
                "add one, such as when = \"roll >= 10\"",
            ),
            _ => {
                let name = item.here(text::clean_name(item.key))?.into();
                Ok(Outcome { name, when, effects: effects(&table, "effects", scope)? })
            }
        }
    };
    items.iter().zip(1..).map(read).collect()
}

pub fn effects(table: &Table<'_>, key: &str, scope: &Scope) -> Result<Vec<Effect>> {
    table.list(key).iter().map(|item| effect(item, scope)).collect()
}

fn effect(item: &Item<'_>, scope: &Scope) -> Result<Effect> {
    let table = item.table(&[&VERBS[..], &["by", "to", "rounds", "when"]].concat())?;
    let mut verbs = VERBS.into_iter().filter_map(|verb| Some((verb, table.get(verb)?)));
    let (Some((verb, subject)), None) = (verbs.next(), verbs.next()) else {
        return item
            .fault("an effect does one thing", format!("give it one of {}", text::or_list(VERBS)));
    };
    let (key, what) = match verb {
        "set" => ("to", "pool"),
        "add" => ("rounds", "condition"),
        "remove" => ("", "condition"),
        _ => ("by", "pool"),
    };
    let mut strays = ["by", "to", "rounds"].into_iter().filter(|other| *other != key);
    if let Some(stray) = strays.find_map(|other| table.get(other)) {
        let hint = "lose, gain and spend take by; set takes to; and add may take rounds";
        return stray.fault(format!("{verb} takes no \"{}\"", stray.key), hint);
    }
    let amount = || table.need(key, "\"1\"")?.formula(scope);
    let named = match subject.formula(scope)?.node {
        formula::Node::Name { name, of_target, .. } => Some((name, of_target)),
        _ => None,
    };
    let on_target = named.as_ref().is_some_and(|named| named.1);
    let change = match (verb, named.map(|named| named.0)) {
        ("lose", Some(Name::Pool(pool))) => Change::Lose(pool, amount()?),
        ("gain", Some(Name::Pool(pool))) => Change::Gain(pool, amount()?),
        ("spend", Some(Name::Pool(pool))) => Change::Spend(pool, amount()?),
        ("set", Some(Name::Pool(pool))) => Change::Set(pool, amount()?),
        ("add", Some(Name::Condition(name))) => Change::Add(name, table.formula(key, scope)?),
        ("remove", Some(Name::Condition(name))) => Change::Remove(name),
        _ => {
            return subject.fault(
                format!("{verb} needs a {what}"),
                format!("name one under [{what}s], with target. before it if it is the target's"),
            );
        }
    };
    Ok(Effect { when: table.formula("when", scope)?, on_target, change })
}
