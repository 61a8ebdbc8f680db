use super::import::Files;
use super::page;
use crate::app::describe::Invocation;
use crate::app::describe::command;
use crate::app::merge::merged;
use crate::app::pictures::{Incoming, beside_the_note, new_in_text};
use crate::app::scope::VisibleLog;
use crate::app::{Call, Plan, Role, View, words::Words};
use crate::engine::decide::Command;
use crate::engine::event::{PageId, PageWritten, Picture};
use crate::engine::rules::sheet::own_name;
use crate::engine::state::State;
use crate::error::{Error, Fix, Notices, Result, refuse};
use crate::history::secret_pages::{Secrets, is_all_secret};
use crate::history::story::Cast;
use crate::history::writings::{Writing, Writings, page_name};
use crate::import;
use crate::limits;
use crate::text::passages::{MARK, has_passages, is_left_open};
use crate::text::{Word, capitalised, clean_lines, clean_name, decode::decode, excerpt};
use std::path::{Path, PathBuf};

command! {
    /// Write the page of a night, character, place, person or item
    ///
    /// The text is Markdown, with [[links]] to characters, pages, nights and actions. With no file and
    /// no --text, your editor opens; --text "" clears the page. Earlier texts stay: see `rollbook page`. Only the GM can
    /// read what stands between %% marks.
    Write("write", "Write a page", r#"write "The ferry steps" steps.md --kind place --by Ana"#).players().keeping_secrets() {
        /// A night's date, a character, front, or a title
        page: String = word("PAGE", Page),
        /// The text, or - for standard input
        file: Option<PathBuf> = word("FILE", File).optional().typed_only(),
        /// The text itself, in Markdown
        text: Option<String> = flag("-t --text TEXT", LongText).excludes("file").first(),
        /// What a new page is about: place, person, item or any other word
        kind: Option<String> = flag("-k --kind KIND", Suggested(kinds)).first(),
        /// Only you can read it, until you reveal it
        secret: bool = switch("--secret").gm_only().first(),
        /// Who wrote it; by default, the GM
        by: Option<String> = flag("-b --by NAME", Signer).label("Who wrote it"),
        /// The version that you began from, or 0 for none; what others have written since is kept too
        base: Option<u64> = flag("--base N", Action).typed_only(),
    }
}

fn kinds(_: &State, _: &Invocation) -> Vec<String> {
    ["place", "person", "item"].map(String::from).into()
}

/// Offers this same command again, in place of a blank one, for a page that does not exist yet.
fn keeping_the_text(error: Error) -> Error {
    let [start] = error.fixes() else { return error };
    if start.command.as_deref() != Some("write") {
        return error;
    }
    let again = Fix::again("start that page, and choose its kind").blank("--kind", "KIND");
    let near = error.remedy().map(String::from);
    near.into_iter().fold(error.without_advice(), Error::hint).fix(again)
}

fn too_long() -> Error {
    Error::new("the text is over the limit of 256 KiB for a page")
        .hint("split it into several pages")
}

fn clean_page(typed: &str) -> Result<String> {
    if typed.len() > limits::PAGE_BYTES {
        return Err(too_long());
    } else if typed.matches("[[").count() > limits::PAGE_LINKS {
        refuse!("the text is over the limit of 2,000 links"; "split it into several pages");
    }
    clean_lines(typed)
}

fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    // UTF-16 with Windows line ends takes at most four times the room.
    let text = if bytes.len() > 4 * limits::PAGE_BYTES { Err(too_long()) } else { decode(bytes) };
    match text.and_then(|text| clean_page(&text)).map_err(|error| error.within(name))? {
        text if text.is_empty() => {
            refuse!("{name} is empty, so nothing was written"; "to clear a page, give --text \"\"")
        }
        text => Ok(text),
    }
}

impl Write {
    pub fn plan(mut self) -> Result<Plan> {
        match (self.file.take(), self.text.take()) {
            (Some(file), _) => Plan::read(file, |name, bytes| {
                let text = text_of(if name == "-" { "standard input" } else { &name }, &bytes)?;
                Plan::run(move |call| self.log(call, text, Path::new(&name).parent()))
            }),
            (None, Some(text)) => {
                let text = clean_page(&text)?;
                Plan::run(move |call| self.log(call, text, None))
            }
            (None, None) => Plan::run(|call| self.in_editor(call)),
        }
    }

