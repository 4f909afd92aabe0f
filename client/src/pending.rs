//! Keeps a future running when the call that began it is cancelled.

use futures_util::future::BoxFuture;
use parking_lot::Mutex;

/// The mutex is never locked. It only lets the owner be shared between threads.
pub(crate) struct Pending<T>(Mutex<Option<BoxFuture<'static, T>>>);

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Pending<T> {
    pub fn start(&mut self, work: impl Future<Output = T> + Send + 'static) {
        *self.0.get_mut() = Some(Box::pin(work));
    }

    pub fn is_started(&mut self) -> bool {
        self.0.get_mut().is_some()
    }

    /// The work's result, once. Without work it waits for ever. Safe to cancel.
    pub async fn finish(&mut self) -> T {
        let Some(work) = self.0.get_mut() else { return std::future::pending().await };
        let result = work.await;
        *self.0.get_mut() = None;
        result
    }
}
