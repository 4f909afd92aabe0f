//! Makes sure that each request is answered exactly once.

use std::{net::IpAddr, sync::Arc};

use bastide_protocol::{Reason, Rejection, Reply, ServerMessage};
use tokio::sync::oneshot;

use super::client::Client;

/// The duty to answer a request once. If it is dropped, as in a panic, the asker is still told.
pub(crate) struct Responder(Option<Asker>);

enum Asker {
    Client(Arc<Client>, u32),
    Server(Box<dyn FnOnce(Result<Reply, Rejection>) + Send + Sync>),
}

impl Responder {
    pub fn to(client: &Arc<Client>, id: u32) -> Self {
        Self(Some(Asker::Client(client.clone(), id)))
    }

    pub fn unwanted() -> Self {
        Self(None)
    }

    pub fn by(deliver: impl FnOnce(Result<Reply, Rejection>) + Send + Sync + 'static) -> Self {
        Self(Some(Asker::Server(Box::new(deliver))))
    }

    /// For a request that the server makes of itself.
    pub fn awaited() -> (Self, impl Future<Output = Result<Reply, Rejection>>) {
        let (sender, receiver) = oneshot::channel();
        (Self::by(|it| drop(sender.send(it))), async { receiver.await.unwrap_or(Err(failed())) })
    }

    /// Where the request came from, if that is a client of this node.
    pub fn address(&self) -> Option<IpAddr> {
        let Some(Asker::Client(client, _)) = &self.0 else { return None };
        Some(client.from.address)
    }

    pub fn give(mut self, outcome: Result<Reply, Rejection>) {
        self.deliver(outcome);
    }

    fn deliver(&mut self, outcome: Result<Reply, Rejection>) {
        match self.0.take() {
            Some(Asker::Client(client, id)) => client.send(&match outcome {
                Ok(reply) => ServerMessage::Reply { id, reply },
                Err(rejection) => ServerMessage::Rejected { id, rejection },
            }),
            Some(Asker::Server(deliver)) => deliver(outcome),
            None => {}
        }
    }
}

impl Drop for Responder {
    fn drop(&mut self) {
        if self.0.is_some() {
            self.deliver(Err(failed()));
        }
    }
}

fn failed() -> Rejection {
    Reason::Internal.because("the server failed at this request")
}
