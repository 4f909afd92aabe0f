//! The Bastide server.
