export class AllowanceSpent extends Error {}

/** Less room than this for a reply would buy only a cut-off one. */
const LEAST_USEFUL_OUTPUT = 600;

interface Claim {
  input: number;
  longestReply: number;
  priority: number;
  grant: (output: number) => void;
  refuse: (error: AllowanceSpent) => void;
}

/**
 * Keeps concurrent calls within a number of tokens. Each call reserves its longest possible reply,
 * so near the limit calls run one at a time, and the last ones get whatever room is left.
 */
export class Allowance {
  private reserved = 0;
  private readonly waiting: Claim[] = [];

  constructor(private left: number) {}

  /** Runs `call` with the most output it may buy. The highest priority waiting goes first. */
  async spend<Result extends { cost: number }>(
    input: number,
    longestReply: number,
    priority: number,
    call: (output: number) => Promise<Result>,
  ): Promise<Result> {
    const output = await new Promise<number>((grant, refuse) => {
      this.waiting.push({ input, longestReply, priority, grant, refuse });
      this.waiting.sort((left, right) => right.priority - left.priority);
      this.admit();
    });
    try {
      const result = await call(output);
      this.left -= result.cost;
      return result;
    } finally {
      this.reserved -= input + output;
      // Waits a turn, so that the caller's next step can claim its place before the others.
      setImmediate(() => this.admit());
    }
  }

  private admit(): void {
    for (let claim = this.waiting[0]; claim; claim = this.waiting[0]) {
      const room = Math.min(claim.longestReply, this.left - this.reserved - claim.input);
      if (room < claim.longestReply && this.reserved > 0) return;
      this.waiting.shift();
      if (room < Math.min(claim.longestReply, LEAST_USEFUL_OUTPUT)) {
        claim.refuse(new AllowanceSpent());
      } else {
        this.reserved += claim.input + room;
        claim.grant(room);
      }
    }
  }
}
