/** Takes files and folders that are dropped anywhere on the page. */

import { byId } from "./dom.js";

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) return [await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const inside: FileSystemEntry[] = [];
  // A reader gives only some of a folder at a time.
  for (let count = -1; count < inside.length; ) {
    count = inside.length;
    inside.push(...(await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail))));
  }
  const shown = inside.filter(({ name }) => !/^(\.|~\$)/.test(name)).sort((a, b) => a.name.localeCompare(b.name));
  return (await Promise.all(shown.map(filesIn))).flat();
}

/** A folder that cannot be listed stays as a file, so that reading it gives the error. */
async function dropped(item: DataTransferItem): Promise<File[]> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  const itself = file ? [file] : [];
  return entry?.isDirectory ? filesIn(entry).catch(() => itself) : itself;
}

export function startDropping(open: (files: File[]) => void): void {
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, async (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("form").classList.toggle("dropping", type === "dragover");
      if (type === "drop") open((await Promise.all(Array.from(event.dataTransfer.items, dropped))).flat());
    });
  }
}
