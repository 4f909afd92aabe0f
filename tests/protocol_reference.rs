//! The protocol's JSON Schema and its reference page are generated from the Rust types and the wire's
//! examples. `UPDATE_GENERATED=1 cargo test --test protocol_reference` writes them anew.

use std::{fmt::Write, fs, path::Path};

use bastide_protocol::{ClientMessage, ServerMessage};
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

const CLIENT: &str = include_str!("../protocol/tests/wire/client.txt");
const SERVER: &str = include_str!("../protocol/tests/wire/server.txt");

/// Each list of messages: its title, its type, its examples, and where in them its name stands.
const SECTIONS: [(&str, &str, &str, &str); 4] = [
    ("Messages from the client", "ClientMessage", CLIENT, ""),
    ("Requests", "Request", CLIENT, "/request/request"),
    ("Replies", "Reply", SERVER, "/reply/reply"),
    ("Messages from the server", "ServerMessage", SERVER, ""),
];

const PREFACE: &str = "\
# Protocol reference

This page lists every message with its fields and an example. [Protocol](protocol.md) says how they fit together,
and [`protocol.schema.json`](protocol.schema.json) has the same as a JSON Schema.

A message without fields is a plain string. Any other is an object with its name as the only key. A field marked `?`
may be left out. The examples are from a small test game, `well`, whose commands, events and views are all `\"dip\"`.

<!-- Generated from the Rust types by tests/protocol_reference.rs. Do not edit. -->
";

/// A doc comment as one line, with rustdoc's links as the names that JSON has.
fn prose(comment: &str) -> String {
    let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut text, mut rest) = (String::new(), comment.as_str());
    while let Some((before, (label, after))) =
        rest.split_once('[').and_then(|(before, link)| Some((before, link.split_once(']')?)))
    {
        let target = after.strip_prefix('(').and_then(|it| it.split_once(')'));
        let path = target.map_or(label, |it| it.0).trim_matches('`');
        let is_variant =
            ["Reply::", "Request::", "Message::", "Self::"].iter().any(|it| path.contains(it));
        let name = label.trim_matches('`').rsplit("::").next().unwrap();
        let snake = name.char_indices().flat_map(|(at, letter)| {
            (at > 0 && letter.is_uppercase())
                .then_some('_')
                .into_iter()
                .chain(letter.to_lowercase())
        });
        let name = if is_variant { snake.collect() } else { name.to_string() };
        let quote = if label.starts_with('`') { "`" } else { "" };
        write!(text, "{before}{quote}{name}{quote}").unwrap();
        rest = target.map_or(after, |it| it.1);
    }
    (text + rest).replace("`None`", "`null`")
}

fn schema() -> Value {
    let plain = |schema: &mut schemars::Schema| {
        if let Some(Value::String(text)) = schema.get_mut("description") {
            *text = prose(text);
        }
    };
    let plain = schemars::transform::RecursiveTransform(plain);
    let mut generator = SchemaSettings::draft2020_12().with_transform(plain).into_generator();
    let ends =
        [generator.subschema_for::<ClientMessage>(), generator.subschema_for::<ServerMessage>()];
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A message of Bastide's protocol",
        "anyOf": ends,
        "$defs": generator.take_definitions(true),
    })
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// What a value is, in words.
fn kind(schema: &Value) -> String {
    if let Some(name) = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next()) {
        return format!("[{name}](#type-{})", name.to_lowercase());
    } else if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().map(kind).collect::<Vec<_>>().join(" or ");
    }
    let word = |name: &Value| match name.as_str() {
        Some("array") => format!("list of {}", kind(&schema["items"])),
        name => name.unwrap_or("any").to_string(),
    };
    let several = schema["type"].as_array().map(|names| Vec::from_iter(names.iter().map(word)));
    several.map_or_else(|| word(&schema["type"]), |words| words.join(" or "))
}