    fn in_editor(mut self, call: &mut Call<'_>) -> Result<()> {
        if call.in_script() {
            refuse!("a script cannot open the editor"; "give a file, or --text TEXT");
        }
        let visible = call.app.visible_to(call.asker.role)?;
        let writings = visible.past.writings()?;
        // Whatever can be refused is, before anyone has typed a page.
        let (page, _) = self.target(&visible, &writings)?;
        visible.scope().by(self.by.as_deref())?;
        let current = writings.of(&page).and_then(Writing::current).map(|version| version.number);
        let base = *self.base.get_or_insert(current.unwrap_or(0));
        let mut text = visible.past.text_at(&page, base, &visible.state)?;
        if visible.role == Role::Gm {
            let secrets = Secrets::of(visible.past.log, &page, &writings)?;
            let is_secret = self.secret || secrets.is_secret_page(&writings);
            text = if is_secret { secrets.text } else { secrets.within(&text) };
        }
        let draft = call.reply.host.edit(&text)?;
        let bytes = call.reply.host.read(&draft)?;
        let result = text_of("the text", &bytes).and_then(|text| self.log(call, text, None));
        result.map_err(|error| match (!bytes.trim_ascii().is_empty()).then(|| draft.keep()) {
            Some(Ok(path)) => error.also(format!("your text is kept in {}", path.display())),
            _ => error,
        })
    }

    fn target(
        &self,
        visible: &VisibleLog<'_>,
        writings: &Writings,
    ) -> Result<(PageId, Option<Word>)> {
        let (kind, title) =
            (self.kind.as_deref().map(own_name).transpose()?, clean_name(&self.page)?);
        if let Some(page) = page::secret(visible, writings, &title)? {
            return Ok((page, kind));
        }
        let Some(kind) = kind else {
            let found = page::find(visible, writings, &title).map_err(keeping_the_text);
            // A secret page needs no kind: a slip of its title harms nobody.
            let is_new = self.secret && !title.starts_with(char::is_numeric);
            return Ok((
                if is_new { found.unwrap_or(PageId::Title(title.into())) } else { found? },
                None,
            ));
        };
        match page::named(visible, writings, &title) {
            Some(page @ PageId::Title(_)) => Ok((page, Some(kind))),
            None => Ok((PageId::Title(title.into()), Some(kind))),
            Some(page) => refuse!(
                "\"{title}\" is {}, which has no kind",
                if let PageId::Character(_) = page { "a character".into() } else { page_name(&page, &visible.state) };
                "leave out the kind to write on that page, or choose another title"
            ),
        }
    }

    /// Whether nothing of this text is for the players.
    fn is_all_secret(&self, call: &mut Call<'_>, text: &str) -> Result<bool> {
        let visible = call.app.visible_to(call.asker.role)?;
        if visible.role != Role::Gm {
            if has_passages(text) {
                refuse!(Forbidden, "only the GM can write a secret passage, between %% marks"; "take the marks out, or pass the GM a note");
            }
            return Ok(false);
        }
        let writings = visible.past.writings()?;
        let (page, _) = self.target(&visible, &writings)?;
        Ok(self.secret
            || is_all_secret(&page, &writings, text)
            || Secrets::of(visible.past.log, &page, &writings)?.is_secret_page(&writings))
    }

    fn keep_secret(
        &self,
        call: &mut Call<'_>,
        text: String,
        (incoming, pictures): (&mut Incoming, &[Picture]),
    ) -> Result<()> {
        let visible = call.app.visible_to(Role::Gm)?;
        let writings = visible.past.writings()?;
        let (page, kind) = self.target(&visible, &writings)?;
        let old = Secrets::of(visible.past.log, &page, &writings)?;
        let text = match is_all_secret(&page, &writings, &text) {
            true => text.replace(MARK, "").trim().into(),
            false => text,
        };
        let mut secrets = Secrets { kind: kind.or(old.kind.clone()), text, ..old };
        let secret = secrets.is_secret_page(&writings);
        if secret {
            secrets.with_passages.clear();
        }
        secrets.store(visible.past.log)?;
        incoming.part(visible.past.log, &page, pictures, "")?;
        let (name, is_cleared) = (page_name(&page, &visible.state), secrets.text.is_empty());
        let known = visible.past.pictures_for_the_gm()?;
        call.reply.show(&Kept {
            page: page::as_typed(&page, &visible),
            secret,
            name,
            is_cleared,
        })?;
        incoming.tell_what_is_left_out(call, &known);
        Ok(())
    }

    /// Stores the text's passages, and gives the rest. A player's edit leaves them as they are.
    fn set_passages_aside(
        &self,
        visible: &VisibleLog<'_>,
        (page, writings): (&PageId, &Writings),
        text: &str,
        notices: &mut Notices,
    ) -> Result<String> {
        let mut secrets = Secrets::of(visible.past.log, page, writings)?;
        let (had_any, mut public) = (!secrets.is_empty(), text.to_owned());
        let is_a_players =
            visible.scope().by(self.by.as_deref())?.player.is_some() && !has_passages(text);
        if visible.role == Role::Gm && !is_a_players {
            // With a base, the GM began from the page as it reads, and so has seen what is gone.
            if self.base.is_some() {
                secrets.text.clear();
            } else {
                let gone = |passage: &String| {
                    format!(
                        "This secret passage is no longer on the page: {}",
                        excerpt(passage, 500)
                    )
                };
                notices.extend(secrets.dropped_by(text).iter().take(20).map(gone));
            }
            public = secrets.take_passages(text);
            // Making room for a passage is no change that the players should hear of.
            let now = writings.of(page).map_or("", |writing| &writing.text);
            if has_passages(text) && public.split_whitespace().eq(now.split_whitespace()) {
                public = now.into();
            }
            notices.extend(
                is_left_open(text).then_some(
                    "The last %% mark is never closed, so all that follows it is secret.",
                ),
            );
        }
        // Those that an earlier release logged are stored too, as the new version lacks them.
        if had_any || !secrets.is_empty() {
            secrets.store(visible.past.log)?;
        }
        Ok(public)
    }

