//! A command as a form, made from its description.

use super::editor::{EditorGroup, editor};
use super::offer::Advice;
use super::story::Card;
use super::{Offer, Viewer};
use crate::app::choices::{Choice, choices};
use crate::app::{Asker, fields};
use crate::engine::rules::described::{Argument, Described, Takes};
use crate::engine::rules::invocation::{Given, Invocation};
use crate::engine::rules::{self, sheet, sheet::Pair, turns};
use crate::engine::state::{Figure, State};
use crate::error::Result;

/// More choices than this are a list to open, and not a row of buttons.
const MOST_BUTTONS: usize = 12;

pub struct Form {
    pub title: String,
    pub about: Option<String>,
    pub button: String,
    /// Why the rules would refuse it just now, said before anything is chosen.
    pub warnings: Vec<Advice>,
    /// What is sent besides the fields that are shown.
    pub request: Offer,
    pub fields: Vec<Field>,
    /// The action that it is about.
    pub subject: Option<Card>,
    /// What an open dispute says of that action.
    pub complaint: Option<String>,
    /// The last action, where the command would mean another if more were logged.
    pub last: Option<u64>,
    pub has_odds: bool,
    pub has_a_preview: bool,
    pub asks_for_dice: bool,
    pub other_version: Option<OtherVersion>,
}

/// For a form that tries an action another way.
pub struct OtherVersion {
    pub number: u64,
    pub may_rule: bool,
    pub may_amend: bool,
    /// Each rule's name, and its readings with the one then in force first.
    pub rules: Vec<(&'static str, Vec<(&'static str, &'static str)>)>,
}

pub struct Field {
    pub name: &'static str,
    pub label: String,
    pub help: &'static str,
    pub control: Control,
    pub choices: Vec<Choice>,
    pub values: Vec<String>,
    /// What it is if left blank.
    pub usual: &'static str,
    pub required: bool,
    pub many: bool,
    /// It is shown without unfolding.
    pub first: bool,
    /// The choices of later fields depend on it.
    pub leads: bool,
}

pub enum Control {
    Switch,
    Buttons,
    /// Buttons, or anything else.
    ButtonsOrText,
    List,
    /// A number, with the least that makes sense.
    Number(Option<i32>),
    /// A loss, a gain or a new value.
    Change,
    Date,
    Text,
    LongText,
    /// A foe's name, or several with their counts, with those of the bestiary to pick from.
    Prepared,
    /// Keys and values, with the usual keys and their labels.
    Pairs(&'static [(&'static str, &'static str)]),
    Sheet(Vec<EditorGroup>),
    File,
}

impl Control {
    /// How the page's script reads it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Switch => "switch",
            Self::Buttons | Self::ButtonsOrText | Self::List => "choice",
            Self::Change => "change",
            Self::Pairs(_) => "pairs",
            Self::Sheet(_) => "sheet",
            Self::File => "file",
            Self::Prepared => "prepared",
            Self::Number(_) | Self::Date | Self::Text | Self::LongText => "text",
        }
    }

    pub fn names_itself(&self) -> bool {
        matches!(self, Self::Switch | Self::Sheet(_))
    }
}

impl Field {
    pub fn label_of<'a>(&'a self, value: &'a str) -> &'a str {
        self.choices
            .iter()
            .find(|choice| choice.value == value)
            .map_or(value, |choice| &choice.label)
    }

    /// The sign and the number of a change. A blank one is a loss.
    pub fn change(&self) -> (&str, &str) {
        self.value().split_at_checked(1).unwrap_or(("-", ""))
    }

    pub fn value(&self) -> &str {
        self.values.first().map_or("", String::as_str)
    }

    /// A value that is none of the choices.
    pub fn other(&self) -> &str {
        let is_offered = |value: &String| self.choices.iter().any(|own| own.value == *value);
        self.values.iter().find(|value| !is_offered(value)).map_or("", String::as_str)
    }

    pub fn value_of(&self, key: &str) -> &str {
        let mut pairs = self.values.iter().filter_map(|pair| pair.split_once('='));
        pairs.find(|pair| pair.0 == key).map_or("", |pair| pair.1)
    }

    /// Each KEY=VALUE that is not a usual one or, with no usual ones, a blank to fill in too.
    pub fn other_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let usual = if let Control::Pairs(usual) = self.control { usual } else { &[] };
        let pairs = self.values.iter().filter_map(|pair| pair.split_once('='));
        let others = pairs.filter(|pair| usual.iter().all(|own| own.0 != pair.0));
        others.chain(usual.is_empty().then_some(("", "")))
    }
}

