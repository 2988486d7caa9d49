/** Notation or a file that could not be read. The message starts with the place. */
export class ReadError extends Error {
  override readonly name = "ReadError";
  readonly file: string | null;
  /** Counted from 1. */
  readonly line: number | null;
  /** In characters (code points), counted from 1. */
  readonly column: number | null;
  /** The offending text, or its start if it is long. */
  readonly text: string | null;

  constructor(message: string, place: Partial<Pick<ReadError, "file" | "line" | "column" | "text">> = {}) {
    super(message);
    this.file = place.file ?? null;
    this.line = place.line ?? null;
    this.column = place.column ?? null;
    this.text = place.text ?? null;
  }
}

/** The corpus or the WebAssembly module could not be fetched or opened. The next call tries again. */
export class LoadError extends Error {
  override readonly name = "LoadError";
}
