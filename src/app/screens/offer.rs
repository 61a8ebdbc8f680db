//! A button: a request that is ready to send, or nearly.

use super::Viewer;
use crate::app::fields::{self, JsonFields};
use crate::engine::rules::described::{Described, Takes};
use crate::engine::rules::invocation::Invocation;
use crate::engine::rules::resolve;
use crate::error::{Error, Fix, FixValue, Notice};
use crate::text::{capitalised, sentence};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Offer {
    pub label: String,
    pub command: String,
    pub fields: JsonFields,
    #[serde(skip_deserializing)]
    pub tap: Tap,
    /// The fields that its form does not show, as the button has settled them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<String>,
    /// The fields that its form must have filled in, though the command could do without.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ask: Vec<String>,
    /// Its form is of this action, to be tried another way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instead_of: Option<u64>,
    /// For the head of its form, in place of what the command says of itself and its fields.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// Beside the label: "+5", "85%".
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// How the rules would refuse it just now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_not: Option<String>,
    /// The moves that would mend that, such as getting up.
    #[serde(skip)]
    pub remedies: Vec<Offer>,
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub aim: Option<Aim>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tap {
    Send,
    /// It is sent once a figure has been tapped too.
    Aim,
    #[default]
    Form,
}

#[derive(Clone, Serialize)]
pub struct Aim {
    pub field: &'static str,
    /// The ids of the figures that it usually goes to.
    pub targets: Vec<u32>,
    pub options: Vec<AimOption>,
}

/// A field that can be set with one more tap.
#[derive(Clone, Serialize)]
pub struct AimOption {
    pub name: &'static str,
    pub label: String,
    /// For an amount, what is left to spend. With none, it is a switch.
    pub left: Option<i32>,
}

impl Offer {
    pub fn form(label: &str, command: &str) -> Self {
        Self { label: label.into(), command: command.into(), ..Self::default() }
    }

    pub fn send(label: &str, command: &str) -> Self {
        Self { tap: Tap::Send, ..Self::form(label, command) }
    }

    /// A field that a form starts with.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.into(), json!(value));
        self
    }

    /// A field that a form does not show.
    pub fn fixing(mut self, name: &str, value: impl Serialize) -> Self {
        self.fixed.push(name.into());
        self.with(name, value)
    }

    pub fn explained(self, about: impl Into<String>) -> Self {
        Self { about: about.into(), ..self }
    }

    pub fn to_json(&self) -> String {
        json!(self).to_string()
    }

    fn add(&mut self, name: &str, value: &str, is_many: bool) {
        match self.fields.get_mut(name) {
            Some(Value::Array(earlier)) if is_many => earlier.push(value.into()),
            _ => drop(
                self.fields
                    .insert(name.into(), if is_many { json!([value]) } else { json!(value) }),
            ),
        }
    }
}

/// A refusal or a notice, as a screen words it.
#[derive(Clone, Default)]
pub struct Advice {
    pub text: String,
    pub hint: String,
    pub offers: Vec<Offer>,
    /// An action that it is about, and does not quote.
    pub action: Option<u64>,
}

fn as_sentence(text: &str) -> String {
    if text.is_empty() { String::new() } else { sentence(capitalised(text)) }
}

impl Advice {
    /// With none of its fixes, for someone who has no seat at the table.
    pub fn plain(error: &Error) -> Self {
        let hints = error.remedy().into_iter().chain(error.remark()).map(as_sentence);
        Self {
            // A mark under the faulty place lines up only in a terminal.
            text: as_sentence(error.message().split("\n  | ").next().unwrap_or_default()),
            hint: hints.collect::<Vec<_>>().join(" "),
            ..Self::default()
        }
    }
}

impl<'a> Viewer<'a> {
    /// A command, if this person has it.
    pub(super) fn command(&self, name: &str) -> Option<&'a Described> {
        self.snapshot.grammar.find(name).ok().filter(|own| self.asker.has_command(own))
    }

    /// The form of a command, if this person has it and it makes sense now.
    pub(super) fn offer(&self, name: &str) -> Option<Offer> {
        let own = self.command(name).filter(|own| own.when.holds(self.state()))?;
        Some(Offer::form(&own.title(), name))
    }

    /// A request that has been made, as a button that would make it again.
    pub fn again(&self, label: &str, request: &Invocation) -> Option<Offer> {
        let described = self.command(&request.command)?;
        let whole =
            described.is_move().then(|| resolve::with_actor(described, request, self.state()).ok());
        let fields =
            fields::to_json(&self.snapshot.grammar, whole.flatten().as_ref().unwrap_or(request));
        Some(Offer { fields, ..Offer::send(label, described.name) })
    }

    /// None if the fix is not this person's to make.
    pub fn fix(&self, fix: &Fix, request: Option<&Invocation>) -> Option<Offer> {
        let label = capitalised(&fix.label);
        let mut offer = match &fix.command {
            Some(command) => Offer::send(&label, command),
            None => self.again(&label, request?)?,
        };
        let described = self.command(&offer.command).filter(|own| !own.typed_only)?;
        for field in &fix.fields {
            let argument = described.arguments.iter().find(|own| own.name() == field.name());
            let argument = argument.filter(|own| self.asker.is_offered(own, self.state()))?;
            match &field.value {
                FixValue::Given(value) => offer.add(argument.name(), value, argument.many),
                FixValue::Switch => offer = offer.with(argument.name(), true),
                FixValue::Blank(_) if matches!(argument.takes, Takes::Sheet) => {
                    offer.tap = Tap::Form
                }
                FixValue::Blank(_) => offer.ask.push(argument.name().into()),
            }
        }
        let is_whole = fields::read(&self.snapshot.grammar, &offer.command, &offer.fields).is_ok();
        if !is_whole || !offer.ask.is_empty() {
            offer.tap = Tap::Form;
        }
        Some(offer)
    }

    pub fn fixes(&self, fixes: &[Fix], request: Option<&Invocation>) -> Vec<Offer> {
        fixes.iter().filter_map(|fix| self.fix(fix, request)).collect()
    }

    pub fn refusal(&self, error: &Error, request: Option<&Invocation>) -> Advice {
        let mut advice =
            Advice { offers: self.fixes(error.fixes(), request), ..Advice::plain(error) };
        if advice.hint.is_empty() && advice.offers.is_empty() && !self.is_gm() {
            advice.hint = "Ask the GM.".into();
        }
        advice
    }

    pub fn notice(&self, notice: &Notice, request: Option<&Invocation>) -> Advice {
        Advice {
            text: notice.text.clone(),
            offers: self.fixes(&notice.fixes, request),
            ..Advice::default()
        }
    }
}
