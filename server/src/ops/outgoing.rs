//! The server's own requests over HTTPS, to the authority and the provider that its settings name.

use std::{error::Error, io};

use bytes::Bytes;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::{
    client::legacy::{Client, connect::HttpConnector},
    rt::TokioExecutor,
};
use instant_acme::BodyWrapper;

pub(crate) type HttpsClient = Client<HttpsConnector<HttpConnector>, BodyWrapper<Bytes>>;

/// A client that trusts the system's authorities, and follows no redirect.
pub(crate) fn client() -> io::Result<HttpsClient> {
    let connector =
        HttpsConnectorBuilder::new().with_provider_and_native_roots(super::identity::provider())?;
    Ok(Client::builder(TokioExecutor::new())
        .build(connector.https_or_http().enable_http1().build()))
}

/// An error with its causes, which is where HTTP libraries say what went wrong.
pub(crate) fn with_causes(error: &(dyn Error + 'static)) -> String {
    let mut texts = Vec::from_iter(
        std::iter::successors(Some(error), |&it| it.source()).map(|it| it.to_string()),
    );
    texts.dedup_by(|cause, earlier| earlier.contains(&*cause));
    texts.join(": ")
}

/// The clock of the server at `url`, in milliseconds since 1970, by the date of its answer.
pub async fn remote_clock_ms(url: &str) -> Result<u64, String> {
    let ask = async {
        let request = axum::http::Request::get(url)
            .header("user-agent", "bastide")
            .body(Vec::new().into())?;
        let response =
            tokio::time::timeout(std::time::Duration::from_secs(5), client()?.request(request))
                .await??;
        let date = response.headers().get("date").ok_or("its answer has no date")?.to_str()?;
        Ok::<_, Box<dyn Error + Send + Sync>>(
            chrono::DateTime::parse_from_rfc2822(date)?.timestamp_millis() as u64,
        )
    };
    ask.await.map_err(|why| with_causes(&*why))
}
