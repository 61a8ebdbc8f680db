//! Why a wiki would not take an edit, and what to do about it.

use super::connection::{AGAIN, Fault};
use crate::error::Error;
use serde_json::Value;

pub enum Refusal {
    ThisPage(Error),
    Everything(Error),
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::ThisRequest(error) => Self::ThisPage(error),
            fault => Self::Everything(fault.into_error()),
        }
    }
}

/// An extension may give its refusal as a failed result, and not as an error.
fn complaint(reply: &Value) -> &Value {
    reply.get("error").unwrap_or(&reply["edit"])
}

fn filter(complaint: &Value) -> &str {
    complaint["abusefilter"]["description"].as_str().unwrap_or("it gives no reason")
}

/// What an AbuseFilter warns of.
pub fn warning(reply: &Value) -> Option<&str> {
    let complaint = complaint(reply);
    (complaint["code"] == "abusefilter-warning").then(|| filter(complaint))
}

pub fn of_edit(reply: &Value) -> Option<Refusal> {
    let complaint = complaint(reply);
    let info = complaint["info"].as_str().unwrap_or("it gives no reason");
    let page = |what: &str, hint: &str| Refusal::ThisPage(Error::new(what).hint(hint));
    let all = |what: &str, first: &str| {
        Refusal::Everything(Error::new(what).hint(format!("{first}, then {AGAIN}")))
    };
    Some(match complaint["code"].as_str().unwrap_or_default() {
        _ if reply["edit"]["result"] == "Success" => return None,
        code if code == "captcha" || complaint.get("captcha").is_some() => page(
            "the wiki wants a captcha answered, which a bot cannot do",
            "ask an administrator to put the account in a group with the skipcaptcha right, such as bot or confirmed",
        ),
        "editconflict" | "articleexists" | "missingtitle" | "pagedeleted" => page(
            "there was an edit conflict: someone changed it just now, and their edit stands",
            AGAIN,
        ),
        code if code.contains("protected") => page(
            "it is protected",
            "ask an administrator to unprotect it, then run `rollbook publish` again",
        ),
        code if code.starts_with("abusefilter") => page(
            &format!("the wiki's abuse filter refused it: {}", filter(complaint)),
            "ask an administrator to exempt the account from that filter",
        ),
        "spamblacklist" | "spamdetected" | "titleblacklist-forbidden" => page(
            &format!("the wiki's blacklist refused it: {info}"),
            "take out the link or word that it names, or ask an administrator to allow it",
        ),
        "contenttoobig" => page(
            &format!("it is too large for this wiki: {info}"),
            "ask the wiki's host to raise $wgMaxArticleSize to the usual 2,048",
        ),
        "confirmemail" => all(
            "the wiki takes edits only from accounts with a confirmed email address",
            "confirm yours at Special:ConfirmEmail",
        ),
        "blocked" | "autoblocked" => all(
            &format!("the account is blocked: {info}"),
            "ask an administrator to lift the block",
        ),
        "assertuserfailed" | "badtoken" => all(
            &format!("the wiki has ended the login: {info}"),
            "check that the bot password still exists",
        ),
        _ => page(
            &format!("the wiki refused it: {info}"),
            "check that the bot password may create and edit pages",
        ),
    })
}
