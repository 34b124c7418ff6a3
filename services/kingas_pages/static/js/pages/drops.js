// A file that is dropped on any page goes to the check page.

import { go } from "../core/navigation.js";

/** @type {File | undefined} */
let dropped;

export function takeDropped() {
  const file = dropped;
  dropped = undefined;
  return file;
}

export function acceptDrops() {
  // A form's own field for a file keeps what is dropped on it.
  const hasFile = (/** @type {DragEvent} */ { dataTransfer, target }) =>
    dataTransfer?.types.includes("Files") &&
    !(target instanceof Element && target.matches(".field [type=file]"));
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    dropped = event.dataTransfer?.files[0];
    go("/check");
  });
}
