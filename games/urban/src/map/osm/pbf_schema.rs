//! The Protocol Buffers messages of the PBF encoding, with the fields that a map needs.
//!
//! Lists of messages stay as bytes until their turn, so that a block takes little memory. A list of
//! `steps` holds the difference of each number from the one before.

use prost::Message;

#[derive(Message)]
pub(super) struct BlobHeader {
    #[prost(string, tag = "1")]
    pub kind: String,
    #[prost(uint32, tag = "3")]
    pub size: u32,
}

/// It has one of the kinds of data.
#[derive(Message)]
pub(super) struct Blob {
    #[prost(bytes, optional, tag = "1")]
    pub raw: Option<Vec<u8>>,
    #[prost(uint32, tag = "2")]
    pub raw_size: u32,
    #[prost(bytes, optional, tag = "3")]
    pub zlib: Option<Vec<u8>>,
    #[prost(bytes, optional, tag = "4")]
    pub lzma: Option<Vec<u8>>,
    #[prost(bytes, optional, tag = "6")]
    pub lz4: Option<Vec<u8>>,
    #[prost(bytes, optional, tag = "7")]
    pub zstd: Option<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct HeaderBlock {
    #[prost(message, optional, tag = "1")]
    pub bbox: Option<HeaderBox>,
    #[prost(string, repeated, tag = "4")]
    pub required_features: Vec<String>,
}

/// In nanodegrees.
#[derive(Message)]
pub(super) struct HeaderBox {
    #[prost(sint64, tag = "1")]
    pub left: i64,
    #[prost(sint64, tag = "2")]
    pub right: i64,
    #[prost(sint64, tag = "3")]
    pub top: i64,
    #[prost(sint64, tag = "4")]
    pub bottom: i64,
}

#[derive(Message)]
pub(super) struct PrimitiveBlock {
    #[prost(message, optional, tag = "1")]
    pub strings: Option<StringTable>,
    #[prost(bytes, repeated, tag = "2")]
    pub groups: Vec<Vec<u8>>,
    #[prost(int32, optional, tag = "17")]
    pub granularity: Option<i32>,
    #[prost(int64, tag = "19")]
    pub lat_offset: i64,
    #[prost(int64, tag = "20")]
    pub lon_offset: i64,
}

#[derive(Message)]
pub(super) struct StringTable {
    #[prost(bytes, repeated, tag = "1")]
    pub strings: Vec<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct PrimitiveGroup {
    #[prost(bytes, repeated, tag = "1")]
    pub nodes: Vec<Vec<u8>>,
    #[prost(message, optional, tag = "2")]
    pub dense: Option<DenseNodes>,
    #[prost(bytes, repeated, tag = "3")]
    pub ways: Vec<Vec<u8>>,
    #[prost(bytes, repeated, tag = "4")]
    pub relations: Vec<Vec<u8>>,
}

#[derive(Message)]
pub(super) struct Info {
    #[prost(int32, tag = "1")]
    pub version: i32,
    #[prost(bool, optional, tag = "6")]
    pub visible: Option<bool>,
}

#[derive(Message)]
pub(super) struct DenseInfo {
    #[prost(int32, repeated, tag = "1")]
    pub versions: Vec<i32>,
    #[prost(bool, repeated, tag = "6")]
    pub visible: Vec<bool>,
}

/// Each node's keys and values come by turns, and end with 0.
#[derive(Message)]
pub(super) struct DenseNodes {
    #[prost(sint64, repeated, tag = "1")]
    pub id_steps: Vec<i64>,
    #[prost(message, optional, tag = "5")]
    pub info: Option<DenseInfo>,
    #[prost(sint64, repeated, tag = "8")]
    pub lat_steps: Vec<i64>,
    #[prost(sint64, repeated, tag = "9")]
    pub lon_steps: Vec<i64>,
    #[prost(uint32, repeated, tag = "10")]
    pub keys_and_values: Vec<u32>,
}

#[derive(Message)]
pub(super) struct Node {
    #[prost(sint64, tag = "1")]
    pub id: i64,
    #[prost(uint32, repeated, tag = "2")]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub values: Vec<u32>,
    #[prost(message, optional, tag = "4")]
    pub info: Option<Info>,
    #[prost(sint64, tag = "8")]
    pub lat: i64,
    #[prost(sint64, tag = "9")]
    pub lon: i64,
}

#[derive(Message)]
pub(super) struct Way {
    #[prost(int64, tag = "1")]
    pub id: i64,
    #[prost(uint32, repeated, tag = "2")]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub values: Vec<u32>,
    #[prost(message, optional, tag = "4")]
    pub info: Option<Info>,
    #[prost(sint64, repeated, tag = "8")]
    pub node_steps: Vec<i64>,
    #[prost(sint64, repeated, tag = "9")]
    pub lat_steps: Vec<i64>,
    #[prost(sint64, repeated, tag = "10")]
    pub lon_steps: Vec<i64>,
}

/// A member's kind is 0 for a node, 1 for a way and 2 for a relation.
#[derive(Message)]
pub(super) struct Relation {
    #[prost(int64, tag = "1")]
    pub id: i64,
    #[prost(uint32, repeated, tag = "2")]
    pub keys: Vec<u32>,
    #[prost(uint32, repeated, tag = "3")]
    pub values: Vec<u32>,
    #[prost(message, optional, tag = "4")]
    pub info: Option<Info>,
    #[prost(uint32, repeated, tag = "8")]
    pub roles: Vec<u32>,
    #[prost(sint64, repeated, tag = "9")]
    pub member_steps: Vec<i64>,
    #[prost(int32, repeated, tag = "10")]
    pub kinds: Vec<i32>,
}
