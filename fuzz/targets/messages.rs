//! Frames, and the messages in them, in both encodings.

#![no_main]

use bastide_protocol::{ClientMessage, Encoding, Frames, Request, ServerMessage, limits};

fn read(bytes: &[u8]) {
    for encoding in [Encoding::Binary, Encoding::Json] {
        let _ = encoding.decode::<ServerMessage>(bytes);
        let Ok(message) = encoding.decode::<ClientMessage>(bytes) else { continue };
        encoding.encode(&message).expect("what was read can be written");
        match message {
            ClientMessage::Request { request: Request::Propose { proposal, .. }, .. } => {
                proposal.command.map(|it| it.decode::<bastide_carcassonne::Move>());
            }
            ClientMessage::Request { request: Request::Create(spec), .. } => {
                let _ = spec.options.read::<bastide_urban::Options>().map(|it| it.resolved());
                let _ = spec.options.read::<bastide_motocross::Options>();
            }
            _ => {}
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read(bytes);
    let mut frames = Frames::new(limits::REQUEST_BYTES);
    for piece in bytes.chunks(7) {
        frames.handle_bytes(piece);
        while let Ok(Some(message)) = frames.poll() {
            read(&message);
        }
    }
});
