//! What each form starts from: the page as it reads, the foe's entry, the action that it would change.

use super::forms::{Control, Form, OtherVersion};
use super::offer::Advice;
use super::prepare::list;
use super::story;
use super::{Offer, Viewer};
use crate::app::as_typed::as_typed;
use crate::app::bestiary::Bestiary;
use crate::app::choices::Choice;
use crate::app::encounters::Group;
use crate::app::visible_action::ActionFilter;
use crate::app::{App, Asker, fields};
use crate::engine::decide::Command;
use crate::engine::rules::described::Described;
use crate::engine::rules::invocation::{Invocation, action_or_roll};
use crate::engine::rules::{self, options, sheet::Pair};
use crate::engine::state::History;
use crate::error::{Result, refuse};
use crate::history::story::Cast;
use crate::text::{capitalised, dates, words::command_words};
use serde_json::Value;

const MOST_SUGGESTED: usize = 2_000;

impl Viewer<'_> {
    /// The first page's form, before there is a log.
    pub fn new_campaign(&self) -> Result<Form> {
        let mut form =
            self.plain_form(&Asker::default(), self.state(), Offer::form("", "init"), Vec::new())?;
        for field in form.fields.iter_mut().filter(|field| field.name == "rules") {
            field
                .choices
                .iter_mut()
                .for_each(|game| game.label = capitalised(&rules::title_of(&game.value)));
            field.values.clear();
            field.required = true;
            field.help = "Generic rules give any game dice, pools and pages";
        }
        Ok(form)
    }

    pub fn form(&self, app: &mut App, mut request: Offer) -> Result<Form> {
        if let Some(number) = request.instead_of {
            return self.other_version(app, number, request);
        }
        let described = self.snapshot.grammar.find(&request.command)?;
        self.asker.check_command(described, &Invocation::default())?;
        if request.command == "write" {
            self.begin_from_the_page(app, &mut request);
        } else if let (Some(me), Some(_)) =
            (self.me(), described.argument("player").filter(|_| described.owners))
        {
            // A player's new character is their own, and they cannot pass one on.
            let is_new = !described.places().any(|own| own.takes.is_figure());
            request = request.fixing("player", is_new.then_some(&me.name));
        }
        let sheet = self.begin_from_the_bestiary(app, &mut request)?;
        let warnings = self.begin_from_what_is_timely(described, &mut request);
        let first_rule = rules::of(self.state()).options().first();
        if let Some(first) = first_rule.filter(|_| described.name == "rule set") {
            request.fields.entry("option").or_insert(first.name.into());
        }
        let mut form =
            Form { warnings, ..self.plain_form(&self.asker, self.state(), request, sheet)? };
        match described.name {
            "rule set" => self.spell_out_the_readings(&mut form),
            "night start" => form.warnings.extend(self.played_already()),
            "encounter bring" => self.offer_the_wings(app, &mut form)?,
            _ => {}
        }
        for field in form.fields.iter_mut().filter(|own| matches!(own.control, Control::Prepared)) {
            let all = self.ask(app, Invocation::new("bestiary list"))?;
            let names = list(&all, "entries").iter().filter_map(|entry| entry["name"].as_str());
            field.choices = names.take(MOST_SUGGESTED).map(Choice::plain).collect();
        }
        let visible = app.visible_to(self.role())?;
        let named = ["action", "from"]
            .iter()
            .filter(|_| described.name != "give")
            .find_map(|name| form.request.fields.get(*name));
        let mut number = named
            .and_then(|value| action_or_roll(value.to_string().trim_matches('"')).ok())
            .map(|(number, _)| number);
        if described.name == "undo" || described.name == "redo" {
            form.last = Some(visible.past.tip.action);
        }
        if described.name == "undo" && number.is_none() {
            number = visible.past.undoable(0, 1)?.first().map(|facts| facts.number);
        }
        let filter = ActionFilter::new(visible.past, &visible.state)?;
        form.subject = number
            .and_then(|number| story::standing(&filter, number, self.role(), &visible.state).ok())
            .map(|(_, card)| card);
        form.complaint = form.subject.as_ref().and_then(|card| self.complaint(card.number));
        Ok(form)
    }

    /// Picks the one thing that a move can be made with just now, or says why there is none.
    fn begin_from_what_is_timely(&self, described: &Described, request: &mut Offer) -> Vec<Advice> {
        let given = fields::read_partly(&self.snapshot.grammar, described.name, &request.fields);
        let actor = given.ok().and_then(|given| given.figure("name", self.state()));
        let actor = actor.filter(|actor| described.has_actor() && self.role().plays(actor));
        let Some(timing) = actor.and_then(|actor| self.timing(request, actor)) else {
            return Vec::new();
        };
        match timing.open[..] {
            [] => {
                return timing.refusals.iter().take(4).map(|own| self.refusal(own, None)).collect();
            }
            [only] => drop(request.fields.insert(timing.field.into(), only.into())),
            _ => {}
        }
        Vec::new()
    }

    /// A night is known by its date, so a second one today would change the first.
    fn played_already(&self) -> Option<Advice> {
        let today = self.snapshot.today;
        let night = self.snapshot.shared.attendance.as_ref()?.nights.get(&today)?;
        night.logged.then(|| Advice {
            text: format!("A night has been played today, {}.", dates::long(today)),
            hint: "Unless you give another date, it opens again, and anyone who is ticked as away is marked away from all of it.".into(),
            ..Advice::default()
        })
    }

    fn spell_out_the_readings(&self, form: &mut Form) {
        let [rule, reading, ..] = &mut form.fields[..] else { return };
        rule.choices.iter_mut().for_each(|own| own.label = capitalised(&own.label));
        let mut all = rules::of(self.state()).options().iter();
        let Some(option) = all.find(|own| own.name == rule.value()) else { return };
        for choice in &mut reading.choices {
            let is_in_force = choice.value == options::value(self.state(), option.name);
            let mark = if is_in_force { "In force: " } else { "" };
            match option.meaning(&choice.value) {
                "" => choice.label.insert_str(0, mark),
                meaning => choice.label = format!("{mark}{meaning}"),
            }
        }
    }

    fn offer_the_wings(&self, app: &mut App, form: &mut Form) -> Result<()> {
        let waiting = self.ask(app, Invocation::new("foe list"))?["waiting"].take();
        let waiting: Vec<Group> = serde_json::from_value(waiting).unwrap_or_default();
        let choice = |group: Group| Choice {
            label: group.to_string(),
            ..Choice::plain(group.alias.unwrap_or(group.name))
        };
        if let Some(who) = form.fields.iter_mut().find(|field| field.name == "name") {
            who.choices = waiting.into_iter().map(choice).collect();
            who.control = Control::Buttons;
        }
        Ok(())
    }

    /// Gives the sheet of the entry that is being changed, if one is.
    fn begin_from_the_bestiary(&self, app: &mut App, request: &mut Offer) -> Result<Vec<Pair>> {
        let name = request.fields.get("name").and_then(Value::as_str);
        let Some(name) = name.filter(|_| request.command == "bestiary set") else {
            return Ok(Vec::new());
        };
        let entry = Bestiary(app.visible_to(self.role())?.past.log).find(name)?;
        request.fields.entry("note").or_insert(entry.note.into());
        Ok(entry.sheet)
    }

    /// A page is edited from its present text, which is named so that others' changes are kept too.
    fn begin_from_the_page(&self, app: &mut App, request: &mut Offer) {
        let name = request.fields.get("page").and_then(Value::as_str).unwrap_or_default();
        let Ok(page) = self.ask(app, Invocation::new("page").with("page", name)) else {
            request.fields.insert("base".into(), 0.into());
            return;
        };
        let has_text = request.fields.contains_key("text");
        // Words that were typed before a page was picked may still go to another.
        if !has_text || request.fields.get("base").is_none_or(|base| *base != 0) {
            request.fixed.extend(["page", "kind"].map(String::from));
        }
        if !has_text {
            request.fields.insert("text".into(), page["text"].clone());
            request.fields.insert("base".into(), page["version"].clone());
        }
    }

    fn other_version(&self, app: &mut App, number: u64, mut request: Offer) -> Result<Form> {
        let visible = app.past_visible_to(self.role())?;
        let latest = visible.past.latest_number(number)?;
        visible.require_readable(latest)?;
        let (step, card) = story::standing(
            &ActionFilter::new(visible.past, &visible.state)?,
            number,
            self.role(),
            &visible.state,
        )?;
        if !Command::declared(&step.action.declared)?.is_play() {
            refuse!("action #{number} is not one of play"; "undo it instead");
        } else if request.command.is_empty() {
            let mut grammar = self.snapshot.grammar.clone();
            let line = as_typed(
                &step.action.declared,
                &grammar,
                &Cast::new([&step.before, &step.after, &step.before]),
            );
            let given = grammar.parse(&command_words(line.lines().last().unwrap_or_default())?)?;
            request.fields = fields::to_json(&grammar, &given);
            request.fields.retain(|name, _| self.is_gm() || name != "anyway");
            request.command = given.command;
        }
        let readings = rules::of(&step.before).options().iter().map(|option| {
            let (mut values, then) =
                (option.values.to_vec(), options::value(&step.before, option.name));
            values.sort_by_key(|(value, _)| *value != then);
            (option.name, values)
        });
        let is_recent = visible.past.latest_night_start()?.is_none_or(|start| latest >= start);
        let other = OtherVersion {
            number: latest,
            may_rule: self.is_gm(),
            may_amend: self.is_gm() && is_recent,
            rules: readings.collect(),
        };
        // Anyone may wonder what a foe might have done, once its night is over.
        let mut form = self.plain_form(&Asker::default(), &step.before, request, Vec::new())?;
        let described = self.snapshot.grammar.find(&form.request.command)?;
        form.fields.retain(|field| {
            described
                .arguments
                .iter()
                .any(|own| own.name() == field.name && self.asker.has_argument(own))
        });
        Ok(Form {
            title: format!("#{}, another way", card.number),
            about: Some("Change anything here, and see what would follow. If it was a sheet that was wrong, open the action that wrote it instead".into()),
            complaint: self.complaint(card.number),
            subject: Some(card),
            has_odds: false,
            asks_for_dice: false,
            other_version: Some(other),
            ..form
        })
    }
}
