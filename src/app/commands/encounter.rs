use super::bestiary::Removed;
use super::foe::{self, Arrival};
use crate::app::bestiary::Bestiary;
use crate::app::describe::command;
use crate::app::encounters::{Encounter, Group, Wings};
use crate::app::scope::Scope;
use crate::app::{Plan, View, words::Words};
use crate::engine::decide::{Command, FightStart, NewFoes};
use crate::engine::rules::sheet::Sheet;
use crate::error::{Fix, Notice, Result, refuse};
use crate::limits;
use crate::text::{and_list, clean_name, clean_optional, comma_list, names, tidy_name};
use serde::Serialize;

command! {
    /// Prepare a fight with foes from the bestiary
    ///
    /// Give each foe as Harpy, as "2 Harpy", or as "Vex as Hooded man" for one whom the players
    /// know by another name.
    Add("encounter add", "Prepare an encounter", r#"encounter add "The cliff" "2 Harpy" --wings Roc"#)
        .family("Prepare fights, which no player can see") {
        /// The players see this when the fight starts
        title: String = word("TITLE", Text),
        /// Such as Harpy, 2 Harpy, or Vex as Hooded man
        foes: Vec<String> = word("FOE", Prepared).one_or_more(),
        /// A foe who waits unseen until you bring it in
        wings: Vec<String> = flag("-w --wings FOE", Prepared).many().label("In the wings").first(),
        /// For your eyes only; it is never logged
        note: Option<String> = flag("--note TEXT", Text),
        /// Replace an encounter of that title
        replace: bool = switch("--replace"),
    }

    /// List the encounters, and who is waiting in the wings
    List("encounter list", "The encounters", "encounter list").reads() {
        /// Words that are each in the title, the foes or the note
        search: Vec<String> = word("WORD", Text).many(),
    }

    /// Bring an encounter's foes to the table, and start the fight
    Start("encounter start", "Start an encounter", r#"encounter start "The cliff""#)
        .when(When::NoFight).taking_dice() {
        title: String = word("TITLE", Text),
        /// What the players see the fight called; by default, the encounter's title
        shown: Option<String> = flag("--as TITLE", Text).label("Call the fight"),
    }

    /// Bring foes in from the wings, and into the fight
    Bring("encounter bring", "Bring in from the wings", "encounter bring Roc")
        .when(When::Fight).taking_dice() {
        /// By default, all who are waiting
        name: Option<String> = word("NAME", Text).optional().label("Who"),
        /// Only so many of them
        count: Option<u32> = flag("-c --count N", Count).needs("name").label("How many"),
    }

    /// Forget an encounter; its foes stay in the bestiary
    Remove("encounter remove", "Remove the encounter", r#"encounter remove "The cliff""#) {
        title: String = word("TITLE", Text),
    }
}

/// "2", "2x" or "x2".
fn times(word: &str) -> Option<u32> {
    word.trim_matches(['x', 'X', '×', '*']).parse().ok()
}

/// Reads "2 Harpy as Winged shape", or "Harpy x2". An entry's whole name is never taken apart.
fn group(bestiary: &Bestiary<'_>, typed: &str) -> Result<Group> {
    let is_an_entry = |text: &str| bestiary.named(text).is_ok_and(|entry| entry.is_some());
    let (mut name, mut count, mut alias) = (typed.trim(), 1, None);
    if !is_an_entry(name)
        && let Some((number, rest)) = name.split_once(' ').and_then(|(a, b)| Some((times(a)?, b)))
    {
        count = number;
        name = rest;
    }
    if let Some((own, other)) = name.rsplit_once(" as ").filter(|_| !is_an_entry(name)) {
        alias = Some(clean_name(other)?);
        name = own;
    }
    if !is_an_entry(name)
        && let Some((rest, last)) = name.rsplit_once(' ')
        && let Some(number) = times(last).filter(|_| last.parse::<u32>().is_err())
    {
        count = count.saturating_mul(number);
        name = rest;
    }
    Ok(Group { name: bestiary.find(name)?.name, count, alias })
}

/// A foe that is named twice is two of them.
fn groups(bestiary: &Bestiary<'_>, typed: &[String]) -> Result<Vec<Group>> {
    // Without quotes, a count is a word of its own: before its foe, or after it as x2.
    let mut whole: Vec<String> = Vec::new();
    for word in typed {
        let is_after = times(word).is_some() && !word.starts_with(char::is_numeric);
        match whole.last_mut().filter(|last| is_after || times(last).is_some()) {
            Some(last) => *last += &format!(" {word}"),
            None => whole.push(word.clone()),
        }
    }
    let mut groups: Vec<Group> = Vec::new();
    for typed in &whole {
        let new = group(bestiary, typed)?;
        match groups.iter_mut().find(|old| old.name == new.name && old.alias == new.alias) {
            Some(old) => old.count = old.count.saturating_add(new.count),
            None => groups.push(new),
        }
    }
    let total: u64 = groups.iter().map(|group| u64::from(group.count)).sum();
    if total > limits::COPIES.into() || groups.iter().any(|group| group.count == 0) {
        refuse!(OverLimit, "that is outside the limit of 1 to 1,000 foes at a time"; "give another count");
    }
    Ok(groups)
}

impl Add {
    pub fn plan(self) -> Result<Plan> {
        let (title, note) = (tidy_name(&self.title)?, clean_optional(self.note)?);
        Plan::prepare(move |visible, _| {
            let (log, bestiary) = (visible.past.log, Bestiary(visible.past.log));
            if !self.replace && Encounter::titled(log, &title)?.is_some() {
                refuse!("there is an encounter called {title} already"; "choose another title"; fix(Fix::again("replace it").switch("--replace")));
            }
            let (foes, wings) = (groups(&bestiary, &self.foes)?, groups(&bestiary, &self.wings)?);
            let encounter = Encounter { title, foes, wings, note: note.unwrap_or_default() };
            encounter.store(log).map(|()| encounter)
        })
    }
}

impl List {
    pub fn plan(self) -> Result<Plan> {
        Plan::view(move |visible| {
            let mut encounters = Encounter::all(visible.past.log)?;
            encounters.retain(|own| {
                let text = format!("{} {} {}", own.title, own.note, listed(own.groups()));
                let text = names::fold_accents(&text);
                let mut words = self.search.iter().flat_map(|typed| typed.split_whitespace());
                words.all(|word| text.contains(&names::fold_accents(word)))
            });
            let waiting = Wings::read(visible.past.log, &visible.state)?.waiting(&visible.past)?;
            Ok(Encounters { encounters, waiting: waiting.into_iter().map(|own| own.1).collect() })
        })
    }
}

/// Gives the groups their sheets as the bestiary now has them, and their ids.
fn arrive(scope: &Scope<'_>, groups: &[Group]) -> Result<Vec<NewFoes>> {
    let bestiary = Bestiary(scope.prepared()?.log);
    let shown = |group: &Group| names::fold(group.alias.as_ref().unwrap_or(&group.name));
    let arrival = |group: &Group| {
        let entry = bestiary.find(&group.name)?;
        let is_shared = groups.iter().filter(|other| shown(other) == shown(group)).count() > 1;
        let is_taken = scope.state.figures.called(&shown(group)).is_some();
        let count = (group.count > 1 || is_shared || is_taken).then_some(group.count);
        let sheet = Sheet {
            name: entry.name,
            count,
            pairs: entry.sheet,
            luggage: entry.luggage,
            ..Sheet::default()
        };
        Ok(Arrival { sheet, alias: group.alias.clone() })
    };
    foe::allot_disguised(scope, groups.iter().map(arrival).collect::<Result<_>>()?)
}

impl Start {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let log = scope.prepared()?.log;
            let encounter = Encounter::find(log, &self.title)?;
            let title = self.shown.as_deref().map_or(Ok(encounter.title.clone()), tidy_name)?;
            let mut unseen = encounter.foes.iter().filter(|group| group.alias.is_some());
            let is_in_title = |group: &&Group| {
                format!(" {} ", names::slug(&title).replace('-', " "))
                    .contains(&format!(" {}", names::slug(&group.name).replace('-', " ")))
            };
            if let Some(group) = unseen.find(is_in_title).filter(|_| self.shown.is_none()) {
                refuse!("the players will see the fight's title, and it names {}", group.name;
                    fix(Fix::again("give the fight another title").blank("--as", "TITLE")));
            }
            let fight = scope.state.counters.fights.saturating_add(1);
            let foes = arrive(scope, &encounter.foes)?;
            if log.is_writing() {
                Wings::new(fight, encounter.wings.clone()).store(log)?;
            }
            scope.notices.extend((!encounter.note.is_empty()).then_some(encounter.note));
            scope.notices.extend(waiting_notice(&encounter.wings));
            // The party is named, or every foe who was left at the table would join in.
            let tonight = scope.state.night.map(|open| scope.history.night(open.date));
            let names = scope.state.party_here(tonight.transpose()?.flatten().as_ref());
            Ok(Command::FightStart(FightStart { fight, title, names, foes }))
        })
    }
}

