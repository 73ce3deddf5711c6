//! The viewer's files, built into the program.

use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use include_dir::{Dir, include_dir};

use super::problem::{Answer, Problem};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/service/viewer");
const POLICY: &str =
    "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) fn serves(path: &str) -> bool {
    path == "/" || path.starts_with("/viewer/")
}

pub(super) async fn index() -> Answer<impl IntoResponse> {
    file(Path("index.html".into())).await
}

pub(super) async fn file(Path(name): Path<String>) -> Answer<impl IntoResponse> {
    let file = FILES.get_file(&name).ok_or_else(|| Problem::not_found("the viewer has no such file"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, POLICY)], file.contents()))
}
