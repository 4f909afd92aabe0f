//! The part of a datagram that holds contracts and removals.

use super::bits::{Reader, Writer};
use super::contract::{Contract, Kind};
use crate::motion::EntityId;

const VERSION: u32 = 0;
const ID_ORDER: u32 = 3;
const KIND_BITS: u32 = 4;
/// The longest section.
pub(super) const SECTION_BYTES: usize = 65_535;
/// The most entities in a reckoner or a scene.
pub(super) const ENTITIES: usize = 65_536;

/// Why a section was refused. A refused section changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SectionError {
    /// It ends in the middle of a contract.
    #[error("the movement ends in the middle of a contract")]
    Truncated,
    /// A number is larger than any sender writes.
    #[error("the movement holds a number that is out of range")]
    OutOfRange,
    /// Its version, or a kind of contract, is unknown.
    #[error("the movement was written by a newer release")]
    Newer,
    /// Something rides the track, and the scene has none.
    #[error("the movement refers to a course, and there is none")]
    NoCourse,
    /// It is too long, or would put too many entities in the scene.
    #[error("movement is limited to {SECTION_BYTES} bytes at once and {ENTITIES} entities")]
    TooLarge,
}

/// A contract with its age in ticks, or `None` for an entity that has gone.
pub(super) type News<C> = Option<(u32, C)>;

pub(super) fn write_head(writer: &mut Writer) {
    writer.unsigned(VERSION, 0);
}

pub(super) fn write_record(writer: &mut Writer, id: EntityId, news: News<&Contract>) {
    writer.unsigned(id.0, ID_ORDER);
    writer.bits(news.map_or(0, |(_, contract)| contract.kind as u64), KIND_BITS);
    if let Some((age, contract)) = news {
        writer.unsigned(age, 0);
        contract.write(writer);
    }
}

/// What follows a section's head.
pub(super) fn open(bytes: &[u8]) -> Result<Reader<'_>, SectionError> {
    if bytes.len() > SECTION_BYTES {
        return Err(SectionError::TooLarge);
    }
    let mut reader = Reader::new(bytes);
    if !bytes.is_empty() && reader.unsigned(0)? != VERSION {
        return Err(SectionError::Newer);
    }
    Ok(reader)
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<(EntityId, News<Contract>)>, SectionError> {
    let (mut reader, mut records) = (open(bytes)?, Vec::new());
    while !reader.is_done() {
        let id = EntityId(reader.unsigned(ID_ORDER)?);
        let news = match reader.bits(KIND_BITS)? {
            0 => None,
            number => {
                let kind = Kind::from_number(number)?;
                Some((reader.unsigned(0)?, Contract::read(kind, &mut reader)?))
            }
        };
        records.push((id, news));
    }
    Ok(records)
}
