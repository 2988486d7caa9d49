/** The parts of Node that are used, where there is one. An import of them would trouble bundlers. */

interface Builtins {
  fs: {
    promises: { readFile(path: string | URL): Promise<Uint8Array> };
    openSync(path: URL, flags: "r"): number;
    readSync(file: number, into: Uint8Array): number;
    closeSync(file: number): void;
  };
  module: { createRequire(from: string): { resolve(name: string): string } };
  url: { pathToFileURL(path: string): URL };
}

interface Globals {
  process?: { getBuiltinModule?<Name extends keyof Builtins>(name: Name): Builtins[Name] };
}

export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] | undefined {
  return (globalThis as Globals).process?.getBuiltinModule?.(name);
}
