//! `guiyi serve`: the engines behind JSON over HTTP. It logs no request and no text.

mod connections;
mod endpoints;
mod exchange;
mod guard;
mod openapi;
mod refusal;

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZero;
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Result};
use tokio::{net::TcpListener, runtime};

use super::{diseases::VocabularyArgs, workspace::WorkspaceArgs};
use crate::{SYSTEMS, notes::Tagger};
use endpoints::Engines;
use exchange::Service;
use guard::Guard;

/// More than one, so that a short request need not wait for the long ones to end.
const THREADS_PER_CORE: usize = 4;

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
    /// The most connections served at once. Further ones wait, and idle ones make room for them
    #[arg(long, default_value = "512", value_name = "COUNT")]
    max_connections: NonZero<u16>,
    /// How long a client may take to send its headers or its body, or to read its answer
    #[arg(long, default_value = "30", value_name = "SECONDS")]
    timeout: NonZero<u16>,
    #[command(flatten)]
    workspace: WorkspaceArgs,
    #[command(flatten)]
    vocabulary: VocabularyArgs,
}

pub fn run(args: Args) -> Result<()> {
    let workspaces = args.workspace.workspaces(&SYSTEMS)?;
    // Any other system's model is loaded when a request first needs it.
    workspaces.get(SYSTEMS[0])?;
    let service = Service {
        guard: Guard::new(args.host, &args.allow_host),
        engines: Engines {
            workspaces,
            options: args.workspace.options(),
            notes: Tagger::bundled()?,
            diseases: args.vocabulary.recognizer()?,
            checker: Default::default(),
        },
        max_body: args.max_body,
        timeout: Duration::from_secs(args.timeout.get().into()),
    };
    // A panic's message may quote a client's text.
    panic::set_hook(Box::new(|panic| {
        if let Some(place) = panic.location() {
            eprintln!("guiyi: a request failed at {place}");
        }
    }));
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let runtime = runtime::Builder::new_current_thread()
        .max_blocking_threads(cores * THREADS_PER_CORE)
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = listen(SocketAddr::new(args.host, args.port)).await?;
        connections::serve(listener, service, args.max_connections.get().into()).await
    })
}

async fn listen(wanted: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(wanted)
        .await
        .with_context(|| format!("cannot listen on {wanted}; try another --port"))?;
    let address = listener.local_addr()?;
    if !address.ip().is_loopback() {
        eprintln!(
            "guiyi: anyone who can reach {address} can use this service, and nothing is encrypted"
        );
    }
    writeln!(io::stdout(), "Listening on http://{address}")?;
    Ok(listener)
}
