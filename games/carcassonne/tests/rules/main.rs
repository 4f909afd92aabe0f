//! The rules, through the crate's public interface.

mod expansions;
mod hands;
mod hosted;
mod oracle;
mod properties;
mod records;
mod scenes;
mod table;
