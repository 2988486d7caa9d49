import { BATCH, CHECK, checked, IDENTIFY, LOSSES, list, READ, string, TRADITION } from "./arguments.js";
import { Collection } from "./collection.js";
import type { Alignment, Checked, Comparison } from "./findings.js";
import { type Gatherer, gatherer } from "./gather.js";
import { Lazy } from "./lazy.js";
import type {
  BatchOptions,
  Bytes,
  CheckOptions,
  Content,
  GatherOptions,
  IdentifyOptions,
  Input,
  RagaEntry,
  ReadOptions,
  Source,
  TraditionOption,
} from "./options.js";
import type { Answer, Batch, Manifest, Piece, PlainFile, Raga } from "./results.js";
import { type Ask, Session, type Setup } from "./session.js";
import { SHIPPED, Shipped } from "./shipped.js";
import { bytesFrom } from "./source.js";
import { fileFeed, textFeed } from "./stream.js";

type Reading = ReadOptions & BatchOptions<Piece>;
type Checking = ReadOptions & CheckOptions & BatchOptions<Checked>;
type Identifying = IdentifyOptions & BatchOptions<Answer>;

/** Reads and identifies. Nothing is fetched until a call needs it. */
export class Identifier {
  #setup: Setup;
  #session: Session;
  #entries: RagaEntry[] = [];
  #gatherers: Gatherer[] = [];
  #examples = { used: 0, unused: [] as readonly string[] };

  /**
   * @param corpus An artifact from `pakad build-corpus` in place of the shipped ones, or one for each tradition.
   * @param wasm `pakad.wasm`, for a bundler that does not copy it.
   */
  constructor(corpus?: Source | readonly Source[], wasm?: Source) {
    const own = list(corpus ?? []).map((source) => new Lazy(() => bytesFrom(source)));
    this.#setup = { shipped: wasm ? new Shipped(wasm) : SHIPPED, own };
    this.#session = new Session(this.#setup);
  }

  /** The notes of a text, as Pakad takes them. It needs no corpus. */
  async read(text: string, options: ReadOptions = {}): Promise<Piece> {
    return this.#session.one({ ...checked(options, READ), job: "read" }, textFeed(text));
  }

  /** Ranks the ragas or modes for a text: notation, with any `key: value` headers. */
  async identify(text: string, options: IdentifyOptions = {}): Promise<Answer> {
    return this.#session.one({ ...checked(options, IDENTIFY), job: "identify" }, textFeed(text));
  }

  /** Reads every piece of a text that may hold several. */
  async readAll(text: string, options: Reading = {}): Promise<Batch<Piece>> {
    return this.#session.ask({ ...checked(options, READ, BATCH), job: "read", several: true }, textFeed(text));
  }

  /** Identifies every piece that {@link readAll} finds. */
  async identifyAll(text: string, options: Identifying = {}): Promise<Batch<Answer>> {
    return this.#session.ask({ ...checked(options, IDENTIFY, BATCH), job: "identify", several: true }, textFeed(text));
  }

  /** Reads every piece in a file. The extension of `name` gives the format, or failing that the content does. */
  async readFile(name: string, content: Content, options: Reading = {}): Promise<Batch<Piece>> {
    return this.#session.ask({ ...checked(options, READ, BATCH), job: "read" }, fileFeed(name, content));
  }

  /** Identifies every piece that {@link readFile} finds. */
  async identifyFile(name: string, content: Content, options: Identifying = {}): Promise<Batch<Answer>> {
    return this.#session.ask({ ...checked(options, IDENTIFY, BATCH), job: "identify" }, fileFeed(name, content));
  }

