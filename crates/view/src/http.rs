//! The server: one `GET` on each connection, from this machine alone.
//!
//! It has a thread for each connection, since a browser asks for a page's modules all at once, and
//! tiny_http's pool can leave some of such a burst waiting behind idle connections.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use superdarn_core::{Error, Result};

use crate::{Viewer, api, page};

/// Browsers send the cookies of every other server on localhost too.
const MAX_REQUEST_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const MAX_CONNECTIONS: usize = 64;
const TIMEOUT: Duration = Duration::from_secs(10);
/// The page may load nothing from elsewhere, and no other site may load anything from here.
const HEADERS: &str = "Connection: close\r\n\
    Cache-Control: no-store\r\n\
    Content-Security-Policy: default-src 'self'; base-uri 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n";

/// Serves a [`Viewer`] on loopback.
pub struct Server {
    listener: TcpListener,
    port: u16,
    /// Each connection holds a count of it.
    viewer: Arc<Viewer>,
}

struct Response {
    status: &'static str,
    media_type: &'static str,
    body: Cow<'static, [u8]>,
}

impl Response {
    fn refusal(status: &'static str, reason: impl ToString) -> Self {
        Self { status, media_type: "text/plain", body: reason.to_string().into_bytes().into() }
    }
}

impl Server {
    /// Listens on this port of 127.0.0.1, or on any free one for 0.
    pub fn bind(viewer: &Viewer, port: u16) -> Result<Self> {
        let bind = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            io::Result::Ok(Self {
                port: listener.local_addr()?.port(),
                listener,
                viewer: Arc::new(viewer.clone()),
            })
        };
        bind().map_err(|error| Error::from(error).in_file(format!("127.0.0.1:{port}")))
    }

    /// The page's address.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> ! {
        loop {
            // Past the limit, or out of descriptors, newcomers wait in the system's queue.
            let has_room = Arc::strong_count(&self.viewer) <= MAX_CONNECTIONS;
            let Some(Ok((stream, _))) = has_room.then(|| self.listener.accept()) else {
                thread::sleep(Duration::from_millis(10));
                continue;
            };
            let viewer = Arc::clone(&self.viewer);
            // A connection that fails is its browser's to report.
            _ = thread::Builder::new().spawn(move || serve(stream, &viewer));
        }
    }
}

fn serve(mut stream: TcpStream, viewer: &Viewer) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let (mut bytes, mut len) = (vec![0; MAX_REQUEST_BYTES], 0);
    let Response { status, media_type, body } = loop {
        let read = stream.read(&mut bytes[len..])?;
        len += read;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes[..len]) {
            Ok(httparse::Status::Complete(_)) => break answer(&request, viewer),
            Ok(httparse::Status::Partial) if read > 0 => {}
            _ => break Response::refusal("400 Bad Request", "the request is malformed or too long"),
        }
    };
    let head = format!(
        "HTTP/1.1 {status}\r\n{HEADERS}Content-Type: {media_type}; charset=utf-8\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body].concat())
}

fn answer(request: &httparse::Request<'_, '_>, viewer: &Viewer) -> Response {
    let hosts: Vec<_> =
        request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case("host")).collect();
    if !matches!(hosts[..], [host] if str::from_utf8(host.value).is_ok_and(is_loopback)) {
        return Response::refusal("403 Forbidden", "the viewer answers only to localhost and 127.0.0.1");
    }
    if request.method != Some("GET") {
        return Response::refusal("501 Not Implemented", "the viewer only answers GET");
    }
    let target = request.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    if let Some((media_type, text)) = page::find(path) {
        return Response { status: "200 OK", media_type, body: text.as_bytes().into() };
    }
    match api::answer(viewer, path, query) {
        Some(Ok(json)) => Response { status: "200 OK", media_type: "application/json", body: json.into() },
        Some(Err(error)) => Response::refusal("400 Bad Request", error),
        None => Response::refusal("404 Not Found", "there is no such page"),
    }
}

/// Whether a `Host` names this machine. Another site could point its own name here, and so read the data.
/// Any port will do, for the sake of SSH tunnels.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|own| own.eq_ignore_ascii_case(name))
}
