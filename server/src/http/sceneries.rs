//! The API's paths that import, list, save and delete people's own tracks and maps.

use axum::{
    Json,
    body::{Body, BodyDataStream},
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, NoContent, Response},
};
use bastide_protocol::{
    Digest, Rejection,
    api::{ImportRefusal, ImportReport, SaveScenery, SavedScenery, SceneryList},
};
use futures_util::StreamExt;
use serde_json::json;
use tokio::time::timeout;

use super::{
    Refusal,
    extract::{Answer, Asked, Done, Nothing, Own, READING, Sent, Shared, Viewer},
    openapi::{Operation, Part},
    routes::{Access, Routes},
};
use crate::ops::addresses::Caller;

pub(super) fn add_routes(routes: &mut Routes) {
    routes.section("Tracks and maps", Access::Visitors);
    routes.add(
        "GET /sceneries/{game}",
        "The caller's tracks or maps, and those that admins share",
        list,
    );
    routes.section("Tracks and maps", Access::Accounts);
    routes.unqueued("POST /imports/{game}", "Makes a track or a map from files", import);
    routes.add("PUT /sceneries/{game}/{hash}", "Saves a track or a map under a name", save);
    routes.add("DELETE /sceneries/{game}/{hash}", "Takes one off the caller's list", delete);
}

async fn list(
    State(http): Shared,
    viewer: Viewer,
    Asked(game, _): Asked<String, Nothing>,
) -> Answer<SceneryList> {
    Ok(Json(http.imports.list(&game, viewer.id()).await?))
}

/// The form of an import.
struct Form(HeaderMap, Body);

impl<S: Send + Sync> axum::extract::FromRequest<S> for Form {
    type Rejection = Refusal;

    async fn from_request(request: axum::extract::Request, _: &S) -> Result<Self, Refusal> {
        let (head, body) = request.into_parts();
        Ok(Self(head.headers, body))
    }
}

impl Part for Form {
    fn describe(operation: &mut Operation<'_>) {
        let schema = json!({
            "type": "object",
            "description": "The files, and the settings that `GET /api/sceneries/{game}` lists.",
            "properties": {
                "file": {"type": "array", "items": {"type": "string", "format": "binary"}},
                "name": {"type": "string"},
            },
            "required": ["file"],
            "additionalProperties": {"type": "string"},
        });
        operation.fields["requestBody"] =
            json!({"required": true, "content": {"multipart/form-data": {"schema": schema}}});
        let refusal = operation.schemas.subschema_for::<ImportRefusal>();
        let either = json!({"anyOf": [refusal, operation.schemas.subschema_for::<Rejection>()]});
        let content = json!({"application/json": {"schema": either}});
        let description = "A refusal. One of the files also lists the settings that would help.";
        operation.fields["responses"]["400"] =
            json!({"description": description, "content": content});
    }
}

async fn import(
    State(http): Shared,
    Own(own): Own,
    from: Caller,
    Asked(game, _): Asked<String, Nothing>,
    Form(headers, body): Form,
) -> Result<Json<ImportReport>, Response> {
    let payer = http.ops.shares.payer(from.address, Some(own.player.id));
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok());
    let mut body = body.into_data_stream();
    match http.imports.import(&game, payer, content_type.unwrap_or_default(), &mut body).await {
        Ok(Ok(report)) => Ok(Json(report)),
        Ok(Err(refusal)) => Err((StatusCode::BAD_REQUEST, Json(refusal)).into_response()),
        Err(rejection) => {
            let _ = timeout(READING, discard(body, http.imports.most_bytes())).await;
            Err(Refusal::from(rejection).into_response())
        }
    }
}

/// A browser shows no answer that comes before it has sent its whole request.
async fn discard(mut body: BodyDataStream, mut most_bytes: usize) {
    while let Some(Ok(piece)) = body.next().await
        && piece.len() <= most_bytes
    {
        most_bytes -= piece.len();
    }
}

async fn save(
    State(http): Shared,
    Own(own): Own,
    from: Caller,
    Asked((game, hash), _): Asked<(String, Digest), Nothing>,
    Sent(saving): Sent<SaveScenery>,
) -> Answer<SavedScenery> {
    let payer = http.ops.shares.payer(from.address, Some(own.player.id));
    Ok(Json(http.imports.save((&own, payer), &game, hash, saving).await?))
}

async fn delete(
    State(http): Shared,
    Own(own): Own,
    from: Caller,
    Asked((game, hash), _): Asked<(String, Digest), Nothing>,
) -> Done {
    http.imports
        .delete((&own, http.ops.shares.payer(from.address, Some(own.player.id))), &game, hash)
        .await?;
    Ok(NoContent)
}
