//! Headless Chromium, through ChromeDriver's WebDriver protocol.

use crate::{Server, free_port};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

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
        let flags: Vec<&str> = quiet.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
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
        self.send(
            "goog/cdp/execute",
            json!({ "cmd": format!("Emulation.{command}"), "params": settings }),
        );
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).call();
    }
}
