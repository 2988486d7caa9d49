/** The causes of a {@link ReadError} that a program may treat in its own way. */
export type ReadErrorCode = "no_notes" | "no_melody_column" | "no_tonic" | "unopened" | "no_corpus" | "other";

/** Notation or a file that could not be read. The message starts with the place. */
export class ReadError extends Error {
  override readonly name = "ReadError";
  readonly code: ReadErrorCode;
  readonly file: string | null;
  /** Counted from 1. */
  readonly line: number | null;
  /** In characters (code points), counted from 1. */
  readonly column: number | null;
  /** The row as a spreadsheet shows it, if the file has rows. */
  readonly row: number | null;
  /** The offending text, or its start if it is long. */
  readonly text: string | null;

  constructor(message: string, details: Partial<Omit<ReadError, keyof Error>> = {}) {
    super(message);
    this.code = details.code ?? "other";
    this.file = details.file ?? null;
    this.line = details.line ?? null;
    this.column = details.column ?? null;
    this.row = details.row ?? null;
    this.text = details.text ?? null;
  }
}

/** A corpus or a WebAssembly module could not be fetched or opened. The next call tries again. */
export class LoadError extends Error {
  override readonly name = "LoadError";
}

/** Entries that contradict themselves or the raga table. The message has a line for each fault. */
export class BuildError extends Error {
  override readonly name = "BuildError";
}

/** An error as the module sends it. */
export interface Failure extends Pick<ReadError, "message" | "file" | "line" | "column" | "text"> {
  kind: "read" | "load" | "build" | "usage";
  cause: ReadErrorCode;
}

export function exception(failure: Failure): Error {
  if (failure.kind === "read") return new ReadError(failure.message, { ...failure, code: failure.cause });
  return new { load: LoadError, build: BuildError, usage: TypeError }[failure.kind](failure.message);
}

export function failedToLoad(what: string, cause: unknown): LoadError {
  return new LoadError(`${what} could not be loaded: ${cause instanceof Error ? cause.message : cause}`, { cause });
}
