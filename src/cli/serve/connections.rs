//! Accepts connections, and closes those whose client keeps the service waiting.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::exchange::{ClientClock, Service};

/// The most bytes in a request's line and headers together.
const MAX_HEAD: usize = 32 << 10;
/// How long a client may keep the service waiting while others queue for a place.
const TIMEOUT_WHEN_FULL: Duration = Duration::from_secs(1);
/// How often a connection looks at its clock.
const TICK: Duration = Duration::from_millis(250);
/// How long a refused client may go on sending before its connection is cut.
const LINGER: Duration = Duration::from_secs(2);

/// Serves at most `places` connections at once, until the process ends.
pub async fn serve(listener: TcpListener, service: Service, places: usize) -> anyhow::Result<()> {
    let service = Arc::new(service);
    let places = Arc::new(Semaphore::new(places));
    let full = Arc::new(AtomicBool::new(false));
    loop {
        let accepted = listener.accept().await;
        // The system may run out of sockets before the places do.
        full.store(accepted.is_err() || places.available_permits() == 0, Relaxed);
        let Ok((socket, _)) = accepted else {
            sleep(TICK).await;
            continue;
        };
        let place = places.clone().acquire_owned().await?;
        full.store(false, Relaxed);
        let (service, full) = (service.clone(), full.clone());
        tokio::spawn(async move {
            converse(socket, &service, &full).await;
            drop(place);
        });
    }
}

async fn converse(mut socket: TcpStream, service: &Arc<Service>, full: &AtomicBool) {
    // Without this, the end of a long answer waits for its start to be acknowledged.
    let _ = socket.set_nodelay(true);
    let clock = &ClientClock::started();
    let respond =
        service_fn(
            |request| async move { Ok::<_, Infallible>(service.respond(request, clock).await) },
        );
    {
        let mut connection = pin!(
            http1::Builder::new()
                .max_header_size(MAX_HEAD)
                // hyper's own clock would miss a client that never reads its answer.
                .header_read_timeout(None)
                .half_close(true)
                .title_case_headers(true)
                .serve_connection(TokioIo::new(&mut socket), respond)
        );
        while timeout(TICK, &mut connection).await.is_err() {
            // The extra tick lets a late body get its 408 first.
            let limit = if full.load(Relaxed) { TIMEOUT_WHEN_FULL } else { service.timeout + TICK };
            if clock.elapsed() > limit {
                return;
            }
        }
    }
    let _ = timeout(LINGER, discard_input(&socket)).await;
}

/// Closing a socket with unread input resets it, and a client that is still sending a refused
/// request would then never see why.
async fn discard_input(socket: &TcpStream) {
    let mut unread = vec![0; 1 << 16];
    while socket.readable().await.is_ok() {
        match socket.try_read(&mut unread) {
            Ok(1..) => tokio::task::yield_now().await,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            _ => return,
        }
    }
}