  /** The plain text that is read of a document, of each of its sheets, or of HTML from the clipboard. */
  async convert(name: string, content: Bytes): Promise<PlainFile[]> {
    return (await this.#session.ask<PlainFile>({ job: "convert" }, fileFeed(name, content))).pieces;
  }

  /** Looks a raga up by any of its names, in one tradition's table. */
  async raga(name: string, options: TraditionOption = {}): Promise<Raga | null> {
    return this.#session.one({ ...checked(options, TRADITION), job: "raga" }, textFeed(name));
  }

  /** The ragas of this name in every table, or with no name all those of one table. An unknown name is an error. */
  async ragas(name = "", options: TraditionOption = {}): Promise<Raga[]> {
    return this.#session.one({ ...checked(options, TRADITION), job: "ragas" }, textFeed(name));
  }

  /** The labels that an unknown name may have meant. */
  async suggest(name: string, options: TraditionOption = {}): Promise<string[]> {
    return this.#session.one({ ...checked(options, TRADITION), job: "suggest" }, textFeed(name));
  }

  /** What a tradition's corpus holds, and under what terms. Call it to load the corpus ahead of need. */
  async manifest(options: TraditionOption = {}): Promise<Manifest> {
    return this.#session.one({ ...checked(options, TRADITION), job: "manifest" });
  }

  /** Holds a text against a raga or mode: the one that is given, or else its own. */
  async check(text: string, options: ReadOptions & CheckOptions = {}): Promise<Checked> {
    const { raga, ...reading } = checked(options, READ, CHECK);
    return this.#session.one({ ...reading, job: "check", check: { raga } }, textFeed(text));
  }

  /** Checks every piece that {@link readFile} finds. */
  async checkFile(name: string, content: Content, options: Checking = {}): Promise<Batch<Checked>> {
    const { raga, ...reading } = checked(options, READ, CHECK, BATCH);
    return this.#session.ask({ ...reading, job: "check", check: { raga } }, fileFeed(name, content));
  }

  /** Sets two ragas side by side, with the notes, phrases and moves that tell them apart. */
  async compare(first: string, second: string, options: TraditionOption = {}): Promise<Comparison> {
    return this.#session.one({ ...checked(options, TRADITION), job: "compare", pair: [first, second].map(string) });
  }

  /** Sets two texts note against note, at the transposition that brings them nearest. It needs no corpus. */
  async align(first: string, second: string, options: ReadOptions = {}): Promise<Alignment> {
    return this.#session.one({ ...checked(options, READ), job: "align", pair: [first, second].map(string) });
  }

  /** Reads texts and files into a collection, to search for phrases and relatives. */
  async collect(inputs: Input | readonly Input[], options: GatherOptions = {}): Promise<Collection> {
    const gather = gatherer(list(inputs), checked(options, READ, LOSSES));
    let ids: string[] = [];
    const prepare = async (ask: Ask) => {
      await this.#setup.prepare?.(ask);
      ids = await gather(ask);
      await ask({ job: "collect" });
    };
    // An instance of its own, which is freed with it.
    const session = new Session({ ...this.#setup, prepare });
    await session.ready();
    const { onError, onSkip, ...reading } = options;
    return new Collection(session, ids, reading);
  }

  /** An identifier that also learns from your own labelled pieces, in memory. None ever scores itself or its twin. */
  async withExamples(inputs: Input | readonly Input[], options: GatherOptions = {}): Promise<Identifier> {
    const gather = gatherer(list(inputs), checked(options, READ, LOSSES));
    return this.#extended(this.#entries, [...this.#gatherers, gather]);
  }

  /** An identifier with your own ragas, forms and aliases on top of the tables. */
  async withEntries(entries: RagaEntry | readonly RagaEntry[]): Promise<Identifier> {
    const added = list(entries).map((entry) => ({ ...structuredClone(entry), name: string(entry?.name) }));
    return this.#extended([...this.#entries, ...added], this.#gatherers);
  }

  /** How many of your own pieces are examples, and the ids of those that have no label that the table knows. */
  get examples(): { used: number; unused: readonly string[] } {
    return this.#examples;
  }

  async #extended(entries: RagaEntry[], gatherers: Gatherer[]): Promise<Identifier> {
    const made = new Identifier();
    const prepare = async (ask: Ask) => {
      if (entries.length > 0) await ask({ job: "entries" }, textFeed(JSON.stringify(entries)));
      if (gatherers.length === 0) return;
      let gathered = 0;
      for (const gather of gatherers) gathered += (await gather(ask)).length;
      const unused = (await ask<string>({ job: "examples" })).pieces;
      made.#examples = { used: gathered - unused.length, unused };
    };
    made.#entries = entries;
    made.#gatherers = gatherers;
    made.#setup = { ...this.#setup, prepare };
    made.#session = new Session(made.#setup);
    await made.#session.ready();
    return made;
  }
}