/// Each field of an object: its name, its kind and its meaning.
fn fields(schema: &Value) -> Option<Vec<[String; 3]>> {
    let is_required =
        |name| schema["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
    let field = |(name, field): (&String, &Value)| {
        let mark = if is_required(name.clone()) { "" } else { "?" };
        [format!("`{name}{mark}`"), kind(field), description(field).into()]
    };
    Some(schema["properties"].as_object()?.iter().map(field).collect())
}

fn table(header: [&str; 3], rows: impl IntoIterator<Item = [String; 3]>) -> String {
    let rows = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | ")));
    format!("\n| {} |\n| --- | --- | --- |\n{}", header.join(" | "), String::from_iter(rows))
}

/// Each variant of an enum: its name, its meaning, and what it holds.
fn variants(schema: &Value) -> Option<Vec<(&str, &str, Option<&Value>)>> {
    let all = schema["oneOf"].as_array()?.iter().map(|it| match it["const"].as_str() {
        Some(name) => (name, description(it), None),
        None => {
            let (name, held) = it["properties"].as_object().unwrap().iter().next().unwrap();
            (name.as_str(), description(it), Some(held))
        }
    });
    Some(all.collect())
}

fn messages(
    types: &Map<String, Value>,
    (title, name, examples, place): (&str, &str, &str, &str),
) -> String {
    let mut text = format!("\n<a id=\"type-{}\"></a>\n\n## {title}\n", name.to_lowercase());
    for (variant, meaning, held) in variants(&types[name]).unwrap() {
        write!(text, "\n### `{variant}`\n\n{meaning}\n").unwrap();
        text += &match held.map(|it| (fields(it), it)) {
            Some((Some(fields), _)) => table(["Field", "Type", "Holds"], fields),
            Some((None, held)) => format!("\nIts value: {}.\n", kind(held)),
            None => String::new(),
        };
        let shows = |line: &&str| {
            let message: Value = serde_json::from_str(line).unwrap();
            message.pointer(place).is_some_and(|it| it == variant || it.get(variant).is_some())
        };
        let example = examples.lines().step_by(2).find(shows).expect(variant);
        write!(text, "\n```json\n{example}\n```\n").unwrap();
    }
    text
}

fn reference(schema: &Value) -> String {
    let types = schema["$defs"].as_object().unwrap();
    let mut text =
        PREFACE.to_string() + &SECTIONS.map(|it| messages(types, it)).concat() + "\n## Types\n";
    let mut names =
        Vec::from_iter(types.keys().filter(|name| SECTIONS.iter().all(|it| it.1 != *name)));
    names.sort();
    for (name, schema) in names.into_iter().map(|name| (name, &types[name])) {
        write!(text, "\n### Type {name}\n\n{}\n", description(schema)).unwrap();
        let inline = |held: &Value| {
            let listed = |fields: Vec<[String; 3]>| {
                Vec::from_iter(fields.iter().map(|[name, kind, _]| format!("{name}: {kind}")))
                    .join(", ")
            };
            fields(held).map_or_else(|| kind(held), listed)
        };
        let row = |(name, meaning, held): (&str, &str, Option<&Value>)| {
            [format!("`{name}`"), held.map(inline).unwrap_or_default(), meaning.into()]
        };
        text += &match (fields(schema), variants(schema)) {
            (Some(fields), _) => table(["Field", "Type", "Holds"], fields),
            (_, Some(all)) => table(["Value", "Holds", "Means"], all.into_iter().map(row)),
            _ => format!("\nIn JSON: {}.\n", kind(schema)),
        };
    }
    text
}

#[test]
fn the_schema_and_the_reference_are_current() {
    let schema = schema();
    let files = [
        ("protocol.schema.json", format!("{schema:#}\n")),
        ("protocol-reference.md", reference(&schema)),
    ];
    for (name, expected) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            fs::write(&path, &expected).unwrap();
        }
        assert!(
            fs::read_to_string(&path).unwrap() == expected,
            "{name} is out of date; see the top of {}",
            file!()
        );
    }
}
