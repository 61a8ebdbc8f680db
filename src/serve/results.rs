//! What came of a request, in the words of whoever made it: JSON for a program, HTML for a page.

use super::reply::{self, JSON, Refusal, render};
use super::visit::Visit;
use crate::app::describe::Invocation;
use crate::app::screens::offer::Advice;
use crate::app::screens::{Offer, Viewer};
use crate::app::words::{Block, Tone, Words};
use crate::app::{Outcome, Work};
use crate::error::{Error, ErrorKind, Result};
use crate::text::capitalised;
use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::Response;
use serde_json::json;

/// More than a phone can be expected to lay out.
const MOST_BLOCKS: usize = 3_000;
const REFUSED_STYLE: &str = "body { font: 1.1rem/1.5 system-ui, sans-serif; } \
    :root { color-scheme: light dark; } main { max-width: 30rem; margin: 20vh auto 0; padding: 1rem; }";

/// Lets in a browser that has only a bookmark. A player's has their key after the `#`.
const USE_THE_BOOKMARK: &str = include_str!("../../templates/table/bookmarked.js");

#[derive(Template, Default)]
#[template(path = "table/result.html")]
struct ResultView<'a> {
    refusal: Option<Advice>,
    blocks: Vec<(Block<'a>, Vec<Offer>)>,
    details: Vec<Block<'a>>,
    left_out: usize,
    notices: Vec<Advice>,
}

impl<'a> ResultView<'a> {
    fn of(words: &'a Words, viewer: &Viewer<'_>, request: Option<&Invocation>) -> Self {
        let with_offers = |block: Block<'a>| {
            let offers = viewer.fixes(block.fixes, request);
            (block, offers)
        };
        let (details, blocks): (Vec<_>, Vec<_>) =
            words.blocks().take(MOST_BLOCKS).partition(|block| block.tone == Tone::Detail);
        Self {
            blocks: blocks.into_iter().map(with_offers).collect(),
            details,
            left_out: words.blocks().count().saturating_sub(MOST_BLOCKS),
            ..Self::default()
        }
    }

    fn class(block: &Block<'_>) -> &'static str {
        block.tone.into()
    }
}

pub fn words(words: &Words, viewer: &Viewer<'_>) -> Result<String> {
    render(&ResultView::of(words, viewer, None))
}

/// What a page gets for a command that succeeded.
pub fn for_a_page(visit: &Visit, request: &Invocation, outcome: &Outcome) -> Result<String> {
    let viewer = visit.viewer();
    let described = visit.snapshot.grammar.find(&request.command).ok();
    let is_a_preview = request.fields.contains_key("dry-run");
    let is_done = !is_a_preview
        && (outcome.logged
            || described.is_some_and(|own| own.work == Work::Writes) && !request.is_typed);
    // The story tells what was logged. A notice says more than the words, unless they count what an import brought.
    let is_an_import = request.command.ends_with("import");
    let is_told = outcome.logged || !outcome.notices.0.is_empty() && !is_an_import;
    let none = Words::default();
    let words = if is_done && is_told { &none } else { &outcome.words };
    let mut view = ResultView::of(words, &viewer, Some(request));
    view.notices =
        outcome.notices.0.iter().map(|notice| viewer.notice(notice, Some(request))).collect();
    if let Some(mut for_real) = viewer.again("Go ahead", request).filter(|_| is_a_preview) {
        for_real.fields.remove("dry-run");
        view.notices.push(Advice { offers: vec![for_real], ..Advice::default() });
    }
    let is_silent = view.blocks.is_empty() && view.notices.is_empty();
    let result = outcome.json.as_deref().filter(|json| json.len() < crate::limits::REQUEST_BYTES);
    let html = json!(if is_silent { String::new() } else { render(&view)? });
    let told =
        json!(viewer.recent_story().next().filter(|_| outcome.logged).map(|card| &card.headline));
    let title = json!(described.map_or("Help".into(), |own| own.title()));
    Ok(format!(
        r#"{{"done":{is_done},"title":{title},"told":{told},"html":{html},"result":{}}}"#,
        result.unwrap_or("null")
    ))
}

#[derive(Template)]
#[template(path = "table/refused.html")]
struct RefusedPage<'a> {
    style: &'a str,
    advice: Advice,
    /// The table's own address, if they are let in there.
    table: Option<&'a str>,
    script: Option<&'a str>,
}

/// A handler's refusal has no body yet, as the words depend on who asked and at which address.
pub fn with_refusal_in_words(mut response: Response, base: &str, path: &str) -> Response {
    let Some(Refusal { status, mut error, request }) = response.extensions_mut().remove() else {
        return response;
    };
    let visit = response.extensions().get::<Visit>();
    if status.is_server_error() && visit.is_none_or(|visit| !visit.is_gm()) {
        // The cause names files on the GM's computer.
        let hint =
            if *error.kind() == ErrorKind::Busy { "try again in a moment" } else { "tell the GM" };
        error = Error::new("the table cannot use its log just now")
            .hint(hint)
            .of_kind(error.kind().clone());
    }
    let advice = visit.map_or_else(
        || Advice::plain(&error),
        |visit| {
            let of_damage = visit.damage().filter(|_| error.is_damage());
            of_damage.unwrap_or_else(|| visit.viewer().refusal(&error, request.as_deref()))
        },
    );
    let hint = error.advice().unwrap_or("try again".into());
    let mut body =
        json!({ "error": error.message(), "hint": hint, "code": <&str>::from(error.kind()) });
    let mut response = if path.starts_with("/api/") {
        let fix = |offer: &Offer| json!({ "label": offer.label, "command": offer.command, "fields": offer.fields, "ask": offer.ask });
        body["fixes"] = advice.offers.iter().map(fix).collect();
        reply::of(JSON, body.to_string())
    } else if path.starts_with("/page/") {
        body["html"] = json!(
            render(&ResultView { refusal: Some(advice), ..ResultView::default() })
                .unwrap_or_default()
        );
        if let ErrorKind::DieWanted(die) = error.kind() {
            body["die"] = json!(capitalised(die));
        }
        reply::of(JSON, body.to_string())
    } else {
        let is_a_screen = path.rfind('/') == Some(0);
        let script = (visit.is_none() && is_a_screen).then_some(USE_THE_BOOKMARK);
        let page = RefusedPage { style: REFUSED_STYLE, advice, table: visit.map(|_| base), script };
        reply::self_contained(render(&page).unwrap_or_default(), script, REFUSED_STYLE)
    };
    response = match status {
        StatusCode::UNAUTHORIZED => reply::with(response, header::WWW_AUTHENTICATE, "Bearer"),
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
            reply::with(response, header::RETRY_AFTER, "1")
        }
        _ => response,
    };
    reply::with_status(response, status)
}
