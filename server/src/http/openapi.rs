//! The API's description in OpenAPI 3.1, from the types that each handler takes and gives.

use axum::{Json, http::HeaderMap, response::NoContent};
use bastide_protocol::Rejection;
use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

use super::{
    extract::{Admin, Asked, Binary, Document, Own, Sent, Shared, Viewer},
    routes::Access,
};
use crate::ops::addresses::Caller;

pub(super) struct Description {
    paths: Value,
    schemas: SchemaGenerator,
}

/// The description of one method at one path, while it is made.
pub(super) struct Operation<'a> {
    path: &'static str,
    pub fields: Value,
    pub schemas: &'a mut SchemaGenerator,
}

/// Something that a handler takes or gives.
pub(super) trait Part {
    fn describe(_: &mut Operation<'_>) {}
}

/// A handler that takes `Arguments`.
pub(super) trait Signature<Arguments> {
    fn describe(operation: &mut Operation<'_>);
}

macro_rules! signatures {
    ($(($($argument:ident),+))+) => {$(
        impl<F, R, $($argument: Part),+> Signature<($($argument,)+)> for F
        where
            F: FnOnce($($argument),+) -> R,
            R: Future<Output: Part>,
        {
            fn describe(operation: &mut Operation<'_>) {
                $($argument::describe(operation);)+
                R::Output::describe(operation);
            }
        }
    )+};
}
signatures!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E));

impl Operation<'_> {
    pub fn json<T: JsonSchema>(&mut self) -> Value {
        json!({"application/json": {"schema": self.schemas.subschema_for::<T>()}})
    }

    pub fn answer(&mut self, content: Value) {
        self.fields["responses"]["200"] = json!({"description": "The answer.", "content": content});
    }
}

impl Part for Shared {}
impl Part for Caller {}
impl Part for HeaderMap {}
impl Part for Viewer {}
impl Part for Own {}
impl Part for Admin {}

/// A query has no null: a parameter is given or left out.
fn without_null(mut schema: Value) -> Value {
    if let Some(first) = schema.pointer("/anyOf/0") {
        return first.clone();
    } else if let Some(first) = schema.pointer("/type/0") {
        schema["type"] = first.clone();
    }
    schema
}

impl<P: JsonSchema, Q: JsonSchema> Part for Asked<P, Q> {
    fn describe(operation: &mut Operation<'_>) {
        let [path, query] =
            [P::json_schema, Q::json_schema].map(|it| Value::from(it(operation.schemas)));
        let names =
            operation.path.split('/').filter_map(|it| it.strip_prefix('{')?.strip_suffix('}'));
        let in_path = names.enumerate().map(|(index, name)| {
            let schema = path.pointer(&format!("/prefixItems/{index}")).unwrap_or(&path);
            json!({"name": name, "in": "path", "required": true, "schema": schema})
        });
        let in_query = query["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
            let description = schema["description"].as_str().unwrap_or_default();
            json!({"name": name, "in": "query", "description": description, "schema": without_null(schema.clone())})
        });
        operation.fields["parameters"] = in_path.chain(in_query).collect();
    }
}

impl<T: JsonSchema> Part for Sent<T> {
    fn describe(operation: &mut Operation<'_>) {
        operation.fields["requestBody"] =
            json!({"required": true, "content": operation.json::<T>()});
    }
}

impl<T: Part, E> Part for Result<T, E> {
    fn describe(operation: &mut Operation<'_>) {
        T::describe(operation);
    }
}

impl<T: JsonSchema> Part for Json<T> {
    fn describe(operation: &mut Operation<'_>) {
        let content = operation.json::<T>();
        operation.answer(content);
    }
}

impl Part for Document {
    fn describe(operation: &mut Operation<'_>) {
        operation.answer(json!({"application/json": {"schema": {"type": "object"}}}));
    }
}

impl Part for Binary {
    fn describe(operation: &mut Operation<'_>) {
        operation.answer(json!({"application/octet-stream": {}}));
    }
}

impl Part for NoContent {
    fn describe(operation: &mut Operation<'_>) {
        operation.fields["responses"]["204"] = json!({"description": "It is done."});
    }
}

impl Description {
    pub fn new() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|it| it.definitions_path = "/components/schemas".into());
        Self { paths: json!({}), schemas: settings.into_generator() }
    }

    pub fn add(
        &mut self,
        (method, path): (&str, &'static str),
        summary: &str,
        (heading, access): (&str, Access),
        describe: fn(&mut Operation<'_>),
    ) {
        let (optional, required) = (json!([{}, {"token": []}]), json!([{"token": []}]));
        let (security, description) = match access {
            Access::Everyone => (optional, "Open to everyone."),
            Access::Visitors => {
                (optional, "Open to everyone, unless the server is for members only.")
            }
            Access::Accounts => (required, "It needs an account's token."),
            Access::Admins => (required, "It needs an admin's token."),
        };
        let method = method.to_lowercase();
        let words = path.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let id = Vec::from_iter([method.as_str()].into_iter().chain(words)).join("_");
        let fields = json!({
            "operationId": id, "summary": summary, "description": description, "tags": [heading], "security": security,
        });
        let mut operation = Operation { path, fields, schemas: &mut self.schemas };
        describe(&mut operation);
        let refusal =
            json!({"description": "A refusal.", "content": operation.json::<Rejection>()});
        operation.fields["responses"]["default"] = refusal;
        self.paths[format!("/api{path}")][method] = operation.fields;
    }

    pub fn finish(mut self) -> Value {
        json!({
            "openapi": "3.1.0",
            "info": {"title": "Bastide", "version": env!("CARGO_PKG_VERSION")},
            "paths": self.paths,
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        })
    }
}