/// Works out the fields of one form, in order.
struct Maker<'a> {
    asker: &'a Asker,
    state: &'a State,
    described: &'a Described,
    given: Invocation,
    request: Offer,
    /// The sheet that is being changed, if it is not that of a figure at the table.
    sheet: Vec<Pair>,
}

impl Maker<'_> {
    fn fields(&mut self) -> Vec<Field> {
        let (asker, state) = (self.asker, self.state);
        let mut shown: Vec<&Argument> = self
            .described
            .arguments
            .iter()
            .filter(|own| !own.typed_only && own.when.holds(state) && asker.is_offered(own, state))
            .collect();
        shown.retain(|own| self.request.fixed.iter().all(|name| name != own.name()));
        // The sheet is long, so it comes after everything that is asked for.
        shown.sort_by_key(|own| (own.takes.is_sheet(), own.long.is_some()));
        shown.into_iter().filter_map(|argument| self.field(argument)).collect()
    }

    /// What is plain from the table: whose turn it is, the only choice, or the GM's own name.
    fn assumed(&self, argument: &Argument, choices: &[Choice]) -> Option<String> {
        let next = turns::next_to_act(self.state).filter(|next| self.asker.role.plays(next));
        match (argument.takes, choices) {
            (Takes::Actor, _) if next.is_some() => next.map(|next| next.name.to_string()),
            (Takes::Signer, [own, ..]) if argument.first => Some(own.value.clone()),
            (Takes::Actor, [only]) => Some(only.value.clone()),
            (Takes::Foe, [only]) if !self.state.get(only.figure?)?.foe => None,
            (Takes::Page, _) => None,
            (_, [only]) if argument.required => Some(only.value.clone()),
            _ => None,
        }
    }

    /// Whether a figure is worth a button in this field.
    fn suits(&self, argument: &Argument, figure: &Figure) -> bool {
        let (state, rules) = (self.state, rules::of(self.state));
        let actor = self.given.figure("name", state).filter(|_| self.described.has_actor());
        let is_beaten = |foe: &Figure| foe.first_of(rules.beaten()).is_some();
        let mut named = self.given.all(argument.name()).iter();
        match (argument.takes, actor) {
            _ if named.any(|own| own.figure(state).is_ok_and(|id| id == figure.id)) => true,
            (Takes::Foe, Some(_)) => {
                !(figure.foe && is_beaten(figure)) || state.foes().all(is_beaten)
            }
            (Takes::Ally, Some(actor)) if argument.long.is_some() => {
                figure.foe == actor.foe && figure.id != actor.id
            }
            (Takes::Ally, None) if !self.described.has_actor() => !figure.foe,
            _ => true,
        }
    }

    /// Those that make sense just now. One that is a pool says what is left in it.
    fn choices(&self, argument: &Argument) -> Vec<Choice> {
        let mut all = choices(argument, &self.given, self.state, self.asker.role);
        all.retain(|choice| {
            let figure = choice.figure.and_then(|id| self.state.get(id));
            figure.is_none_or(|figure| self.suits(argument, figure))
        });
        let owner = self.given.figure(argument.owner.unwrap_or("name"), self.state);
        if let (Takes::Named(_), Some(owner)) = (argument.takes, owner) {
            for choice in &mut all {
                if let Some(pool) = owner.pool(&choice.value) {
                    choice.label += &format!(" {}/{}", pool.now, pool.full);
                }
            }
        }
        all
    }

    /// None if there is nothing to ask, as of a player who has one character.
    fn field(&mut self, argument: &Argument) -> Option<Field> {
        let (name, takes, is_gm) =
            (argument.name(), argument.takes, self.asker.role == crate::app::Role::Gm);
        let choices = self.choices(argument);
        if let (Some(value), []) = (self.assumed(argument, &choices), self.given.all(name)) {
            self.given.add(name, Given::Text(value));
        }
        if let (Takes::Actor, [only]) = (takes, &choices[..]) {
            self.request.fields.insert(name.into(), only.value.clone().into());
            return None;
        }
        self.request.fields.remove(name);
        let text = |value: &Given| match takes.is_figure() {
            true => Some(self.state.get(value.figure(self.state).ok()?)?.name.to_string()),
            false => value.text().map(|text| text.trim_start_matches(' ').into()),
        };
        let mut values: Vec<String> = self.given.all(name).iter().filter_map(text).collect();
        let (usual, is_asked) =
            (argument.default.unwrap_or_default(), self.request.ask.iter().any(|own| own == name));
        let is_changed = values.iter().any(|value| value != usual);
        let is_obvious = matches!(takes, Takes::Signer) && !is_gm;
        if values.is_empty() && choices.iter().any(|choice| choice.value == usual) {
            values.push(usual.into());
        }
        let control = self.control(argument, choices.len(), &values);
        let has_own_words = matches!(
            control,
            Control::File
                | Control::Prepared
                | Control::Sheet(_)
                | Control::Pairs(_)
                | Control::Change
        ) || matches!(takes, Takes::Signer)
            || !self.request.about.is_empty();
        let has_dependants = self.described.arguments.iter().any(|own| {
            matches!(
                own.takes,
                Takes::Named(_) | Takes::Choice(_) | Takes::Suggested(_) | Takes::Sheet
            )
        });
        Some(Field {
            name,
            label: argument.title(),
            help: if has_own_words { "" } else { argument.help },
            leads: has_dependants
                && argument.long.is_none()
                && !argument.many
                && (takes.is_figure()
                    || matches!(takes, Takes::Choice(_) | Takes::Named(_) | Takes::Page)),
            first: !is_obvious
                && (argument.required
                    || argument.long.is_none()
                    || argument.first
                    || is_changed
                    || is_asked),
            required: argument.required || is_asked,
            many: argument.many,
            control,
            choices,
            values,
            usual,
        })
    }

    fn control(&self, argument: &Argument, choices: usize, values: &[String]) -> Control {
        match argument.takes {
            Takes::Nothing => Control::Switch,
            Takes::Number => Control::Number(None),
            Takes::Amount | Takes::Count | Takes::Action => Control::Number(Some(0)),
            Takes::Change => Control::Change,
            Takes::Date | Takes::Night => Control::Date,
            Takes::LongText => Control::LongText,
            Takes::Pair | Takes::Changes => Control::Pairs(&[]),
            Takes::Parts(usual) => Control::Pairs(usual),
            Takes::Sheet | Takes::FoeSheet => {
                let subject = self.described.places().next().filter(|own| own.takes.is_figure());
                let figure = subject.and_then(|own| self.given.figure(own.name(), self.state));
                let existing =
                    figure.map_or(self.sheet.clone(), |figure| sheet::pairs(self.state, figure));
                let foe =
                    figure.map_or(matches!(argument.takes, Takes::FoeSheet), |figure| figure.foe);
                let given = values
                    .iter()
                    .filter_map(|pair| pair.split_once('='))
                    .map(|(key, value)| (key.into(), value.into()));
                Control::Sheet(editor(self.state, foe, &existing, &given.collect::<Vec<_>>()))
            }
            Takes::File => Control::File,
            Takes::Prepared => Control::Prepared,
            Takes::Page if self.given.all("secret").len() == 1 => Control::Text,
            Takes::Named(_) | Takes::Suggested(_) | Takes::Page | Takes::Dice if choices > 0 => {
                Control::ButtonsOrText
            }
            _ if choices > MOST_BUTTONS && !argument.many => Control::List,
            takes if choices > 0 || takes.is_figure() => Control::Buttons,
            _ => Control::Text,
        }
    }
}

