const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const MASK = DIGITS - 1;

/** A radix sort that also gives the order. Ranking draws by comparison costs more than drawing. */
export class Sorter {
  readonly sorted: Float32Array;
  private readonly bits: Int32Array;
  private readonly keys: Int32Array;
  private readonly order: Int32Array;
  private readonly spare: Int32Array;
  private readonly starts = new Int32Array(3 * DIGITS);

  constructor(count: number) {
    this.sorted = new Float32Array(count);
    this.bits = new Int32Array(this.sorted.buffer);
    this.keys = new Int32Array(count);
    this.order = new Int32Array(count);
    this.spare = new Int32Array(count);
  }

  /** Fills `sorted`, and returns the place in `values` of each of its entries. */
  sort(values: Float32Array): Int32Array {
    const { sorted, bits, keys, order, spare, starts } = this;
    const count = keys.length;
    sorted.set(values);
    starts.fill(0);
    for (let at = 0; at < count; at++) {
      // With these bits flipped, floats order as unsigned integers do.
      const key = bits[at]! ^ ((bits[at]! >> 31) | (1 << 31));
      keys[at] = key;
      starts[key & MASK]!++;
      starts[DIGITS + ((key >>> DIGIT_BITS) & MASK)]!++;
      starts[2 * DIGITS + (key >>> (2 * DIGIT_BITS))]!++;
    }
    for (let digit = 0, total = 0; digit < starts.length; digit++) {
      if ((digit & MASK) === 0) total = 0;
      const size = starts[digit]!;
      starts[digit] = total;
      total += size;
    }
    for (let at = 0; at < count; at++) order[starts[keys[at]! & MASK]!++] = at;
    for (let rank = 0; rank < count; rank++) {
      const at = order[rank]!;
      spare[starts[DIGITS + ((keys[at]! >>> DIGIT_BITS) & MASK)]!++] = at;
    }
    for (let rank = 0; rank < count; rank++) {
      const at = spare[rank]!;
      order[starts[2 * DIGITS + (keys[at]! >>> (2 * DIGIT_BITS))]!++] = at;
    }
    for (let rank = 0; rank < count; rank++) sorted[rank] = values[order[rank]!]!;
    return order;
  }
}
