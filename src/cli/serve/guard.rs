//! Keeps web pages away from the service.
//!
//! Any page that the user visits can send requests to loopback. Its `Origin` header gives it away,
//! unless it has pointed its own domain at this machine, and then its `Host` header does.

use std::net::IpAddr;

use hyper::header::{HOST, HeaderMap, ORIGIN};

use super::refusal::Refusal;

pub struct Guard {
    /// In lower case, without ports or brackets.
    hosts: Vec<String>,
}

/// The name or address in a `Host` header.
fn without_port(host: &str) -> &str {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name)
}

impl Guard {
    pub fn new(address: IpAddr, allowed: &[String]) -> Self {
        let own = ["localhost".into(), "127.0.0.1".into(), "::1".into(), address.to_string()];
        let allowed = allowed.iter().map(|host| {
            if host.parse::<IpAddr>().is_ok() { host } else { without_port(host) }.to_lowercase()
        });
        Self { hosts: own.into_iter().chain(allowed).collect() }
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), Refusal> {
        let values = |name| {
            headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default())
        };
        let [host] = values(HOST).collect::<Vec<_>>()[..] else {
            return Err(Refusal::malformed("send exactly one Host header"));
        };
        if !self.hosts.contains(&without_port(host).to_lowercase()) {
            return Err(Refusal::foreign(
                "the Host header names another machine; see --allow-host",
            ));
        }
        if values(ORIGIN).any(|origin| !origin.eq_ignore_ascii_case(&format!("http://{host}"))) {
            return Err(Refusal::foreign("requests from web pages of another origin are refused"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_names_and_origin_pass() {
        let guard = Guard::new([127, 0, 0, 1].into(), &["Coder.test:8711".into()]);
        for (hosts, origin, status) in [
            (&["127.0.0.1:8711"][..], None, 200),
            (&["LOCALHOST"], None, 200),
            (&["[::1]:8711"], None, 200),
            (&["[::1]"], None, 200),
            (&["coder.test:8711"], Some("http://coder.test:8711"), 200),
            (&["localhost.other.test"], None, 403),
            (&["localhost:8711"], Some("http://localhost:3000"), 403),
            (&["localhost:8711"], Some("null"), 403),
            (&["localhost", "other.test"], None, 400),
            (&[], None, 400),
        ] {
            let lines = hosts.iter().map(|&host| (HOST, host)).chain(origin.map(|at| (ORIGIN, at)));
            let outcome =
                guard.check(&lines.map(|(name, value)| (name, value.parse().unwrap())).collect());
            assert_eq!(
                outcome.map_or_else(|refusal| refusal.status.as_u16(), |()| 200),
                status,
                "{hosts:?} {origin:?}"
            );
        }
    }
}
