// Small comforts. Every page works without them.
"use strict";

for (const button of document.querySelectorAll("[data-copy]")) {
  const field = document.getElementById(button.dataset.copy);
  field.addEventListener("focus", () => field.select());
  button.hidden = !navigator.clipboard; // absent without TLS
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(field.value);
    button.textContent = button.dataset.done;
  });
}

// A double click must not create two of anything.
const lastSent = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  const button = event.submitter ?? event.target;
  if (event.timeStamp - lastSent.get(button) < 3000) event.preventDefault();
  else lastSent.set(button, event.timeStamp);
});

document.querySelector("[aria-invalid=true]")?.focus();
