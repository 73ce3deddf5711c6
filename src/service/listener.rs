//! Accepting connections, and letting go of those that are too many or too slow.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use super::metrics::Metrics;
use super::problem::{self, Problem};

/// This leaves room for the store's files under the usual limit of 1,024 open files.
const MAX_CONNECTIONS: usize = 900;
/// Connections that are being told that there is no room.
const MAX_REFUSALS: usize = 64;
/// A connection is closed if its next request, or its reading of an answer, takes longer.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long requests under way get to finish when the service stops.
const DRAIN: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 64 << 10;

pub(super) async fn serve(
    listener: std::net::TcpListener,
    router: Router,
    stopping: &CancellationToken,
    metrics: &Arc<Metrics>,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let (room, refusals, open) =
        (Arc::new(Semaphore::new(MAX_CONNECTIONS)), Arc::new(Semaphore::new(MAX_REFUSALS)), GracefulShutdown::new());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEAD_BYTES);
    while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
        let Ok((stream, _)) = accepted else {
            // Out of file handles, most likely. They come back as connections end.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Ok(place) = Arc::clone(&room).try_acquire_owned() else {
            if let Ok(place) = Arc::clone(&refusals).try_acquire_owned() {
                tokio::spawn(async move {
                    (tokio::time::timeout(Duration::from_millis(250), refuse(stream)).await, place).0
                });
            }
            continue;
        };
        // Without this an answer is merely later.
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(PATIENCE));
        let connection =
            open.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router.clone())));
        let metrics = Arc::clone(metrics);
        tokio::spawn(async move {
            metrics.connections.inc();
            // A connection that breaks is its client's concern.
            let _ = connection.await;
            metrics.connections.dec();
            drop(place);
        });
    }
    drop(listener);
    // Whoever is still not served by then has been promised nothing.
    let _ = tokio::time::timeout(DRAIN, open.shutdown()).await;
    Ok(())
}

async fn refuse(mut stream: TcpStream) -> io::Result<u64> {
    let body = serde_json::to_string(&Problem::unavailable(format!(
        "the service has its limit of {MAX_CONNECTIONS} connections"
    )))?;
    let (kind, length) = (problem::CONTENT_TYPE, body.len());
    let head = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\nretry-after: 1\r\nconnection: close"
    );
    stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).await?;
    stream.shutdown().await?;
    // Closing with the request unread would reset the connection, and lose the answer.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}
