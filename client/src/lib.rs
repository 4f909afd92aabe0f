//! The Rust SDK for Bastide.
