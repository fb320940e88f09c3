//! A server of the test's own, and a client that writes HTTP by hand.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

/// After this long a silent server fails the test, which would otherwise hang.
const GIVE_UP: Duration = Duration::from_secs(120);

pub struct Server {
    process: Child,
    pub address: String,
}

impl Server {
    pub fn start(flags: &[&str]) -> Self {
        Self::run(Command::new(env!("CARGO_BIN_EXE_guiyi")), flags)
    }

    /// Starts the server through `command`, which takes the arguments of `guiyi`.
    pub fn run(mut command: Command, flags: &[&str]) -> Self {
        command.args(["serve", "--port", "0"]).args(flags);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { address: line.trim().trim_start_matches("Listening on http://").into(), process }
    }

    pub fn connect(&self) -> Client {
        let socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(GIVE_UP)).unwrap();
        socket.set_write_timeout(Some(GIVE_UP)).unwrap();
        Client(BufReader::new(socket))
    }

    /// Sends a request line with headers, then a body.
    pub fn send(&self, head: &str, body: &str) -> (u16, Value) {
        self.connect().write(&format!("{head}\r\n\r\n{body}")).response()
    }

    pub fn request(&self, route: &str, body: &str) -> String {
        let (host, length) = (&self.address, body.len());
        format!("{route} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n{body}")
    }

    pub fn call(&self, route: &str, body: &str) -> (u16, Value) {
        self.connect().write(&self.request(route, body)).response()
    }

    /// Stops the server, and returns all that it printed after its first line.
    pub fn log(&mut self) -> String {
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

pub struct Client(pub BufReader<TcpStream>);

impl Client {
    pub fn write(&mut self, text: &str) -> &mut Self {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
        self
    }

    /// The next response's status line and headers.
    pub fn head(&mut self) -> Vec<String> {
        (&mut self.0).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect()
    }

    /// The next response's status and body. An empty body is null.
    pub fn response(&mut self) -> (u16, Value) {
        let head = self.head();
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        self.0.read_exact(&mut body).unwrap();
        let body =
            if body.is_empty() { Value::Null } else { serde_json::from_slice(&body).unwrap() };
        (head[0][9..12].parse().unwrap(), body)
    }

    /// Waits for the server to close the connection, and says whether it did so without a word.
    pub fn is_closed(&mut self) -> bool {
        self.0.read(&mut [0]).is_ok_and(|count| count == 0)
    }
}
