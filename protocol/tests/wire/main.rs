//! The wire format, held still.
//!
//! `client.txt` and `server.txt` give each message on two lines: as JSON, then as the hexadecimal
//! of its binary encoding. Every payload in them is the string "dip". Released lines never change.
//! For a new variant, add its JSON and any second line; the failure shows the right one.

use std::fmt::Debug;

use bastide_protocol::{
    Body, ClientMessage, Content, Detail, Encoding, Follow, MatchSpec, Pairing, Payload,
    PlayerKind, Reason, Reply, Request, Retirement, ServerMessage, Status, Unrated, VERSIONS,
    negotiate,
};
use serde::{
    Deserializer, Serialize,
    de::{self, DeserializeOwned, Visitor, value::Error},
};

const CLIENT: &str = include_str!("client.txt");
const SERVER: &str = include_str!("server.txt");

fn vectors(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.lines().step_by(2).zip(file.lines().skip(1).step_by(2))
}

fn client_payloads(message: &mut ClientMessage) -> Vec<&mut Payload> {
    match message {
        ClientMessage::Request { request: Request::Propose { proposal, .. }, .. } => {
            proposal.command.iter_mut().collect()
        }
        _ => Vec::new(),
    }
}

fn server_payloads(message: &mut ServerMessage) -> Vec<&mut Payload> {
    let ServerMessage::Update(update) = message else { return Vec::new() };
    let events = update.entries.iter_mut().filter_map(|entry| match &mut entry.body {
        Body::Moved { event, .. } | Body::Happened(event) => Some(event),
        _ => None,
    });
    events.chain(&mut update.view).chain(update.legal.iter_mut().flatten()).collect()
}

fn check<M>(file: &str, payloads: fn(&mut M) -> Vec<&mut Payload>)
where
    M: Serialize + DeserializeOwned + PartialEq + Debug,
{
    assert_eq!(file.lines().count() % 2, 0, "a message lacks its second line");
    for (json, binary) in vectors(file) {
        let mut message: M = Encoding::Json.decode(json.as_bytes()).expect(json);
        assert_eq!(String::from_utf8(Encoding::Json.encode(&message).unwrap()).unwrap(), json);
        for payload in payloads(&mut message) {
            *payload =
                Payload::new(Encoding::Binary, &payload.decode::<String>().unwrap()).unwrap();
        }
        let bytes = Encoding::Binary.encode(&message).unwrap();
        assert_eq!(hex::encode(&bytes), binary, "{json}");
        assert_eq!(Encoding::Binary.decode(&bytes), Ok(message));
        for end in 0..bytes.len() {
            assert!(Encoding::Binary.decode::<M>(&bytes[..end]).is_err(), "{json} cut at {end}");
        }
    }
}

#[test]
fn client_messages_are_encoded_as_they_always_were() {
    check(CLIENT, client_payloads);
}

#[test]
fn server_messages_are_encoded_as_they_always_were() {
    check(SERVER, server_payloads);
}

/// A deserializer that only notes the variants which an enum asks it for.
struct Variants<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for Variants<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom("there is no value"))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = variants;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// Checks that `file` has each variant of `T` under `key`, or at the top if there is none.
fn covers<T: DeserializeOwned>(file: &str, key: Option<&str>) {
    let mut variants: &[&str] = &[];
    assert!(T::deserialize(Variants(&mut variants)).is_err() && !variants.is_empty());
    let file = format!("\n{file}");
    let lead = key.map_or("\n".into(), |key| format!("\"{key}\":"));
    for variant in variants {
        let spellings = [format!("{lead}\"{variant}\""), format!("{lead}{{\"{variant}\":")];
        assert!(spellings.iter().any(|it| file.contains(it)), "no vector has {key:?} {variant}");
    }
}

#[test]
fn every_variant_has_a_vector() {
    covers::<ClientMessage>(CLIENT, None);
    covers::<Request>(CLIENT, Some("request"));
    covers::<Detail>(CLIENT, Some("detail"));
    covers::<ServerMessage>(SERVER, None);
    covers::<Reply>(SERVER, Some("reply"));
    covers::<Reason>(SERVER, Some("reason"));
    covers::<Body<Payload>>(SERVER, Some("body"));
    covers::<Retirement>(&SERVER.replace("\"retired\":\"", "\"why\":\""), Some("why"));
    covers::<Pairing>(SERVER, Some("pairing"));
    covers::<Content>(SERVER, Some("content"));
    covers::<PlayerKind>(SERVER, Some("kind"));
    covers::<Status>(SERVER, Some("status"));
    covers::<Unrated>(&format!("{SERVER}{JSON_ONLY}"), Some("unrated"));
}

/// What a match's description has gained in JSON. Its binary form cannot gain anything.
const JSON_ONLY: &str = r#""unrated":"not_played""#;

#[test]
fn sides_and_unplayed_matches_leave_the_binary_form_as_it_was() {
    let is_fit =
        |(json, _): &(&str, &str)| json.starts_with(r#"{"match""#) && json.contains(r#""rating""#);
    let message = Encoding::Json.decode(vectors(SERVER).find(is_fit).unwrap().0.as_bytes());
    let Ok(ServerMessage::Match(mut plain)) = message else { panic!("{message:?}") };
    plain.unrated = None;
    let mut grown = plain.clone();
    (grown.unrated, grown.seats[0].side) = (Some(Unrated::NotPlayed), Some(1));

    assert_eq!(Encoding::Binary.encode(&grown), Encoding::Binary.encode(&plain));
    let json = Encoding::Json.encode(&grown).unwrap();
    assert!(str::from_utf8(&json).unwrap().contains(JSON_ONLY));
    assert_eq!(Encoding::Json.decode(&json), Ok(grown));
}

#[test]
fn json_may_leave_out_what_has_a_default() {
    let spec = Encoding::Json.decode(br#"{"game": "well", "seats": 2}"#);
    assert_eq!(spec, Ok(MatchSpec::new("well", 2)));
    let follow: Follow = Encoding::Json.decode(br#"{"match_id": "3k9d0v7qzm"}"#).unwrap();
    assert_eq!((follow.seat, follow.after, follow.views), (None, None, false));
}

#[test]
fn the_newest_version_that_both_ends_speak_is_chosen() {
    let (oldest, newest) = VERSIONS.into_inner();
    assert_eq!(negotiate(0, u32::MAX), Ok(newest));
    assert_eq!(negotiate(oldest, oldest), Ok(oldest));
}

#[test]
fn without_a_shared_version_the_refusal_names_both_ranges() {
    let (oldest, newest) = VERSIONS.into_inner();
    for (min, max) in [(0, oldest - 1), (newest + 1, newest + 2), (newest + 1, oldest)] {
        let refusal = negotiate(min, max).unwrap_err();
        assert_eq!(refusal.reason, Reason::Version);
        let ranges = format!("{min} to {max}, and the server {oldest} to {newest}");
        assert!(refusal.message.ends_with(&ranges), "{refusal}");
    }
}
