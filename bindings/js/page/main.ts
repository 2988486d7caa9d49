/** Wires the controls to the views. */

import { loadFrom } from "../lib/index.js";
import { button, byId, element, onChoose, onSubmit } from "./dom.js";
import { startDropping } from "./drop.js";
import { replaceText, startEditor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { isArtifact, useOwn } from "./own.js";
import { clearSettings, startSettings } from "./settings.js";
import { draw, followTyping, showFiles, showText, update } from "./shown.js";
import { openTab, redraw, startTabs } from "./tabs.js";

/** On a phone the result lies below the form, so the focus goes there. */
async function reveal(showing: Promise<boolean>): Promise<void> {
  const output = byId("output");
  if (!byId("ragas-view").hidden) openTab("answer");
  if (!(await showing) || output.offsetLeft > byId("form").offsetLeft) return;
  output.focus({ preventScroll: true });
  output.scrollIntoView();
}

function open(chosen: File[]): void {
  const [artifacts, files] = [chosen.filter(isArtifact), chosen.filter((file) => !isArtifact(file))];
  if (artifacts.length > 0) {
    byId<HTMLDetailsElement>("own-part").open = true;
    useOwn(artifacts, update);
  }
  if (files.length > 0) reveal(showFiles(files));
}

loadFrom(new URL("../lib/pakad/", import.meta.url));
startTabs(draw);
startSettings(update);
startEditor(followTyping);
for (const [name, text] of Object.entries(EXAMPLES)) {
  const pick = () => {
    clearSettings();
    replaceText(text);
    reveal(showText());
  };
  byId("examples").append(element("li", button(name, pick)));
}

onSubmit("form", () => reveal(update()));
for (const id of ["check-form", "search-form", "ragas-form"]) {
  onSubmit(id, redraw);
  byId(id).addEventListener("change", ({ target }) => (target as HTMLInputElement).type === "text" || redraw());
}
onChoose("choose", "file", open);
onChoose("choose-own", "own-files", (files) => useOwn(files, update));
startDropping(open);

byId("unstarted").remove();
update();
