//! The library's error type.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Every message is complete: it names the place, the value and what would be accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value breaks a rule or a limit.
    #[error("{0}")]
    Invalid(String),
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system, the decoder or the database said.
        cause: String,
    },
    /// Writing would replace something that is not the command's own unmodified output.
    #[error("{} {why}; write somewhere else, or replace it with --force", path.display())]
    WouldReplace {
        /// The file in the way.
        path: PathBuf,
        /// Why it is kept.
        why: String,
    },
    /// The GPU is missing, refused the work or was lost.
    #[error("{0}")]
    Gpu(String),
    /// The caller asked the work to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    /// For `map_err`: blames a failure on `path`.
    pub fn at<E: Display>(path: &Path) -> impl Fn(E) -> Self + '_ {
        move |cause| Self::File { path: path.to_owned(), cause: cause.to_string() }
    }

    /// Puts the place where a bad value stands in front of the complaint about it.
    #[must_use]
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            other => other,
        }
    }
}

/// Returns an [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
