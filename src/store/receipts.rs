//! Answers that are kept with the extractions behind them, so that a retried request is not mined again.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A store keeps at most this many receipts, the latest.
pub const KEPT_RECEIPTS: usize = 200_000;
/// It keeps fewer if their keys and answers have more bytes than this.
pub const KEPT_RECEIPT_BYTES: usize = 64 << 20;

/// The answer that a client was given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// The client's name for its request.
    pub key: String,
    /// A hash of the request, to tell a retry from another request with the same key.
    pub fingerprint: u64,
    /// The answer.
    pub answer: Vec<u8>,
}

impl Receipt {
    fn bytes(&self) -> usize {
        self.key.len() + self.answer.len()
    }
}

#[derive(Default)]
pub(super) struct Receipts {
    oldest_first: VecDeque<Arc<Receipt>>,
    by_key: HashMap<String, Arc<Receipt>>,
    bytes: usize,
}

impl Receipts {
    pub fn get(&self, key: &str) -> Option<&Receipt> {
        self.by_key.get(key).map(Arc::as_ref)
    }

    pub fn count(&self) -> usize {
        self.oldest_first.len()
    }

    pub fn add(&mut self, receipt: Receipt) {
        self.bytes += receipt.bytes();
        while (self.count() >= KEPT_RECEIPTS || self.bytes > KEPT_RECEIPT_BYTES)
            && let Some(old) = self.oldest_first.pop_front()
        {
            self.bytes -= old.bytes();
            if self.by_key.get(&old.key).is_some_and(|kept| Arc::ptr_eq(kept, &old)) {
                self.by_key.remove(&old.key);
            }
        }
        let receipt = Arc::new(receipt);
        self.by_key.insert(receipt.key.clone(), Arc::clone(&receipt));
        self.oldest_first.push_back(receipt);
    }
}
