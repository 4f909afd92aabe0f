//! Messages on a byte stream: four bytes of big-endian length, then that many bytes.

use bytes::{Buf, Bytes, BytesMut};

const HEADER_BYTES: usize = 4;

/// A stream that cannot be read any further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The header names a length past the limit. The body is never read.
    #[error("a message of {bytes} bytes is past the limit of {limit}")]
    TooLarge {
        /// The length in the header.
        bytes: usize,
        /// The most that is accepted.
        limit: usize,
    },
    /// The stream ended inside a frame.
    #[error("the stream ended in the middle of a message")]
    Truncated,
}

/// Appends `message` to `out` as one frame.
pub fn write_frame(message: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(&u32::try_from(message.len()).unwrap_or(u32::MAX).to_be_bytes());
    out.extend_from_slice(message);
}

/// Cuts a stream into messages, however its bytes arrive.
#[derive(Debug)]
pub struct Frames {
    buffer: BytesMut,
    limit: usize,
}

impl Frames {
    /// A reader that refuses messages longer than `limit`.
    pub fn new(limit: usize) -> Self {
        Self { buffer: BytesMut::new(), limit }
    }

    /// Takes the next bytes of the stream.
    pub fn handle_bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// Takes the end of the stream, once [`poll`](Self::poll) has nothing more.
    pub fn handle_end(&self) -> Result<(), FrameError> {
        if self.buffer.is_empty() { Ok(()) } else { Err(FrameError::Truncated) }
    }

    /// The next whole message, if there is one.
    pub fn poll(&mut self) -> Result<Option<Bytes>, FrameError> {
        let Some(header) = self.buffer.first_chunk() else { return Ok(None) };
        let bytes = u32::from_be_bytes(*header) as usize;
        if bytes > self.limit {
            return Err(FrameError::TooLarge { bytes, limit: self.limit });
        }
        if self.buffer.len() < HEADER_BYTES + bytes {
            return Ok(None);
        }
        self.buffer.advance(HEADER_BYTES);
        Ok(Some(self.buffer.split_to(bytes).freeze()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_any_chunking() {
        let messages: [&[u8]; 3] = [b"one", b"", b"three"];
        let mut stream = Vec::new();
        messages.iter().for_each(|message| write_frame(message, &mut stream));
        for size in 1..=stream.len() {
            let (mut frames, mut read) = (Frames::new(5), Vec::new());
            for chunk in stream.chunks(size) {
                frames.handle_bytes(chunk);
                read.extend(std::iter::from_fn(|| frames.poll().unwrap()));
            }
            assert_eq!(read, messages);
            assert_eq!(frames.handle_end(), Ok(()));
        }
    }

    #[test]
    fn an_oversized_frame_is_refused_from_its_header_alone() {
        let mut frames = Frames::new(5);
        frames.handle_bytes(&[0, 0, 0, 6]);
        assert_eq!(frames.poll(), Err(FrameError::TooLarge { bytes: 6, limit: 5 }));
    }

    #[test]
    fn an_end_inside_a_frame_is_truncation() {
        let mut frames = Frames::new(5);
        frames.handle_bytes(&[0, 0, 0, 2, 1]);
        assert_eq!(frames.poll(), Ok(None));
        assert_eq!(frames.handle_end(), Err(FrameError::Truncated));
    }
}
