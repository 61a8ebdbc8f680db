//! The readings of a rule that a table may choose between, and the rules written out in prose.

use crate::engine::state::State;
use crate::error::{Fix, Result, refuse};
use crate::text::names;

pub struct RuleOption {
    pub name: &'static str,
    /// Each value with what it means. The first is the default.
    pub values: &'static [(&'static str, &'static str)],
}

impl RuleOption {
    pub fn default_value(&self) -> &'static str {
        self.values[0].0
    }

    pub fn meaning(&self, value: &str) -> &'static str {
        self.values.iter().find(|(name, _)| *name == value).map_or("", |(_, meaning)| meaning)
    }
}

/// One heading of the rules in force.
pub struct Topic {
    pub heading: &'static str,
    /// Each rule, and how deeply it is indented.
    pub rules: Vec<(usize, String)>,
    /// The options that shape it, so that their changes can be listed beside it.
    pub options: &'static [&'static str],
    /// It spells out a game file's formulas, which a page folds away.
    pub is_formulas: bool,
}

impl Topic {
    /// Reads one rule a line. A leading `-` indents it, and `{option}` becomes that option's meaning.
    pub fn written(
        heading: &'static str,
        options: &'static [&'static str],
        text: &str,
        state: &State,
    ) -> Self {
        let mut text = text.to_owned();
        for option in super::of(state).options() {
            text = text.replace(
                &format!("{{{}}}", option.name),
                option.meaning(value(state, option.name)),
            );
        }
        let rule = |line: &str| match line.strip_prefix("- ") {
            Some(inner) => (2, inner.to_owned()),
            None => (1, line.to_owned()),
        };
        let rules = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(rule).collect();
        Self { heading, rules, options, is_formulas: false }
    }
}

/// The value of an option now.
pub fn value<'a>(state: &'a State, name: &str) -> &'a str {
    let rules = super::of(state);
    let usual =
        || rules.options().iter().find(|option| option.name == name).map(RuleOption::default_value);
    match state.campaign.options.get(name) {
        Some(value) => value,
        None => rules.default_of(name, state).or_else(usual).unwrap_or_default(),
    }
}

/// The option and value that were typed.
pub fn find(state: &State, option: &str, value: &str) -> Result<(&'static str, &'static str)> {
    let options = super::of(state).options();
    if options.is_empty() {
        let write = Fix::new("write a rule in prose", "house-rule")
            .blank("title", "TITLE")
            .blank("text", "TEXT");
        refuse!(NotFound, "there are no options under {}", super::of(state).title(); fix(write));
    }
    let known: Vec<(&str, usize)> = options.iter().map(|option| option.name).zip(0..).collect();
    let option = &options[names::find("rule option", option, &known)?];
    let what = format!("value of {}", option.name);
    Ok((option.name, names::choose(&what, value, option.values.iter().map(|(name, _)| *name))?))
}
