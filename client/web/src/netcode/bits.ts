// Reads numbers packed into bits, the most significant first. Throws if they run out.

export const OUT_OF_RANGE = "the movement holds a number that is out of range";

export class BitReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  /** Whether only the last byte's padding is left. */
  get done(): boolean {
    const left = this.bytes.length * 8 - this.at;
    return left < 8 && ((this.bytes.at(-1) ?? 0) & ((1 << left) - 1)) === 0;
  }

  flag(): boolean {
    const byte = this.bytes[this.at >> 3];
    if (byte === undefined) throw new Error("the movement ends in the middle of a contract");
    return (byte & (0x80 >> (this.at++ % 8))) !== 0;
  }

  bits(count: number): number {
    let value = 0;
    for (let bit = 0; bit < count; bit++) value = value * 2 + Number(this.flag());
    return value;
  }

  /** An exponential Golomb code. */
  unsigned(order: number): number {
    let width = order;
    while (!this.flag()) {
      if (++width > 32) throw new Error(OUT_OF_RANGE);
    }
    const value = 2 ** width + this.bits(width) - 2 ** order;
    if (value >= 2 ** 32) throw new Error(OUT_OF_RANGE);
    return value;
  }

  signed(order: number): number {
    const folded = this.unsigned(order);
    return (folded >>> 1) ^ -(folded & 1);
  }
}
