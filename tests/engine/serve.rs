//! `guiyi serve`, over a socket on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_guiyi"));
        command
            .args(["serve", "--port", "0", "--max-body", "2000"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { address: line.trim().trim_start_matches("Listening on http://").into(), process }
    }

    /// Sends a request line with headers, then a body.
    fn send(&self, head: &str, body: &str) -> (u16, Value) {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        write!(socket, "{head}\r\nConnection: close\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        socket.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), serde_json::from_str(body).unwrap())
    }

    fn call(&self, route: &str, body: &str) -> (u16, Value) {
        self.send(
            &format!(
                "{route} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}",
                self.address,
                body.len()
            ),
            body,
        )
    }

    /// Stops the server, and returns all that it printed after its first line.
    fn log(&mut self) -> String {
        self.process.kill().unwrap();
        let mut log = String::new();
        let (out, errors) =
            (self.process.stdout.take().unwrap(), self.process.stderr.take().unwrap());
        out.chain(errors).read_to_string(&mut log).unwrap();
        log
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn every_described_endpoint_answers_and_nothing_is_logged() {
    let mut server = Server::start();
    assert!(server.address.starts_with("127.0.0.1:"));
    let (_, description) = server.call("GET /openapi.json", "");
    let mut answers = json!({});
    for (path, operations) in description["paths"].as_object().unwrap() {
        let (status, answer) = match operations.get("post") {
            Some(post) => server.call(
                &format!("POST {path}"),
                &post["requestBody"]["content"]["application/json"]["example"].to_string(),
            ),
            None => server.call(&format!("GET {path}"), ""),
        };
        assert_eq!(status, 200, "{path}");
        answers[path] = answer;
    }
    assert_eq!(answers["/diseases"]["mentions"][0]["id"], "D006261");
    assert_eq!(answers["/procedures"]["entities"][0]["code"], "51.23");
    assert_eq!(answers["/notes"]["mentions"][0]["text"], "阑尾切除术");
    let (_, several) = server.call("POST /procedures", r#"{"texts": ["", "腹腔镜下胆囊切除术"]}"#);
    assert_eq!(several["records"][1], answers["/procedures"]);
    assert_eq!(server.log(), "");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let mut server = Server::start();
    let long = json!({ "text": "gout ".repeat(500) }).to_string();
    let chunked = format!("{:x}\r\n{long}\r\n0\r\n\r\n", long.len());
    for ((status, body), expected, cause) in [
        (server.call("POST /diseases", "gout"), 400, "expected {\"text\""),
        (server.call("POST /procedures", r#"{"name": "x"}"#), 400, "texts"),
        (server.call("GET /diseases", ""), 405, "POST"),
        (server.call("GET /other", ""), 404, "/openapi.json"),
        (server.call("POST /diseases", &long), 413, "2000 bytes"),
        (
            server.send(
                "POST /diseases HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked",
                &chunked,
            ),
            413,
            "2000 bytes",
        ),
        (server.send("GET /health HTTP/1.1\r\nHost: other.test", ""), 403, "Host"),
        (
            server
                .send("GET /health HTTP/1.1\r\nHost: localhost\r\nOrigin: https://other.test", ""),
            403,
            "origin",
        ),
    ] {
        assert_eq!(status, expected, "{body}");
        assert!(body["error"].as_str().unwrap().contains(cause), "{body}");
    }
    assert_eq!(server.call("GET /health", "").0, 200);
    assert_eq!(server.log(), "");
}
