// Turns what the user does with the form's controls into changes of the work.

import { cancel, form, update } from "./updates.js";
import { forget, record } from "./work.js";

const TYPING_PAUSE_MS = 600;

function recordValues(name, submitter) {
  record({ set: { [name]: new FormData(form, submitter).getAll(name) } });
}

form?.addEventListener("change", ({ target }) => {
  if (target.matches('textarea, [type="file"]')) return;
  if (target.dataset.name) record({ set: { [target.dataset.name]: [target.value] } });
  else recordValues(target.name);
  // Another report starts from its top, however far the last one was read.
  update({ show: target.name === "report" ? "top" : null });
});

// The result follows pasted cells at once, and typed ones after a pause.
form?.addEventListener("input", ({ target, inputType }) => {
  if (!target.matches("textarea")) return;
  recordValues(target.name);
  update({ pause: inputType === "insertFromPaste" ? 0 : TYPING_PAUSE_MS });
});

// Leaving the page does not count as leaving a text box, so its change would never be reported.
addEventListener("pagehide", () => {
  const box = document.activeElement;
  if (form?.contains(box) && box.matches("input:not([type])") && box.value !== box.defaultValue) recordValues(box.name);
});

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (button?.hasAttribute("data-leaves")) return location.assign(button.formAction);
  if (button?.name === "change") showChange(JSON.parse(button.value));
  else if (button?.name) recordValues(button.name, button);
  update({ show: button?.closest("#error") ? "verdict" : null });
});

/** Records a button's change, and ticks its checkboxes at once, so that the next click starts from them. */
function showChange(change) {
  record(change);
  for (const box of form.querySelectorAll('[type="checkbox"]')) {
    if (change.set?.[box.name]) box.checked = change.set[box.name].includes(box.value);
  }
}

form?.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-start-again]");
  if (!link) return;
  event.preventDefault();
  await cancel();
  await forget();
  location.replace(link.href);
});

// A message's link to an option opens the panels that it is folded in.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#option-"]');
  if (!link) return;
  event.preventDefault();
  const control = document.querySelector(link.hash);
  for (const panel of document.querySelectorAll(`details:has(${link.hash})`)) panel.open = true;
  (control.querySelector("input:not([type=hidden]), select") ?? control).focus();
});
