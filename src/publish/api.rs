//! MediaWiki's API. Its errors come as HTTP 200, with a code in the body.

use crate::error::{Error, Result, refuse};
use serde_json::Value;
use std::collections::HashMap;
use std::time::Duration;

/// Seconds to wait each time the wiki asks us to slow down. Together they outlast its one-minute window.
const WAITS: [u64; 8] = [1, 2, 4, 8, 15, 15, 20, 30];
const AGAIN: &str =
    "run `rollbook publish` again to finish; pages that are done are not sent twice";

pub struct Wiki<'a> {
    agent: ureq::Agent,
    api: String,
    token: String,
    /// Told why, and for how many seconds, before each wait.
    waiting: &'a dyn Fn(&str, u64),
}

pub struct Revision {
    id: u64,
    pub text: String,
}

pub enum Refusal {
    ThisPage(Error),
    Everything(Error),
}

impl<'a> Wiki<'a> {
    pub fn new(api: &str, waiting: &'a dyn Fn(&str, u64)) -> Result<Self> {
        let address = api
            .parse::<ureq::http::Uri>()
            .ok()
            .filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        if address
            .and_then(|uri| uri.authority().cloned())
            .is_none_or(|authority| authority.as_str().contains('@'))
        {
            refuse!("that is not the address of a wiki's API"; "give it as https://example.org/w/api.php, with no name or password in it");
        }
        // It fails only if it has been installed already.
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = ureq::Agent::config_builder()
            .user_agent(concat!("Rollbook/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_global(Some(Duration::from_secs(120)))
            .http_status_as_error(false)
            // The password must go nowhere but where it was told to.
            .max_redirects(0);
        Ok(Self { agent: config.build().into(), api: api.into(), token: String::new(), waiting })
    }

    /// One request, or the seconds that the wiki asks us to wait and why.
    fn post(&self, fields: &[(&str, &str)]) -> Result<Result<Value, (&'static str, u64)>> {
        let lost = |cause: ureq::Error| {
            Error::new(format!("the connection to {} failed: {cause}", self.api))
                .hint(format!("check the address and the network, then {AGAIN}"))
        };
        let always = [("format", "json"), ("formatversion", "2"), ("maxlag", "5")];
        let mut response = self
            .agent
            .post(&self.api)
            .send_form(always.iter().chain(fields).copied())
            .map_err(lost)?;
        let header = |name| {
            response.headers().get(name).and_then(|value| value.to_str().ok()).map(String::from)
        };
        let (status, location, wait) = (
            response.status(),
            header("location"),
            header("retry-after").and_then(|seconds| seconds.parse().ok()),
        );
        let body = response
            .body_mut()
            .with_config()
            .limit(crate::limits::FILE_BYTES)
            .read_to_vec()
            .map_err(lost)?;
        let reply = serde_json::from_slice::<Value>(&body).ok().filter(Value::is_object);
        match (
            reply.as_ref().and_then(|reply| reply["error"]["code"].as_str()),
            status.as_u16(),
            location,
        ) {
            (Some("ratelimited"), ..) | (_, 429, _) => {
                Ok(Err(("The wiki is limiting the rate of edits", wait.unwrap_or(0))))
            }
            (Some("maxlag"), ..) | (_, 503, _) => Ok(Err(("The wiki is busy", wait.unwrap_or(0)))),
            (_, 300..400, Some(to)) => {
                refuse!("{} sends us on to {to}", self.api; "if that is your wiki's api.php, give it as --api")
            }
            (_, 500.., _) => {
                refuse!("the wiki answered with the error {status}"; "when it is well, {AGAIN}")
            }
            _ => reply.map(Ok).ok_or_else(|| {
                Error::new(format!(
                    "{} does not answer as a MediaWiki API does ({status})",
                    self.api
                ))
                .hint(
                    "the address ends in api.php, and is shown on the wiki's Special:Version page",
                )
            }),
        }
    }

    fn call(&self, fields: &[(&str, &str)]) -> Result<Value> {
        let mut waits = WAITS.into_iter();
        loop {
            match (self.post(fields)?, waits.next()) {
                (Ok(reply), _) => return Ok(reply),
                (Err((why, asked)), Some(usual)) => {
                    let seconds = asked.clamp(usual, 60);
                    (self.waiting)(why, seconds);
                    std::thread::sleep(Duration::from_secs(seconds));
                }
                (Err((why, _)), None) => {
                    refuse!("{}, and waiting has not helped", why.to_lowercase(); "later on, {AGAIN}")
                }
            }
        }
    }

    fn query(&self, fields: &[(&str, &str)]) -> Result<Value> {
        let reply = self.call(&[&[("action", "query")], fields].concat())?;
        match reply["error"]["info"].as_str() {
            Some(info) => {
                refuse!("the wiki would not be read: {info}"; "check the account, and that its bot password has basic rights")
            }
            None => Ok(reply),
        }
    }

    fn token(&self, kind: &str) -> Result<String> {
        let reply = self.query(&[("meta", "tokens"), ("type", kind)])?;
        let token = reply["query"]["tokens"][format!("{kind}token")].as_str().map(String::from);
        token.ok_or_else(|| {
            Error::new(format!("{} gave no {kind} token", self.api))
                .hint("check that it is a MediaWiki's api.php")
        })
    }

    pub fn log_in(&mut self, user: &str, password: &str) -> Result<()> {
        let token = self.token("login")?;
        let reply = self.call(&[
            ("action", "login"),
            ("lgname", user),
            ("lgpassword", password),
            ("lgtoken", &token),
        ])?;
        if reply["login"]["result"] != "Success" {
            let reason = reply["login"]["reason"]
                .as_str()
                .or(reply["error"]["info"].as_str())
                .unwrap_or("no reason was given");
            refuse!(
                "the wiki refused the login for {user}: {reason}";
                "check the name and the password: make a bot password at Special:BotPasswords, and log in as Name@botname"
            );
        }
        self.token = self.token("csrf")?;
        Ok(())
    }

    /// The latest revision of each of these pages that exists, by the title as it was given.
    pub fn read(&self, titles: &[&str]) -> Result<HashMap<String, Revision>> {
        let (joined, mut found) = (titles.join("|"), HashMap::new());
        let mut onward: Vec<(String, String)> = Vec::new();
        while !titles.is_empty() {
            let asked = [
                ("prop", "revisions"),
                ("rvprop", "ids|content"),
                ("rvslots", "main"),
                ("titles", &joined),
            ];
            let reply = self.query(
                &asked
                    .into_iter()
                    .chain(onward.iter().map(|(key, value)| (key.as_str(), value.as_str())))
                    .collect::<Vec<_>>(),
            )?;
            let list = |name: &str| reply["query"][name].as_array().into_iter().flatten();
            for page in list("pages") {
                let given = list("normalized")
                    .find(|changed| changed["to"] == page["title"])
                    .map_or(&page["title"], |changed| &changed["from"]);
                let revision = &page["revisions"][0];
                if let (Some(title), Some(id), Some(text)) = (
                    given.as_str(),
                    revision["revid"].as_u64(),
                    revision["slots"]["main"]["content"].as_str(),
                ) {
                    found.insert(title.to_owned(), Revision { id, text: text.into() });
                }
            }
            let next =
                reply["continue"].as_object().into_iter().flatten().map(|(key, value)| {
                    (key.clone(), value.as_str().unwrap_or_default().to_owned())
                });
            let next: Vec<_> = next.collect();
            if next.is_empty() || next == onward {
                break;
            }
            onward = next;
        }
        Ok(found)
    }

    /// Has the wiki render these pages again. It would in its own time, so a refusal is no fault.
    pub fn refresh(&self, titles: &[String]) {
        for batch in titles.rchunks(super::BATCH) {
            let reply = self.post(&[
                ("action", "purge"),
                ("forcelinkupdate", "1"),
                ("titles", &batch.join("|")),
            ]);
            if !matches!(reply, Ok(Ok(reply)) if reply.get("warnings").is_none()) {
                break;
            }
        }
    }

    /// Never with `basetimestamp`: beside `baserevid`, it lets the account overwrite its own newer edit.
    pub fn edit(&self, title: &str, text: &str, base: Option<&Revision>) -> Result<(), Refusal> {
        let id = base.map(|base| base.id.to_string());
        let guards = id
            .as_deref()
            .map_or(vec![("createonly", "1")], |id| vec![("baserevid", id), ("nocreate", "1")]);
        let edit = [
            ("action", "edit"),
            ("assert", "user"),
            ("title", title),
            ("summary", "Written from the campaign's log by Rollbook"),
            ("text", text),
        ];
        // The token goes last, so that a request that is cut short is refused.
        let reply = self
            .call(&[&edit[..], &guards, &[("token", &self.token)]].concat())
            .map_err(Refusal::Everything)?;
        let info = reply["error"]["info"].as_str().unwrap_or("it may want a captcha answered");
        let page = |what: &str, hint: &str| Err(Refusal::ThisPage(Error::new(what).hint(hint)));
        match reply["error"]["code"].as_str().unwrap_or_default() {
            _ if reply["edit"]["result"] == "Success" => Ok(()),
            "editconflict" | "articleexists" | "missingtitle" | "pagedeleted" => page(
                "there was an edit conflict: someone changed it just now, and their edit stands",
                AGAIN,
            ),
            code if code.contains("protected") => page(
                "it is protected",
                "ask an administrator to unprotect it, then run `rollbook publish` again",
            ),
            "assertuserfailed" | "badtoken" | "readonly" | "blocked" | "autoblocked" => {
                Err(Refusal::Everything(
                    Error::new(format!("the wiki stopped taking edits: {info}"))
                        .hint(format!("when that is put right, {AGAIN}")),
                ))
            }
            _ => page(
                &format!("the wiki refused it: {info}"),
                "check that the bot password may create and edit pages",
            ),
        }
    }
}
