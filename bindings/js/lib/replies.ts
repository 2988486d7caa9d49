import { exception, ReadError } from "./errors.js";
import type { Message, Need } from "./module.js";
import type { BatchOptions } from "./options.js";
import type { Batch } from "./results.js";

/** Takes the messages for one request, which is put again each time that something has had to be fetched. */
export class Replies<T> {
  readonly batch: Batch<T> = { pieces: [], skipped: {}, remarks: [] };
  /** How many of the input's entries have been answered. */
  answered = 0;
  readonly needs: Need[] = [];
  readonly #options: BatchOptions<T>;

  constructor(options: BatchOptions<T>) {
    this.#options = options;
  }

  readonly receive = ([kind, content]: Message): void => {
    const { onPiece, onSkip, onError } = this.#options;
    if (kind === "value" || kind === "skip" || kind === "error") this.answered++;
    if (kind === "value") onPiece ? onPiece(content as T) : this.batch.pieces.push(content as T);
    else if (kind === "skip") onSkip?.(content);
    else if (kind === "need") this.needs.push(content);
    else if (kind === "tally") {
      const [{ skipped }, remarks] = content;
      for (const [reason, { count }] of Object.entries(skipped)) this.batch.skipped[reason] = count;
      this.batch.remarks = remarks;
    } else {
      const error = exception(content);
      if (kind === "error" && onError && error instanceof ReadError) onError(error);
      else throw error;
    }
  };
}
