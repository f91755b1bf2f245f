// Under each field: how the server reads its answer, and what a check made of it. Follows fields.js.
"use strict";
const shared = JSON.parse(byId("shared").textContent);
const PAUSE = 600; // milliseconds without typing, before the server is asked
const PATIENCE = 30000;
let readings = {}, verdicts = {};

const worded = (text, values = {}) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const labelsOf = (parts) => parts.map((part) => fields.get(part).dataset.label).join(", ");
const answersOnPage = () => Object.fromEntries([...fields].map(([part, { value }]) => [part, value.toWellFormed?.() ?? value]));
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

// The server has answered, and says why not. Any other error means that it was not reached.
class Refusal extends Error {
  constructor(text, status) {
    super(text);
    this.status = status;
  }
}

async function post(url, body) {
  const isFile = body instanceof FormData;
  const headers = { "X-CSRFToken": shared.token, Accept: "application/json", ...(isFile ? {} : { "Content-Type": "application/json" }) };
  const signal = isFile ? undefined : AbortSignal.timeout?.(PATIENCE);
  const reply = await fetch(url, { method: "POST", headers, signal, body: isFile ? body : JSON.stringify(body) });
  const content = await reply.json();
  if (!reply.ok) throw new Refusal(content.error, reply.status);
  return content;
}

// A remark is shown only under the very text that it was made on.
function showRemarks() {
  for (const [part, field] of fields) {
    const reading = readings[part]?.typed === field.value ? readings[part] : null;
    const verdict = !reading?.unreadable && verdicts[part]?.typed === field.value.trim() ? verdicts[part] : null;
    const place = byId(`remark-${part}`);
    place.classList.toggle("waiting", Boolean(field.value) && !reading && !verdict);
    if (place.classList.contains("waiting")) continue;
    place.dataset.tone = reading?.unreadable ? "warn" : verdict?.tone ?? "plain";
    field.setAttribute("aria-invalid", Boolean(reading?.unreadable));
    remark(field, [reading?.text, verdict?.text].filter(Boolean).join("\n"));
  }
}

// Not `disabled`, which would take the keyboard's place on the page away.
function onPress(button, act) {
  button?.addEventListener("click", async () => {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = "true";
    try {
      await act();
    } catch (error) {
      tell(error instanceof Refusal ? error.message : shared.words.offline);
    } finally {
      button.ariaBusy = "false";
    }
  });
}

form.addEventListener("answer", showRemarks);
for (const button of form.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(shared.pastes[button.dataset.copy]);
      tell(shared.words.copied);
    } catch {
      tell(shared.words.notCopied);
    }
  });
}