pub fn waiting_notice(waiting: &[Group]) -> Option<Notice> {
    let notice = Notice::from(format!("Waiting in the wings: {}.", listed(waiting.iter())));
    (!waiting.is_empty()).then(|| notice.fix(Fix::new("bring them in", "encounter bring")))
}

impl Bring {
    pub fn plan(self) -> Result<Plan> {
        Plan::act(move |scope| {
            let past = scope.prepared()?;
            let mut wings = Wings::read(past.log, &scope.state)?;
            let (places, groups): (Vec<_>, Vec<_>) =
                self.chosen(wings.waiting(&past)?)?.into_iter().unzip();
            let mut foes = arrive(scope, &groups)?;
            for (place, new) in places.into_iter().zip(&mut foes) {
                new.joins = true;
                wings.brought_in(place, new.copies.iter().map(|(figure, _)| *figure));
            }
            if past.log.is_writing() {
                wings.store(past.log)?;
            }
            Ok(Command::FoeAdd { foes })
        })
    }

    fn chosen(&self, mut waiting: Vec<(usize, Group)>) -> Result<Vec<(usize, Group)>> {
        if waiting.is_empty() {
            refuse!(NotFound, "nobody is waiting in the wings"; fix(Fix::new("add a foe", "foe add").blank("name", "NAME")));
        }
        let Some(typed) = &self.name else { return Ok(waiting) };
        let mut known = Vec::new();
        for (at, (_, group)) in waiting.iter().enumerate() {
            known.extend(group.alias.iter().map(|alias| (alias.as_str(), at)));
            if waiting[..at].iter().all(|(_, earlier)| earlier.name != group.name) {
                known.push((group.name.as_str(), at));
            }
        }
        let at = names::find("foe in the wings", typed, &known)?;
        let (place, group) = waiting.swap_remove(at);
        let count = self.count.unwrap_or(group.count);
        if !(1..=group.count).contains(&count) {
            refuse!(NotEnough, "the wings have {group}"; "bring in from 1 to {}", group.count);
        }
        Ok(vec![(place, Group { count, ..group })])
    }
}