impl Viewer<'_> {
    pub(super) fn plain_form(
        &self,
        asker: &Asker,
        state: &State,
        request: Offer,
        sheet: Vec<Pair>,
    ) -> Result<Form> {
        let grammar = &self.snapshot.grammar;
        let described = grammar.find(&request.command)?;
        let given = fields::read_partly(grammar, described.name, &request.fields)?;
        let is_fixed = |own: &&Argument| request.fixed.iter().any(|name| name == own.name());
        let about = described.places().take(1).filter(is_fixed).find_map(|own| match own.takes {
            takes if takes.is_figure() => Some(given.figure(own.name(), state)?.name.to_string()),
            Takes::Player | Takes::Night | Takes::Page | Takes::Prepared | Takes::Text => {
                given.text(own.name()).map(String::from)
            }
            _ => None,
        });
        let label =
            if request.label.is_empty() { described.title() } else { request.label.clone() };
        let (summary, button) = match (request.about.is_empty(), described.name.ends_with(" set")) {
            (false, _) => (request.about.clone(), label.clone()),
            (true, true) => (described.summary(), "Save".into()),
            (true, false) => (described.summary(), described.title()),
        };
        let mut maker = Maker { asker, state, described, given, request, sheet };
        Ok(Form {
            title: about.map_or(label.clone(), |about| format!("{about}: {label}")),
            about: Some(summary).filter(|summary| *summary != label),
            button,
            warnings: Vec::new(),
            fields: maker.fields(),
            request: maker.request,
            subject: None,
            complaint: None,
            last: None,
            has_odds: described.rolls,
            has_a_preview: described.arguments.iter().any(|own| own.name() == "dry-run"),
            asks_for_dice: described.rolls && self.is_gm(),
            other_version: None,
        })
    }
}
