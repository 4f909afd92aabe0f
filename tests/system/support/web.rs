//! The server as a script sees it: HTTP, and JSON over a WebSocket.

use bastide_protocol::{Reply, Request};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use super::{Rig, User, process::succeed, soon};

/// The status and the body, which is a JSON string if it is no JSON.
pub async fn get(address: &str, path: &str, headers: &[(&str, &str)]) -> (u16, Value) {
    send(address, ("GET", path), headers, ()).await
}

/// The same for any method, with a body.
pub async fn send(
    address: &str,
    (method, path): (&str, &str),
    headers: &[(&str, &str)],
    body: impl ureq::AsSendBody + Send + 'static,
) -> (u16, Value) {
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    let agent = agent.max_redirects(0).build().new_agent();
    let request = ureq::http::Request::builder().method(method);
    let request = headers.iter().fold(request, |it, &(name, value)| it.header(name, value));
    let request = request.uri(format!("http://{address}{path}")).body(body).unwrap();
    let fetch = move || {
        let mut response = agent.run(request).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        (response.status().as_u16(), serde_json::from_str(&text).unwrap_or(Value::String(text)))
    };
    tokio::task::spawn_blocking(fetch).await.unwrap()
}

pub async fn get_as(address: &str, path: &str, token: Option<&str>) -> (u16, Value) {
    let bearer = token.map(|token| format!("Bearer {token}"));
    get(address, path, &Vec::from_iter(bearer.as_deref().map(|it| ("Authorization", it)))).await
}

/// A request under `/api`, such as `PUT /admin/notice`, with a body unless that is null.
pub async fn call(address: &str, route: &str, token: Option<&str>, body: Value) -> (u16, Value) {
    let ((method, path), bearer) =
        (route.split_once(' ').unwrap(), token.map(|it| format!("Bearer {it}")));
    let (path, headers) =
        (format!("/api{path}"), Vec::from_iter(bearer.as_deref().map(|it| ("Authorization", it))));
    match body {
        Value::Null if ["GET", "DELETE"].contains(&method) => {
            send(address, (method, &path), &headers, ()).await
        }
        body => send(address, (method, &path), &headers, body.to_string()).await,
    }
}

impl Rig {
    pub async fn call(&self, route: &str, token: Option<&str>, body: Value) -> (u16, Value) {
        call(&self.address(), route, token, body).await
    }

    /// The answer to a request that must succeed.
    pub async fn done(&self, route: &str, user: &User, body: Value) -> Value {
        let (status, answer) = self.call(route, Some(&user.token), body).await;
        assert!(status < 300, "{route}: {status} {answer}");
        answer
    }

    /// A member whom the host has made with `admin grant` or `admin add`.
    pub async fn member(&self, command: &str, name: &str) -> User {
        let password = succeed(&self.db, &["admin", command, name]).await.0.trim().into();
        let client = self.stranger().await;
        match client.request(Request::LogIn { name: name.into(), password }).await {
            Ok(Reply::SignedIn { player, token: Some(token), .. }) => {
                User { client, id: player.id, token }
            }
            other => panic!("{other:?}"),
        }
    }

    pub async fn get(&self, path: &str, token: Option<&str>) -> (u16, Value) {
        get_as(&self.address(), path, token).await
    }
}

pub struct Script {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// Every message so far.
    pub heard: Vec<Value>,
}

impl Script {
    pub async fn connect(rig: &Rig) -> Self {
        Self::calling(&rig.address(), &rig.address()).await
    }

    /// Reaches the server at `address`, and calls it `host`.
    pub async fn calling(address: &str, host: &str) -> Self {
        Self::speaking(address, host, *bastide_protocol::VERSIONS.end()).await
    }

    /// The same, as a client that knows no later `version` of the protocol.
    pub async fn speaking(address: &str, host: &str, version: u32) -> Self {
        let stream = MaybeTlsStream::Plain(TcpStream::connect(address).await.unwrap());
        let socket =
            tokio_tungstenite::client_async(format!("ws://{host}/ws"), stream).await.unwrap().0;
        let mut script = Self { socket, heard: Vec::new() };
        script.send(json!({"hello": {"min_version": 1, "max_version": version}}).to_string()).await;
        assert_eq!(script.wait_for("hello").await, json!({"version": version}));
        script
    }

    pub async fn send(&mut self, text: String) {
        self.socket.send(Message::text(text)).await.unwrap();
    }

    async fn hear(&mut self) -> Value {
        loop {
            if let Message::Text(text) = soon(self.socket.next()).await.unwrap().unwrap() {
                self.heard.push(serde_json::from_str(&text).unwrap());
                return self.heard.last().unwrap().clone();
            }
        }
    }

    /// The body of the next message of this kind.
    pub async fn wait_for(&mut self, kind: &str) -> Value {
        loop {
            if let Some(body) = self.hear().await.get(kind) {
                return body.clone();
            }
        }
    }

    /// The reply, or the rejection's reason.
    pub async fn ask(&mut self, request: Value) -> Result<Value, Value> {
        self.send(json!({"request": {"id": 1, "request": request}}).to_string()).await;
        loop {
            let message = self.hear().await;
            if let Some(reply) = message.pointer("/reply/reply") {
                return Ok(reply.clone());
            } else if let Some(reason) = message.pointer("/rejected/rejection/reason") {
                return Err(reason.clone());
            }
        }
    }

    pub fn last_update(&self) -> Value {
        self.heard.iter().rev().find_map(|message| message.get("update")).unwrap().clone()
    }
}
