// Reads the numbers of datagrams and reels. Each error begins with the reader's `fault`.

export class ByteReader {
  private at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly fault: string,
  ) {}

  get done(): boolean {
    return this.at === this.bytes.length;
  }

  fail(why: string): never {
    throw new Error(`${this.fault}: ${why}`);
  }

  byte(): number {
    return this.bytes[this.at++] ?? this.fail("it is cut short");
  }

  int8(): number {
    return (this.byte() << 24) >> 24;
  }

  /** The low byte comes first. */
  int16(): number {
    return this.byte() + this.int8() * 256;
  }

  /** At most 32 bits, seven to a byte, the lowest first. */
  varint(bits = 32): number {
    let value = 0;
    for (let shift = 0; shift < bits; shift += 7) {
      const byte = this.byte();
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80 && value < 2 ** bits) return value;
      if (byte < 0x80) break;
    }
    return this.fail("a number is too large");
  }

  /** The number of a beat, which in an open match can pass 32 bits. */
  beat(): number {
    return this.varint(40);
  }

  /** Bytes behind their length. */
  block(): Uint8Array {
    const length = this.varint();
    if (length > this.bytes.length - this.at) this.fail("it is cut short");
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  rest(): Uint8Array {
    const start = this.at;
    this.at = this.bytes.length;
    return this.bytes.subarray(start);
  }
}

export function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value % 0x80) | 0x80, ...varint(Math.floor(value / 0x80))];
}
