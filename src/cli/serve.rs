//! `guiyi serve`: the engines behind JSON over HTTP. It logs no request and no text.

mod guard;
mod routes;

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::thread;

use anyhow::{Context, Result, anyhow};
use tiny_http::{Header, Request, Response, Server};

use super::{EngineArgs, diseases::VocabularyArgs};
use crate::notes::Tagger;
use guard::Guard;
use routes::{Endpoint, Engines};

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on. Any but loopback opens the service, which has no login, to others
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port; 0 takes a free one
    #[arg(long, default_value_t = 8711)]
    port: u16,
    /// A name or address by which clients may call this machine; repeat it for several
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The largest request body
    #[arg(long, default_value_t = 1 << 20, value_name = "BYTES")]
    max_body: usize,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    vocabulary: VocabularyArgs,
}

/// An HTTP error status, and what to tell the client.
#[derive(Debug)]
struct Refusal(u16, String);

struct Service {
    guard: Guard,
    engines: Engines,
    max_body: usize,
}

impl Service {
    fn body(&self, request: &mut Request) -> Result<Vec<u8>, Refusal> {
        let too_large = || Refusal(413, format!("the body is larger than {} bytes", self.max_body));
        if request.body_length().is_some_and(|declared| declared > self.max_body) {
            return Err(too_large());
        }
        // A chunked body declares no length.
        let mut body = Vec::new();
        let read = request
            .as_reader()
            .take((self.max_body as u64).saturating_add(1))
            .read_to_end(&mut body);
        read.map_err(|_| Refusal(400, "the body is cut short".into()))?;
        if body.len() > self.max_body { Err(too_large()) } else { Ok(body) }
    }

    fn answer(&self, request: &mut Request, endpoint: Option<Endpoint>) -> Result<String, Refusal> {
        let values = |name| {
            request
                .headers()
                .iter()
                .filter(move |header| header.field.equiv(name))
                .map(|header| header.value.as_str())
        };
        self.guard.check(&values("Host").collect::<Vec<_>>(), values("Origin"))?;
        let endpoint =
            endpoint.ok_or_else(|| Refusal(404, "no such path; see /openapi.json".into()))?;
        if request.method().as_str() != endpoint.method() {
            return Err(Refusal(405, format!("use {}", endpoint.method())));
        }
        self.engines.answer(endpoint, &self.body(request)?)
    }

    fn respond(&self, mut request: Request) {
        let endpoint = Endpoint::at(request.url());
        let (status, body) = match self.answer(&mut request, endpoint) {
            Ok(body) => (200, body),
            Err(Refusal(status, message)) => {
                (status, serde_json::json!({ "error": message }).to_string())
            }
        };
        let headers = [
            ("Content-Type", "application/json"),
            ("Cache-Control", "no-store"),
            ("X-Content-Type-Options", "nosniff"),
        ];
        let allow = endpoint.filter(|_| status == 405).map(|endpoint| ("Allow", endpoint.method()));
        let headers = headers
            .into_iter()
            .chain(allow)
            .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        let response = Response::new(
            status.into(),
            headers.collect(),
            body.as_bytes(),
            Some(body.len()),
            None,
        );
        // A client that has gone away needs no answer.
        let _ = request.respond(response.with_chunked_threshold(usize::MAX));
    }
}

pub fn run(args: Args) -> Result<()> {
    let engines = Engines {
        procedures: args.engine.engine()?,
        options: args.engine.options(),
        notes: Tagger::bundled()?,
        diseases: args.vocabulary.recognizer()?,
    };
    let wanted = SocketAddr::new(args.host, args.port);
    let listener = TcpListener::bind(wanted)
        .with_context(|| format!("cannot listen on {wanted}; try another --port"))?;
    // Connections inherit this. Without it, a long answer waits for its headers to be acknowledged.
    socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
    let address = listener.local_addr()?;
    let server = Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
    if !args.host.is_loopback() {
        eprintln!(
            "guiyi: anyone who can reach {address} can use this service, and nothing is encrypted"
        );
    }
    writeln!(io::stdout(), "Listening on http://{address}")?;

    let service = &Service {
        guard: Guard::new(args.host, &args.allow_host),
        engines,
        max_body: args.max_body,
    };
    thread::scope(|scope| {
        loop {
            let request = server.recv()?;
            // A thread each, so that one slow client holds up no other. If none can be had, the
            // dropped request answers 500.
            let _ = thread::Builder::new().spawn_scoped(scope, move || service.respond(request));
        }
    })
}
