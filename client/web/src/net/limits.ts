// The sizes of protocol/src/limits.rs that a browser needs. The server enforces them all.

export const PROTOCOL_VERSION = 1;
export const RESPONSE_BYTES = 4 * 1024 * 1024;
export const NAME_CHARS = 48;
export const TEXT_CHARS = 500;
export const MIN_PASSWORD_CHARS = 8;
export const MAX_PASSWORD_CHARS = 256;
