//! Headless Chromium, through ChromeDriver's WebDriver protocol.

use crate::{Server, free_port};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

/// A made-up name for loopback, which is no secure context, as a laptop in a room is not.
const ROOM: &str = "--host-resolver-rules=MAP table.test 127.0.0.1";

pub struct Browser {
    session: String,
    _driver: Server,
}

fn post(url: &str, body: &Value) -> Value {
    let request = ureq::post(url)
        .config()
        .http_status_as_error(false)
        .build()
        .content_type("application/json");
    let reply: Value = serde_json::from_str(
        &request.send(body.to_string()).unwrap().body_mut().read_to_string().unwrap(),
    )
    .unwrap();
    assert!(reply["value"].get("error").is_none(), "{url}: {reply}");
    reply["value"].clone()
}

impl Browser {
    pub fn start() -> Self {
        let port = free_port();
        let driver =
            Server::start(Command::new("chromedriver").arg(format!("--port={port}")), port);
        let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
        // Chromium will not start as root with its sandbox on.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        let flags: Vec<&str> =
            quiet.split(' ').chain(is_root.then_some("--no-sandbox")).chain([ROOM]).collect();
        let wanted = json!({ "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let started = post(
            &format!("http://127.0.0.1:{port}/session"),
            &json!({ "capabilities": { "alwaysMatch": wanted } }),
        );
        Self {
            session: format!(
                "http://127.0.0.1:{port}/session/{}",
                started["sessionId"].as_str().unwrap()
            ),
            _driver: driver,
        }
    }

    fn send(&self, path: &str, body: Value) -> Value {
        post(&format!("{}/{path}", self.session), &body)
    }

    /// Opens a file, and asserts that it loads without an error.
    pub fn open(&self, file: &Path) {
        self.send("url", json!({ "url": format!("file://{}", file.display()) }));
        self.assert_no_errors();
    }

    pub fn go(&self, url: &str) {
        self.send("url", json!({ "url": url }));
    }

    /// Waits until an expression is true.
    #[track_caller]
    pub fn until(&self, expression: &str) {
        let holds = |_| {
            self.eval(&format!("Boolean({expression})")) == true || {
                std::thread::sleep(std::time::Duration::from_millis(50));
                false
            }
        };
        assert!(
            (0..900).any(holds),
            "never {expression}:\n{}",
            self.text("document.body.innerText")
        );
    }

    /// Waits until the element has these words in it.
    #[track_caller]
    pub fn sees(&self, selector: &str, words: &str) {
        self.until(&format!(
            "document.querySelector({})?.innerText.includes({})",
            json!(selector),
            json!(words)
        ));
    }

    /// Clicks an element once it is there. A live page may draw it again meanwhile.
    #[track_caller]
    pub fn tap(&self, selector: &str) {
        let found = format!("document.querySelector({})", json!(selector));
        self.until(&format!("{found}?.checkVisibility()"));
        let middle = format!(
            "(e => (e.scrollIntoView({{block: 'center'}}), (r => [r.x + r.width / 2, r.y + r.height / 2])(e.getBoundingClientRect())))({found})"
        );
        let at = self.eval(&middle);
        for kind in ["mousePressed", "mouseReleased"] {
            self.devtools(
                "Input.dispatchMouseEvent",
                json!({ "type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1 }),
            );
        }
    }

    /// What the page's scripts and its content security policy have complained of.
    pub fn script_errors(&self) -> Vec<Value> {
        let logged = self.send("se/log", json!({ "type": "browser" }));
        logged
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["source"] != "network")
            .cloned()
            .collect()
    }

    pub fn devtools(&self, command: &str, params: Value) {
        self.send("goog/cdp/execute", json!({ "cmd": command, "params": params }));
    }

    pub fn assert_no_errors(&self) {
        assert_eq!(self.send("se/log", json!({ "type": "browser" })), json!([]));
    }

    pub fn eval(&self, expression: &str) -> Value {
        self.send("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    pub fn text(&self, expression: &str) -> String {
        self.eval(expression).as_str().unwrap().into()
    }

    fn on(&self, selector: &str, act: &str, body: Value) {
        let found = self.send("element", json!({ "using": "css selector", "value": selector }));
        self.send(
            &format!(
                "element/{}/{act}",
                found.as_object().unwrap().values().next().unwrap().as_str().unwrap()
            ),
            body,
        );
    }

    pub fn click(&self, selector: &str) {
        self.on(selector, "click", json!({}));
    }

    pub fn press(&self, selector: &str, keys: &str) {
        self.on(selector, "value", json!({ "text": keys }));
    }

    pub fn emulate(&self, command: &str, settings: Value) {
        self.devtools(&format!("Emulation.{command}"), settings);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).call();
    }
}
