// Keeps the page and the server's draft alike. Follows remarks.js.
//
// Each edit is sent with the text that it replaces. The server leaves out one that would replace a text
// which this page has not seen, and the student then chooses between the two.
"use strict";
const carried = JSON.parse(byId("carried").textContent);
const say = (key, values) => worded(carried.words[key], values);
const RETRY = 3000, LOOK_AGAIN = 10000;
const pageId = Math.random().toString(36).slice(2);
const storageKey = `grader unsent ${carried.base} ${carried.key}`;
const clashes = new Set();
let draft = carried.draft; // as the server last told it
let turn = 0, timer, trouble = "", queue = Promise.resolve();

// By part: the server's text that the field was last in step with.
const known = Object.fromEntries([...fields.keys()].map((part) => [part, draft.answers[part] ?? ""]));
const onServer = (part) => draft.answers[part] ?? "";
const unsent = () => Object.entries(answersOnPage()).filter(([part, text]) => text !== known[part]);
const asEdits = (pairs) => Object.fromEntries(pairs.map(([part, text]) => [part, { text, before: known[part] }]));

// Only what the server lacks stays in the browser, and only until the server has it.
function keepUnsent() {
  try {
    if (unsent().length) localStorage.setItem(storageKey, JSON.stringify(asEdits(unsent())));
    else localStorage.removeItem(storageKey);
  } catch {} // without storage, the page asks before it closes
}

function restoreUnsent() {
  try {
    for (const [part, edit] of Object.entries(JSON.parse(localStorage.getItem(storageKey)) ?? {})) {
      if (!fields.has(part) || edit.text === onServer(part)) continue;
      fill(fields.get(part), edit.text);
      known[part] = edit.before;
    }
  } catch {}
}

// One request at a time, so that no reply is older than the one before it.
function inTurn(act) {
  const done = queue.then(act);
  queue = done.catch(() => {});
  return done;
}

const save = () => inTurn(async () => {
  clearTimeout(timer);
  const tooLong = unsent().filter(([, text]) => text.length > carried.longest).map(([part]) => part);
  const edits = asEdits(unsent().filter(([part]) => !clashes.has(part) && !tooLong.includes(part)));
  try {
    const reply = await post(`${carried.base}draft`, { sheet: carried.sheet, page: pageId, turn: ++turn, edits });
    showTrouble(tooLong.length ? say("tooLong", { parts: labelsOf(tooLong) }) : "");
    take(reply, edits);
    if (carried.together && !document.hidden) saveIn(unsent().length ? PAUSE * 5 : LOOK_AGAIN);
    return !unsent().length;
  } catch (error) {
    showTrouble(error instanceof Refusal ? error.message : say("waiting"));
    if (!(error instanceof Refusal) || error.status >= 429) saveIn(RETRY * (1 + Math.random()));
    return false;
  }
});

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

function take(reply, edits = {}) {
  draft = reply;
  const changed = [], here = answersOnPage();
  for (const [part, field] of fields) {
    const text = onServer(part), wasEdited = here[part] !== known[part];
    if (text === here[part] || text === edits[part]?.text) known[part] = text;
    else if (!wasEdited) {
      fill(field, (known[part] = text));
      changed.push(part);
    }
    showClash(part, text !== known[part]);
  }
  if (changed.length) tellOfChanges(changed);
  if (clashes.size) tell(say("choose", { parts: labelsOf([...clashes]) }));
  readings = draft.readings;
  keepUnsent();
  showState();
  showRemarks();
  form.dispatchEvent(new Event("draft"));
}

function tellOfChanges(parts) {
  const names = [...new Set(parts.map((part) => draft.writers[part]).filter(Boolean))];
  tell(say(names.length ? "changedBy" : "changedElsewhere", { name: names.join(", "), parts: labelsOf(parts) }));
  noteUnhanded();
}

function showClash(part, isThere) {
  const field = fields.get(part), old = byId(`clash-${part}`), text = onServer(part);
  if (isThere && old?.dataset.text === text) return;
  old?.remove();
  clashes[isThere ? "add" : "delete"](part);
  if (!isThere) return;
  const choice = (words, takesTheirs) => element("button", { type: "button", onclick() {
    known[part] = text;
    showClash(part, false);
    tell();
    change(field, takesTheirs ? text : field.value);
    (optionsOf(field)[0] ?? field).focus();
  } }, words);
  const name = draft.writers[part];
  const box = element("div", { id: `clash-${part}`, className: "note warn clash" },
    element("p", {}, say(name ? "clashBy" : "clashElsewhere", { name })),
    element("blockquote", { className: "prose", dir: "auto" }, text || say("nothing")),
    element("p", { className: "tools" }, choice(say("mine"), false), choice(say("theirs"), true)));
  box.dataset.text = text;
  byId(`remark-${part}`).after(box);
}

function showTrouble(text) {
  if (text || byId("message").textContent === trouble) tell(text);
  trouble = text;
  showState();
}

function showState() {
  const state = !unsent().length ? (Object.keys(draft.answers).length ? "saved" : "") : trouble || clashes.size ? "unsaved" : "saving";
  byId("count").textContent = state && say(state);
  byId("count").dataset.state = state;
  byId("late").hidden = !draft.late;
  byId("late").textContent = draft.late;
}

function noteUnhanded() {
  if (!byId("handed")) return;
  byId("handed").className = "note warn";
  byId("changed").hidden = false;
}

form.addEventListener("answer", () => {
  if (!trouble && !clashes.size) tell();
  keepUnsent();
  showState();
  noteUnhanded();
  saveIn(PAUSE);
});
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("visibilitychange", save);
addEventListener("online", save);
addEventListener("beforeunload", (event) => unsent().length && event.preventDefault());

restoreUnsent();
take(draft);
if (unsent().length || carried.together) saveIn(PAUSE);
