//! The part of a datagram that holds contracts and removals.

use super::{
    bits::{Reader, Writer},
    contract::{Contract, Kind},
};
use crate::{EntityId, SectionError, replication::SECTION_BYTES};

const VERSION: u32 = 0;
const ID_ORDER: u32 = 3;
const KIND_BITS: u32 = 4;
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
