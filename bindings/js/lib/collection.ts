import { ANSWER, CHECK, checked, LOSSES, READ, SEARCH, SIMILAR } from "./arguments.js";
import type { Checked, Found, Member, Relatives } from "./findings.js";
import type {
  AnswerOptions,
  CheckOptions,
  FamilyOptions,
  GatherOptions,
  Input,
  ReadOptions,
  SearchOptions,
  SimilarOptions,
} from "./options.js";
import type { Answer } from "./results.js";
import type { Session } from "./session.js";
import { feed, textFeed } from "./stream.js";

/** The module gives the relatives' places apart from them. */
type Placed = [Relatives, number[]];

function placed([found, places]: Placed): Relatives {
  return { ...found, similar: found.similar.map((relative, at) => ({ ...relative, piece: places[at] as number })) };
}

/** Pieces that are read once and asked many times. Each index is built when it is first needed. `collect` makes one. */
export class Collection {
  /** The pieces' ids, in the order of their places. */
  readonly ids: readonly string[];
  readonly #session: Session;
  readonly #options: ReadOptions;
  #places: Map<string, number> | undefined;

  constructor(session: Session, ids: string[], options: ReadOptions) {
    this.ids = ids;
    this.#session = session;
    this.#options = options;
  }

  /** Finds a phrase, in any notation, in the pieces of every tradition that can read it. */
  async search(phrase: string, options: SearchOptions = {}): Promise<Found> {
    const { limit, svg, ...search } = checked(options, SEARCH);
    return this.#session.one({ ...this.#options, job: "search", search, most: limit, svg }, textFeed(phrase));
  }

  /** The nearest melodies to one of its own pieces, which is given by its id or its place. */
  async similar(piece: string | number, options: SimilarOptions = {}): Promise<Relatives> {
    return placed(
      await this.#session.one({ job: "similar", place: this.#place(piece), similar: checked(options, SIMILAR) }),
    );
  }

  /** The nearest melodies to each piece of another text or file. */
  async similarTo(input: Input, options: SimilarOptions & GatherOptions = {}): Promise<Relatives[]> {
    const { top, align, ...reading } = checked(options, SIMILAR, READ, LOSSES);
    const request = { ...this.#options, ...reading, job: "similar-to", several: true, similar: { top, align } };
    return (await this.#session.ask<Placed>(request, feed(input))).pieces.map(placed);
  }

  /** Every piece, family by family, largest first. A family is the melodies that a chain of near relatives joins. */
  async families(options: FamilyOptions = {}): Promise<Member[]> {
    return (await this.#session.ask<Member>({ job: "families", families: checked(options, { threshold: "number" }) }))
      .pieces;
  }

  /** Holds one of its pieces against a raga or mode. */
  async check(piece: string | number, options: CheckOptions = {}): Promise<Checked> {
    return this.#session.one({ job: "check-piece", place: this.#place(piece), check: checked(options, CHECK) });
  }

  /** Ranks the ragas or modes for one of its pieces. */
  async identify(piece: string | number, options: AnswerOptions = {}): Promise<Answer> {
    return this.#session.one({ ...checked(options, ANSWER), job: "identify-piece", place: this.#place(piece) });
  }

  #place(piece: string | number): number {
    if (typeof piece === "number" && this.ids[piece] !== undefined) return piece;
    // Of two pieces with one id, the first is meant.
    this.#places ??= new Map(this.ids.map((id, at) => [id, at] as const).reverse());
    const place = this.#places.get(piece as string);
    if (place === undefined) throw new RangeError(`the collection has no piece ${JSON.stringify(piece)}`);
    return place;
  }
}
