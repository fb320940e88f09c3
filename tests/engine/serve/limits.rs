//! Clients that are slow, idle, many or oversized cost nobody else their answer.

use std::io::{ErrorKind, Write};
use std::{thread, time::Duration};

use serde_json::json;

use super::Server;

/// So long that a test which needs the ordinary timeout fails.
const NEVER: &str = "3600";

#[test]
fn an_oversized_request_is_told_so_while_it_is_still_sending() {
    let server = Server::start(&[]);
    let huge = "x".repeat(8 << 20);
    let health = |headers: &str| {
        server.send(&format!("GET /health HTTP/1.1\r\nHost: localhost{headers}"), "").0
    };
    assert_eq!(health(&format!("\r\nCookie: {}", &huge[..16 << 10])), 200);
    assert_eq!(health(&format!("\r\nCookie: {}", &huge[..40 << 10])), 431);
    assert_eq!(health(&format!("\r\nCookie: {huge}")), 431);
    assert_eq!(health(&"\r\nAccept: */*".repeat(100)), 431);
    assert_eq!(server.call("POST /diseases", &huge).0, 413);
    let many = json!({ "texts": vec![""; 1001] }).to_string();
    assert_eq!(server.call("POST /procedures", &many).0, 413);
}

#[test]
fn a_stalled_client_is_dropped_at_every_stage() {
    let server = Server::start(&["--timeout", "1"]);
    let [silent, mut half_head, mut half_body, mut answered] = [(); 4].map(|()| server.connect());
    half_head.write("GET /health HTTP/1.1\r\nHo");
    half_body.write("POST /notes HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{");
    assert_eq!(answered.write(&server.request("GET /health", "")).response().0, 200);
    assert_eq!(half_body.response().0, 408);
    for mut client in [silent, half_head, half_body, answered] {
        assert!(client.is_closed());
    }
}

#[test]
fn a_client_that_never_reads_is_dropped() {
    let server = Server::start(&["--timeout", "1"]);
    let (mut client, request) = (server.connect(), server.request("GET /openapi.json", ""));
    // The answers fill the socket's buffers, and then the server's write stalls.
    let error = loop {
        if let Err(error) = client.0.get_mut().write_all(request.as_bytes()) {
            break error;
        }
    };
    assert!(![ErrorKind::WouldBlock, ErrorKind::TimedOut].contains(&error.kind()), "{error}");
}

#[test]
fn idle_connections_make_room_only_when_it_is_needed() {
    let server = Server::start(&["--max-connections", "4", "--timeout", NEVER]);
    let health = server.request("GET /health", "");
    let mut first = server.connect();
    thread::sleep(Duration::from_secs(2));
    assert_eq!(first.write(&health).response().0, 200);
    let _idle = [(); 12].map(|()| server.connect());
    assert_eq!(server.call("GET /health", "").0, 200);
    assert!(first.is_closed());
}

#[test]
fn more_clients_than_places_are_all_answered() {
    let server = Server::start(&["--max-connections", "2"]);
    let request = server.request("POST /procedures", r#"{"text": "腹腔镜下胆囊切除术"}"#);
    let mut clients = Vec::from([(); 20].map(|()| server.connect()));
    for client in &mut clients {
        client.write(&request);
    }
    for mut client in clients {
        assert_eq!(client.response().1["entities"][0]["code"], "51.23");
    }
}

#[cfg(unix)]
#[test]
fn running_out_of_sockets_does_not_end_the_service() {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -n 32 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_guiyi")]);
    let mut server = Server::run(shell, &["--timeout", NEVER]);
    let _idle = [(); 60].map(|()| server.connect());
    assert_eq!(server.call("GET /health", "").0, 200);
    assert_eq!(server.log(), "");
}
