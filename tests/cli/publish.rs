//! What `publish` makes of the replies that a wiki's host can give. A real MediaWiki is in `tests/real`.

use crate::support::{Ran, Table, has, read_request, words};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

const SAVED: &str = r#"{"edit":{"result":"Success"}}"#;
const TOKENS: &str =
    r#"{"login":{"result":"Success"},"query":{"tokens":{"logintoken":"a","csrftoken":"b"}}}"#;

fn publish_to(port: u16, environment: &[(&str, &str)]) -> Ran {
    let table = Table::new("generic", "");
    let line = format!(
        "publish --api http://127.0.0.1:{port}/api.php --user \"Mira Bell@log\" --page Talk"
    );
    let mut command = table.command(&words(&line));
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    Table::finish(
        command.env("ROLLBOOK_WIKI_PASSWORD", "word").envs(environment.iter().copied()),
        "",
    )
}

/// Publishes one page to a wiki that gives these replies to its edits, and gives the edits too.
fn publish(replies: &[(&str, &str)]) -> (Ran, Vec<String>) {
    let wiki = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = wiki.local_addr().unwrap().port();
    std::thread::scope(|threads| {
        let serving = threads.spawn(|| {
            let mut edits = Vec::new();
            for mut client in wiki.incoming().flatten() {
                let Some(request) = read_request(&client) else { break };
                let mut reply = ("200 OK", TOKENS);
                if request.contains("action=edit") {
                    reply = replies[edits.len()];
                    edits.push(request);
                }
                // As PHP does when a settings file was saved with a byte order mark.
                let (head, body) = (reply.0, format!("\u{FEFF}{}", reply.1));
                write!(
                    client,
                    "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
            }
            edits
        });
        let ran = publish_to(port, &[]);
        drop(TcpStream::connect(("127.0.0.1", port)));
        (ran, serving.join().unwrap())
    })
}

#[test]
fn it_says_whose_bot_it_is_waits_when_told_and_sends_a_warned_edit_again() {
    let warning =
        r#"{"error":{"code":"abusefilter-warning","abusefilter":{"description":"New pages"}}}"#;
    let (ran, edits) =
        publish(&[("429 Slow\r\nRetry-After: 2", ""), ("200 OK", warning), ("200 OK", SAVED)]);
    assert_eq!((ran.code, edits.len()), (0, 3), "{}", ran.err);
    has(&edits[0], "User:Mira_Bell");
    ["Waiting 2 seconds", "New pages"].iter().for_each(|part| has(&ran.err, part));
}

#[test]
fn each_refusal_has_its_own_remedy() {
    for (head, body, remedy) in [
        ("200 OK", r#"{"edit":{"result":"Failure","captcha":{}}}"#, "skipcaptcha"),
        ("200 OK", r#"{"error":{"code":"confirmemail"}}"#, "Special:ConfirmEmail"),
        (
            "200 OK",
            r#"{"error":{"code":"readonly","readonlyreason":"Moving"}}"#,
            "read-only for now: Moving",
        ),
        ("403 Forbidden", "<html>", "the password is not the cause"),
        ("413 Too Large", "<html>", "too large"),
        ("503 Busy\r\nRetry-After: 7200", "", "wait 120 minutes"),
    ] {
        let (ran, edits) = publish(&[(head, body)]);
        assert_eq!((ran.code, edits.len()), (1, 1), "{head} {body}");
        has(&ran.err, remedy);
    }
}

#[test]
fn a_socks_proxy_is_never_passed_by() {
    let [wiki, proxy] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("socks5h://{}", proxy.local_addr().unwrap());
    let greeting = std::thread::spawn(move || {
        let mut version = [0];
        proxy.accept().unwrap().0.read_exact(&mut version).unwrap();
        version
    });
    let ran = publish_to(wiki.local_addr().unwrap().port(), &[("ALL_PROXY", &address)]);
    has(&ran.err, "the proxy at 127.0.0.1");
    assert_eq!(greeting.join().unwrap(), [5]);
    wiki.set_nonblocking(true).unwrap();
    assert!(wiki.accept().is_err());
}
