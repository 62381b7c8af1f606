// What JavaScript adds to My Results: the Copy button, local times, and the files of the form that saves.

import "./account-files.js";
import { tell } from "./scripts/toast.js";

for (const button of document.querySelectorAll("[data-copies]")) {
  const box = document.getElementById(button.dataset.copies);
  box.select();
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(box.value);
      tell("Copied.", { error: false });
    } catch {
      // A page on plain HTTP has no clipboard.
      box.focus();
      box.select();
      tell("The browser does not let this page copy. The token is selected: press Ctrl+C, or ⌘C.");
    }
  });
}

for (const time of document.querySelectorAll("time[data-local]")) {
  time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