    /// `folder` is where the text's own pictures are, if it came from a file.
    fn log(&self, call: &mut Call<'_>, mut text: String, folder: Option<&Path>) -> Result<()> {
        let is_all_secret = self.is_all_secret(call, &text)?;
        let mut incoming = Incoming::beside(&call.app.visible_to(call.asker.role)?.past)?;
        let find =
            |files: &mut dyn import::chat::Files, name: &str| beside_the_note(folder?)(files, name);
        let mut pictures = incoming.of_text(&mut Files(call.reply.host), &text, find);
        if is_all_secret {
            return call
                .write_privately(|call| self.keep_secret(call, text, (&mut incoming, &pictures)));
        }
        call.write(|call| {
            let visible = call.app.visible_to(call.asker.role)?;
            let writings = visible.past.writings()?;
            let (page, kind) = self.target(&visible, &writings)?;
            let (by, writing) = (visible.scope().by(self.by.as_deref())?, writings.of(&page));
            let (now, current) = (writing.map_or("", |w| &w.text), writing.and_then(Writing::current));
            let has_secrets = has_passages(&text);
            text = self.set_passages_aside(&visible, (&page, &writings), &text, &mut call.reply.outcome.notices)?;
            let base = self.base.map(|base| visible.past.text_at(&page, base, &visible.state));
            if let Some(base) = base.transpose()?.filter(|base| base != now) {
                let (both, clashed) = merged(&base, now, &text)?;
                text = clean_page(&both).map_err(|error| error.within("with the changes made meanwhile"))?;
                let who = current.map_or("Someone", |version| Cast::of(&visible.state).person(version.by));
                call.reply.notice(match clashed {
                    true => format!("{who} changed the same lines meanwhile. Both texts are kept, one after the other: read the page, and tidy it."),
                    false => format!("{who} changed the page meanwhile, and those changes are kept too."),
                });
            }
            let is_new_kind = kind.is_some() && kind.as_ref() != writing.and_then(|w| w.kind.as_ref());
            let kept = visible.past.pictures()?;
            // A player must not bring a secret picture out by guessing its name.
            let is_the_gms = visible.role == Role::Gm && (by.player.is_none() || has_secrets);
            if is_the_gms {
                pictures = incoming.part(visible.past.log, &page, &pictures, &text)?;
            }
            let pictures = new_in_text(&pictures, &page, by, &kept);
            let kept = if is_the_gms { visible.past.pictures_for_the_gm()? } else { kept };
            incoming.store(visible.past.log, &pictures)?;
            if text == now && !is_new_kind && pictures.is_empty() {
                call.reply.notice(match has_secrets {
                    true => "The secret passages are kept. The rest is as it was, so nothing was logged.",
                    false => "The page has that text already, so nothing was logged.",
                });
                return Ok(());
            }
            let written = PageWritten { page: page.clone(), kind, text: text.clone(), by, source: None, source_text: None };
            let command = Command::write(written, pictures);
            call.perform(Box::new(|_| Ok(command.into())))?;
            incoming.tell_what_is_left_out(call, &kept);
            if text.contains('[') {
                let visible = call.app.visible_to(call.asker.role)?;
                let writings = visible.past.writings()?;
                let missing = writings.of(&page).map(|own| page::missing(&visible, &writings, own));
                call.reply.outcome.notices.extend(missing.as_ref().and_then(page::missing_notice));
            }
            Ok(())
        })
    }
}

/// A secret text that has been written.
#[derive(serde::Serialize)]
struct Kept {
    page: String,
    /// The players do not know of the page at all.
    secret: bool,
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    is_cleared: bool,
}

impl View for Kept {
    fn words(&self, out: &mut Words) {
        let (name, reveal) = (&self.name, Fix::new("reveal it later", "secret reveal"));
        let text = match self.secret {
            _ if self.is_cleared => {
                return out.line(&format!("The secret text of {name} is gone."));
            }
            true => format!("{} is written, and only you know of it.", capitalised(name)),
            false => format!(
                "Only you can read that, at the end of {name}. The rest of the page is as public as it was."
            ),
        };
        out.advise(&text, [reveal.arg("page", &self.page)]);
    }
}
