//! What every screen has round it, and the search for a command that no screen has a place for.

use super::offer::Advice;
use super::{Offer, Viewer};
use crate::app::Asker;
use crate::app::completion::{Candidate, Completion};
use crate::app::describe::Invocation;
use crate::app::listing::{self, Listed};
use crate::app::remote::Posted;
use crate::engine::event::to_json;
use crate::engine::event::{PageId, PictureAdded};
use crate::engine::rules::described::{Described, Takes, Work};
use crate::error::{Result, refuse};
use crate::text::dates::long;
use crate::text::passages::has_passages;

const MOST_HANDOUTS: usize = 12;

pub struct Frame {
    pub title: String,
    pub whereabouts: String,
    pub is_gm: bool,
    pub person: String,
    pub is_night_open: bool,
    /// The form for the story of the latest night.
    pub write_up: Option<Offer>,
    pub open_disputes: Vec<u64>,
    /// Each warning about a replaced log, the file that it was saved to, and whether play goes on in another.
    pub rescues: Vec<(Advice, String, bool)>,
    pub trouble: Option<Advice>,
    pub check: PhoneCheck,
    /// It is one of several campaigns, and this person may see the list.
    pub has_a_home: bool,
}

/// What a phone needs in order to keep its receipts.
pub struct PhoneCheck {
    pub campaign: String,
    pub player: Option<u32>,
    pub last_action: u64,
    pub ended_row: u64,
    pub resume: String,
}

impl Viewer<'_> {
    pub fn frame(&self) -> Frame {
        let (state, snapshot) = (self.state(), self.snapshot);
        let rescues = snapshot.rescues.iter().filter(|_| self.is_gm());
        let trouble = snapshot.trouble.as_ref().and_then(|trouble| match self.is_gm() {
            true => rescues
                .clone()
                .all(|rescue| rescue.warning != *trouble)
                .then(|| self.refusal(trouble, None)),
            false => Some(Advice {
                text: "The table has trouble with its log. Tell the GM.".into(),
                ..Advice::default()
            }),
        });
        Frame {
            title: state.campaign.title.clone(),
            whereabouts: state.night.map_or("Between nights".into(), |night| long(night.date)),
            is_gm: self.is_gm(),
            person: self.me().map_or("GM".into(), |me| me.name.to_string()),
            is_night_open: state.night.is_some(),
            write_up: state.latest_night.map(|date| {
                Offer::form(&format!("Write up {}", long(date)), "write").with("page", date)
            }),
            open_disputes: self.open_disputes().collect(),
            rescues: rescues
                .map(|rescue| {
                    (
                        Advice::plain(&rescue.warning),
                        rescue.saved.display().to_string(),
                        rescue.has_diverged,
                    )
                })
                .collect(),
            trouble,
            has_a_home: false,
            check: PhoneCheck {
                campaign: snapshot.links.campaign(),
                player: self.me().map(|me| me.id.0),
                last_action: snapshot.last_action(),
                ended_row: snapshot.shared.ended.seq,
                resume: snapshot.shared.resume.receipt().to_string(),
            },
        }
    }

    /// The latest pictures that are nobody's portrait: each one's words, file and small file.
    pub fn handouts(&self) -> Vec<(String, [String; 2])> {
        let all = self.snapshot.shared.pictures.all().rev();
        let shown = all.filter(|own| !own.in_text && !matches!(own.of, Some(PageId::Character(_))));
        let words = |own: &PictureAdded| own.caption.clone().unwrap_or("A picture".into());
        shown.take(MOST_HANDOUTS).map(|own| (words(own), own.picture.files())).collect()
    }

    /// Each command that has a form, with its summary.
    pub fn all_forms(&self) -> Vec<(Offer, String)> {
        let has_a_form = |own: &&Described| {
            let wraps_another = own.places().any(|place| matches!(place.takes, Takes::Inner));
            self.asker.has_command(own) && !own.typed_only && !wraps_another
        };
        let all = self.snapshot.grammar.commands().iter().filter(has_a_form);
        all.map(|own| (Offer::form(&own.title(), own.name), own.summary())).collect()
    }

    /// This person, with all that a request adds. Only a page can be asked for real dice.
    pub fn asker_of(
        &self,
        posted: &Posted,
        link: &str,
        request: &Invocation,
        is_a_page: bool,
    ) -> Result<Asker> {
        if is_a_page && self.is_gm() {
            self.require_no_stray_secret(request)?;
        }
        posted.asker(&self.asker, link, request, is_a_page.then_some(self.state()))
    }

    /// The marks hide a passage only on a page. Scripts and programs may log them as plain text.
    fn require_no_stray_secret(&self, request: &Invocation) -> Result<()> {
        let is_public = |own: &Described| own.work == Work::Writes && !own.keeps_secrets;
        if self.command(&request.command).is_some_and(is_public)
            && request.all("secret").is_empty()
            && has_passages(&to_json(request))
        {
            refuse!("everyone would read this, as %% marks keep a secret only on a page"; "take that part out, and put it in a secret note or in the night's story");
        }
        Ok(())
    }

    pub fn commands(&self) -> Vec<Listed> {
        listing::listing(&self.snapshot.grammar, &self.asker, self.state())
    }

    /// Where the word to replace begins, and what it could become.
    pub fn completions(&self, line: &str) -> (usize, Vec<Candidate>) {
        let completion =
            Completion { grammar: self.snapshot.grammar.clone(), state: self.state().clone() };
        completion.candidates(line).unwrap_or_default()
    }
}
