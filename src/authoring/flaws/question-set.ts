import { letOthersRun, mapInTurns } from '../../domain/turns.js';
import { likenessOf, type Comparable, type Likeness } from './likeness.js';
import { areRelatives, relationOf } from './relatives.js';

/** Bounds the work for one question, however many others are built from the same template. */
const MOST_COMPARED_A_WORD = 25;
const BATCH = 50;

interface Member<Held> {
  question: Held;
  likeness: Likeness;
}

/** Relatives share at least one of these. */
const indexWords = ({ ids, stem, facts, quote }: Likeness): Set<string> =>
  new Set(
    [...ids, stem, quote, ...facts.flatMap(({ asked, answer }) => [...asked, ...answer])].filter(
      Boolean,
    ),
  );

/** Finds a question's repeats and relatives among many, without trying them all. */
export class QuestionSet<Held extends Comparable = Comparable> {
  private readonly byWord = new Map<string, Member<Held>[]>();

  constructor(
    questions: readonly Held[] = [],
    private readonly mostComparedAWord = MOST_COMPARED_A_WORD,
  ) {
    for (const question of questions) this.add(question);
  }

  /** For a whole bank, which would hold up the process if it were added at once. */
  static async of<Held extends Comparable>(questions: readonly Held[]): Promise<QuestionSet<Held>> {
    const set = new QuestionSet<Held>();
    for (const [at, question] of questions.entries()) {
      set.add(question);
      if (at % BATCH === BATCH - 1) await letOthersRun();
    }
    return set;
  }

  add(question: Held): void {
    const member = { question, likeness: likenessOf(question) };
    for (const word of indexWords(member.likeness)) {
      const holders = this.byWord.get(word);
      if (holders) holders.push(member);
      else this.byWord.set(word, [member]);
    }
  }

  /** One that asks the same thing in nearly the same words. */
  findRepeat(question: Comparable): Held | undefined {
    const likeness = likenessOf(question);
    return this.near(likeness).find((one) => relationOf(likeness, one.likeness) === 'same')
      ?.question;
  }

  /** One that it repeats or would give away. */
  findRelative(question: Comparable): Held | undefined {
    const likeness = likenessOf(question);
    return this.near(likeness).find((one) => areRelatives(likeness, one.likeness))?.question;
  }

  /** All of them. In turns, since a bank built from one template puts thousands near a question. */
  async relativesOf(question: Comparable): Promise<Held[]> {
    const likeness = likenessOf(question);
    const near = this.near(likeness);
    const isRelative = await mapInTurns(near, (one) => areRelatives(likeness, one.likeness));
    return near.filter((_, at) => isRelative[at]).map((one) => one.question);
  }

  private near(likeness: Likeness): Member<Held>[] {
    const found = [...indexWords(likeness)].flatMap(
      (word) => this.byWord.get(word)?.slice(0, this.mostComparedAWord) ?? [],
    );
    return [...new Set(found)];
  }
}
