//! Where the table listens, and which names and sites may reach it.

use crate::app::access::forbidden;
use crate::error::{Error, Result, refuse};
use axum::http::uri::{Authority, Uri};
use axum::http::{HeaderMap, header};
use std::net::{IpAddr, Ipv4Addr, TcpListener};

pub struct Address {
    /// What links begin with.
    pub url: String,
    /// This computer's other addresses in the room, for when the first is the wrong one.
    pub others: Vec<String>,
    /// The host of `--url`.
    named: Option<String>,
    lan: bool,
}

/// The origin in `--url`, as a browser would send it, and its host.
fn read_url(typed: &str) -> Result<(String, String)> {
    let uri = typed.trim().to_ascii_lowercase().parse::<Uri>().ok().map(Uri::into_parts);
    let Some((scheme, authority, path)) = uri.and_then(|uri| {
        let scheme = uri.scheme.filter(|scheme| matches!(scheme.as_str(), "http" | "https"))?;
        Some((scheme, uri.authority.filter(|at| !at.as_str().contains('@'))?, uri.path_and_query))
    }) else {
        refuse!("--url is not a web address"; "give it whole, as --url https://table.example.org");
    };
    if path.is_some_and(|path| path != "/") {
        refuse!("--url has a path, and the table needs a host to itself"; "give only {scheme}://HOST");
    }
    let usual = if scheme.as_str() == "https" { ":443" } else { ":80" };
    let shown = authority.as_str().strip_suffix(usual).unwrap_or(authority.as_str());
    Ok((format!("{scheme}://{shown}"), authority.host().into()))
}

/// A home network's addresses come ahead of those of VPNs and containers.
fn in_the_room() -> Vec<Ipv4Addr> {
    let cards = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let mut found: Vec<Ipv4Addr> = cards
        .filter(|card| card.is_oper_up() && !card.is_loopback() && !card.is_link_local())
        .filter_map(|card| if let IpAddr::V4(ip) = card.ip() { Some(ip) } else { None })
        .collect();
    found.sort_by_key(|ip| [192, 10, 172].iter().position(|&n| n == ip.octets()[0]).unwrap_or(3));
    found
}

impl Address {
    pub fn listen(port: u16, lan: bool, url: Option<&str>) -> Result<(Self, TcpListener)> {
        let (url, named) = url.map(read_url).transpose()?.unzip();
        let ip = if lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let bound = TcpListener::bind((ip, port)).and_then(|open| Ok((open.local_addr()?, open)));
        let (at, listener) = bound.map_err(|cause| {
            Error::new(format!("cannot listen on port {port}: {cause}"))
                .hint("stop any other `rollbook serve`, or choose another port with --port N")
        })?;
        let ips = if lan { in_the_room() } else { Vec::new() };
        let mut others: Vec<_> =
            ips.iter().map(|ip| format!("http://{ip}:{}", at.port())).collect();
        let url = url.unwrap_or_else(|| match others.is_empty() {
            true => format!("http://127.0.0.1:{}", at.port()),
            false => others.remove(0),
        });
        Ok((Self { url, others, named, lan }, listener))
    }

    pub fn reaches_phones(&self) -> bool {
        !self.url.starts_with("http://127.0.0.1:")
    }

    /// Whether the browser reached us through the GM's own encrypted address.
    pub fn is_secure(&self, headers: &HeaderMap) -> bool {
        self.url.starts_with("https:") && host(headers).map(|at| at.host().into()) == self.named
    }

    /// Refuses a request that another site aimed here, or that came by a name pointed at us.
    pub fn check(&self, headers: &HeaderMap) -> Result<()> {
        let is_ours = |host: &str| {
            host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
                || host == "localhost"
                || self.lan && host.ends_with(".local")
                || self.named.as_deref() == Some(host)
        };
        let Some(host) = host(headers).filter(|at| is_ours(at.host())) else {
            let hint = "use the link from the GM, who can give the table a name with --url";
            return Err(forbidden("the table is not served under that name", hint));
        };
        match headers.get(header::ORIGIN) {
            Some(origin) if *origin != format!("http://{host}") && *origin != self.url => {
                Err(forbidden("that request came from another site", "use the table's own pages"))
            }
            _ => Ok(()),
        }
    }
}

fn host(headers: &HeaderMap) -> Option<Authority> {
    headers.get(header::HOST)?.to_str().ok()?.to_ascii_lowercase().parse().ok()
}
