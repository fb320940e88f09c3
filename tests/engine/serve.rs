//! `guiyi serve`, over a socket on loopback.

mod limits;
mod server;
mod typescript;

use serde_json::json;

use server::Server;

#[test]
fn every_described_endpoint_answers_and_nothing_is_logged() {
    let mut server = Server::start(&[]);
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
    assert_eq!(answers["/check"]["records"][0]["findings"][0]["rule"], "sex");
    assert_eq!(server.call("POST /check", r#"{"stays": [{"sex": "男"}]}"#).0, 400);
    let (_, several) = server.call("POST /procedures", r#"{"texts": ["", "腹腔镜下胆囊切除术"]}"#);
    assert_eq!(several["records"][1], answers["/procedures"]);
    let named = r#"{"text": "腹腔镜下胆囊切除术", "system": "procedures"}"#;
    assert_eq!(server.call("POST /procedures", named).1, answers["/procedures"]);
    assert_eq!(answers["/diagnoses"]["entities"][0]["code"], "I20.0");
    let named = r#"{"text": "不稳定性心绞痛", "system": "diagnoses"}"#;
    assert_eq!(server.call("POST /procedures", named).1, answers["/diagnoses"]);
    assert_eq!(server.log(), "");
}

#[test]
fn a_hospitals_files_give_the_records_that_the_command_gives() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let catalog = "编码,名称\n51.2300,腹腔镜下胆囊切除术\n47.0100,腹腔镜下阑尾切除术\n";
    let mapping = "临床版编码,医保版编码\n51.2300,51.2301\n47.0100,47.0100\n";
    let (catalog, mapping) = (file("catalog.csv", catalog), file("mapping.csv", mapping));
    let diagnoses = file("diagnoses.txt", "K35.800 急性阑尾炎\nK80.100 胆囊结石伴胆囊炎\n");
    let back = file("back.csv", "医保版编码,临床版编码\nK35.800,K35.900\nK80.100,K80.101\n");
    let flags =
        ["--catalog", &catalog, "--mapping", &mapping, "--catalog", &diagnoses, "--mapping", &back];
    let server = Server::start(&flags);
    let (_, diagnosis) = server.call("POST /diagnoses", r#"{"texts": ["急性阑尾炎"]}"#);
    assert_eq!(diagnosis["records"][0]["clinical"][0][0]["code"], "K35.900");
    let (_, served) = server.call("POST /procedures", r#"{"text": "腹腔镜胆囊切除"}"#);
    assert_eq!(served["insurance"][0][0]["code"], "51.2301");

    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_guiyi"));
    command.args(["normalize", "--format", "jsonl"]).args(flags);
    command.stdin(std::fs::File::open(file("texts.txt", "腹腔镜胆囊切除\n")).unwrap());
    let printed = command.output().unwrap().stdout;
    assert_eq!(served, serde_json::from_slice::<serde_json::Value>(&printed).unwrap());
}

#[test]
fn an_offer_to_upgrade_is_passed_over() {
    let server = Server::start(&[]);
    let body = r#"{"text": "腹腔镜下胆囊切除术"}"#;
    let mut client = server.connect();
    // As `curl --http2` asks. The second request shows that the connection is still HTTP/1.1.
    for _ in 0..2 {
        client.write(&format!(
            "POST /procedures HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade, HTTP2-Settings\r\n\
             Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        assert_eq!(client.response().1["entities"][0]["code"], "51.23");
    }
}

#[test]
fn a_connection_outlasts_a_head_request_and_a_refusal_says_that_it_ends() {
    let server = Server::start(&[]);
    let mut client = server.connect();
    assert_eq!(client.write(&server.request("HEAD /health", "")).head()[0], "HTTP/1.1 200 OK");
    let refusal = client.write(&server.request("POST /other", &"x".repeat(100_000))).head();
    assert_eq!(refusal[0], "HTTP/1.1 404 Not Found");
    assert!(refusal.contains(&"Connection: close".into()), "{refusal:?}");
}

#[test]
fn a_client_that_stops_sending_still_gets_its_answer() {
    let server = Server::start(&[]);
    let mut client = server.connect();
    client.write(&server.request("POST /diseases", r#"{"text": "He has gout."}"#));
    client.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(client.response().1["mentions"][0]["text"], "gout");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let mut server = Server::start(&["--max-body", "2000"]);
    let long = json!({ "text": "gout ".repeat(500) }).to_string();
    let chunked = format!("{:x}\r\n{long}\r\n0\r\n\r\n", long.len());
    for ((status, body), expected, cause) in [
        (server.call("POST /diseases", "gout"), 400, "expected {\"text\""),
        (server.call("POST /procedures", r#"{"name": "x"}"#), 400, "texts"),
        (server.call("POST /procedures", r#"{"text": "x", "texts": []}"#), 400, "texts"),
        (server.call("POST /procedures", r#"["x", null, null]"#), 400, "texts"),
        (server.call("POST /procedures", r#"{"text": "x", "system": "drugs"}"#), 400, "procedures"),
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
