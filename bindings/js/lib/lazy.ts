/** Something that is made when it is first wanted, and then kept. After a failure, the next call tries again. */
export class Lazy<T> {
  readonly #make: () => Promise<T>;
  #made: Promise<T> | undefined;

  constructor(make: () => Promise<T>) {
    this.#make = make;
  }

  get(): Promise<T> {
    const made = this.#made ?? this.#make();
    if (made !== this.#made) made.catch(() => this.#made === made && this.forget());
    this.#made = made;
    return made;
  }

  forget(): void {
    this.#made = undefined;
  }
}
