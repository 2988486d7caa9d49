/** The user's own artifacts and labelled files, which every answer then learns from. */

import { Identifier, type ReadError } from "../lib/index.js";
import { button, byId, type Child, element } from "./dom.js";
import { faultText } from "./faults.js";
import { Pane } from "./pane.js";
import { sourceOf } from "./sources.js";
import { counted, listed } from "./words.js";

const shipped = new Identifier();
const pane = new Pane("own");
let current = shipped;
let kept: File[] = [];

export function identifier(): Identifier {
  return current;
}

export function isArtifact(file: File): boolean {
  return file.name.endsWith(".pakad");
}

/** Adds files to those in use, or with none goes back to the shipped corpus. After an error, nothing has changed. */
export async function useOwn(added: File[], onChange: () => void): Promise<void> {
  const stay = kept.filter((file) => added.length > 0 && !added.some(({ name }) => name === file.name));
  const remove = () =>
    kept.length > 0 &&
    element(
      "p",
      button("Stop using them", () => useOwn([], onChange)),
    );
  await pane.show(async (isCurrent) => {
    const files = [...stay, ...added];
    const made = await learn(files).catch((error: unknown) => element("p.error", faultText(error)));
    if (made instanceof HTMLElement) return [made, remove()];
    if (isCurrent()) {
      [current, kept] = [made.identifier, files];
      byId("own-count").textContent = files.length > 0 ? `: ${counted(files.length, "file")} in use` : "";
      onChange();
    }
    return [...made.report, remove()];
  });
}

async function learn(files: File[]): Promise<{ identifier: Identifier; report: Child[] }> {
  const [artifacts, others] = [files.filter(isArtifact), files.filter((file) => !isArtifact(file))];
  const base = artifacts.length > 0 ? new Identifier(artifacts.map((file) => () => file.arrayBuffer())) : shipped;
  const report: Child[] = [];
  if (artifacts.length > 0) {
    await base.manifest();
    report.push(element("p", `Using ${artifacts.map(({ name }) => name).join(", ")} in place of the shipped corpus.`));
  }
  if (others.length === 0) return { identifier: base, report };
  const errors: ReadError[] = [];
  const sources = await Promise.all(others.map(sourceOf));
  const identifier = await base.withExamples(sources, { onError: (it) => errors.push(it) }).catch((error) => {
    throw errors[0] ?? error;
  });
  const { used, unused } = identifier.examples;
  const faults = errors.map((error) => element("li.error", `${error.file}: ${faultText(error)}`));
  report.push(
    element("p", `Learning from ${counted(used, "piece")} of yours.`),
    unused.length > 0 && element("p.remark", `Not used, for want of a label that the table knows: ${listed(unused)}.`),
    faults.length > 0 && element("ul.losses", faults),
  );
  return { identifier, report };
}