impl Remove {
    pub fn plan(self) -> Result<Plan> {
        Plan::prepare(move |visible, _| {
            let encounter = Encounter::find(visible.past.log, &self.title)?;
            encounter.remove(visible.past.log)?;
            Ok(Removed { removed: vec![encounter.title] })
        })
    }
}

fn listed<'a>(groups: impl Iterator<Item = &'a Group>) -> String {
    comma_list(groups.map(Group::to_string))
}

impl View for Encounter {
    fn words(&self, out: &mut Words) {
        out.heading(&self.title);
        out.indented(2, &and_list(self.foes.iter().map(Group::to_string)));
        if !self.wings.is_empty() {
            out.indented(2, &format!("In the wings: {}", listed(self.wings.iter())));
        }
        if !self.note.is_empty() {
            out.indented(2, &self.note);
        }
    }
}

#[derive(Serialize)]
struct Encounters {
    encounters: Vec<Encounter>,
    /// In the wings of the open fight.
    waiting: Vec<Group>,
}

impl View for Encounters {
    fn words(&self, out: &mut Words) {
        self.encounters.iter().for_each(|encounter| encounter.words(out));
        if self.encounters.is_empty() {
            let add = Fix::new("prepare one", "encounter add").blank("title", "TITLE");
            out.advise("No encounter was found.", [add.blank("foes", "FOE")]);
        }
        if let Some(notice) = waiting_notice(&self.waiting) {
            out.blank();
            out.advise(&notice.text, notice.fixes);
        }
    }
}
