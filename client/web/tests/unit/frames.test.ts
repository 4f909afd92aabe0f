import { expect, test } from "vitest";
import { RESPONSE_BYTES } from "../../src/generated/protocol";
import { FrameReader, frame } from "../../src/net/frames";

test("a frame starts with its length in bytes, big-endian", () => {
  expect([...frame("é")]).toEqual([0, 0, 0, 2, 0xc3, 0xa9]);
});

test("frames come out whole wherever the stream is cut", () => {
  const texts = ['{"a":"🏰"}', "", "x".repeat(300)];
  const bytes = Uint8Array.from(texts.flatMap((text) => [...frame(text)]));
  for (let cut = 0; cut <= bytes.length; cut++) {
    const reader = new FrameReader();
    const read = [...reader.push(bytes.subarray(0, cut)), ...reader.push(bytes.subarray(cut))];
    expect(read, `cut at ${cut}`).toEqual(texts);
  }
});

test("a frame over the limit is refused by its header alone", () => {
  const header = new DataView(new ArrayBuffer(4));
  header.setUint32(0, RESPONSE_BYTES + 1);
  expect(() => new FrameReader().push(new Uint8Array(header.buffer))).toThrow("too long");
});
