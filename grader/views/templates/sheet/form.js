// Answers are carried as typed. What one means is for `grader` alone to say.
"use strict";
const byId = (id) => document.getElementById(id);
const sheet = JSON.parse(byId("carried").textContent);
const words = JSON.parse(byId("words").textContent);
const form = document.querySelector("form");
const fields = new Map([...form.querySelectorAll(".answer")].map((field) => [field.name, field]));
const draftKey = `grader ${sheet.code} ${sheet.student}`;
const LONGEST_FILE = 1e6;
let unkept = false;

const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const tell = (...sentences) => (byId("message").textContent = sentences.filter(Boolean).join(" "));
const answerIn = (field) => field.value.replace(/[\r\n\v\f\x85\u2028\u2029]/g, "  ").trim();
const blanks = () => [...fields.values()].filter((field) => !answerIn(field)).map((field) => field.name);
const optionsOf = (field) => [...field.closest(".part").querySelectorAll(".option input")];

function showCount() {
  byId("count").textContent = say("count", { done: fields.size - blanks().length, all: fields.size });
}

function fill(field, text) {
  field.value = text;
  const options = optionsOf(field);
  if (!options.length) return;
  const picks = text.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const known = picks.every((pick) => options.some((option) => option.value === pick));
  const fits = known && (picks.length < 2 || options[0].type === "checkbox");
  for (const option of options) option.checked = fits && picks.includes(option.value);
  field.parentElement.hidden = fits;
}

function pick(changed) {
  const field = changed.closest(".part").querySelector(".answer");
  const agrees = (option) => (option.value === "none") === (changed.value === "none");
  const ticked = optionsOf(field).filter((option) => option.checked && agrees(option));
  fill(field, ticked.map((option) => option.value).join(", "));
  return field;
}

// The draft has one entry a part, so that a second tab cannot wipe out the work of the first.
function keep(field) {
  try {
    localStorage.setItem(`${draftKey} ${field.name}`, field.value);
  } catch {
    unkept = true;
    tell(say("noDraft"));
  }
  showCount();
}

function restore() {
  try {
    for (const field of fields.values()) {
      const kept = localStorage.getItem(`${draftKey} ${field.name}`);
      if (kept !== null && kept !== field.value) fill(field, kept);
    }
  } catch {
    tell(say("noDraft"));
  }
  showCount();
}

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: name.endsWith(".csv") ? "text/csv" : "text/plain" }));
  link.download = name;
  link.click();
}

function save() {
  const filled = (line, part) => (fields.has(part) ? line + answerIn(fields.get(part)) : line);
  download("answers.txt", sheet.files["answers.txt"].replace(/^(\S+) = $/gm, filled));
  unkept = false;
  tell(say("saved"), blanks().length && say("blank", { parts: blanks().join(", ") }));
}

function load(text) {
  const answers = new Map(), strays = [];
  for (const [index, typed] of text.split(/\r\n?|\n/).entries()) {
    const [, label, value] = typed.match(/^([^=]*)=?(.*)$/s).map((piece) => piece.trim());
    if (!typed.trim() || label.startsWith("#")) continue;
    if (label === "sheet" || label === "student") {
      const own = label === "sheet" ? sheet.code : sheet.student;
      if (value && value.toLowerCase() !== own.toLowerCase()) return tell(say("otherSheet"));
    } else if (!fields.has(label) || (value && answers.has(label))) strays.push(index + 1);
    else if (value) answers.set(label, value);
  }
  if (!answers.size) return tell(say("nothing"));
  const clashes = [...answers.keys()].filter((part) => !["", answers.get(part)].includes(answerIn(fields.get(part))));
  if (clashes.length && !confirm(say("replace", { parts: clashes.join(", ") }))) return;
  for (const [part, value] of answers) {
    fill(fields.get(part), value);
    keep(fields.get(part));
  }
  tell(say("loaded", { count: answers.size }), strays.length && say("strays", { lines: strays.join(", ") }));
}

// A reader follows a byte-order mark by itself. A file that is not Unicode comes from an old Notepad.
function read(file, encoding = "utf-8") {
  if (file.size > LONGEST_FILE) return tell(say("nothing"));
  const reader = new FileReader();
  reader.onload = () =>
    encoding === "utf-8" && reader.result.includes("\ufffd") ? read(file, "windows-1252") : load(reader.result);
  reader.readAsText(file, encoding);
}

async function copy(name) {
  try {
    await navigator.clipboard.writeText(sheet.pastes[name]);
    tell(say("copied"));
  } catch {
    tell(say("notCopied"));
  }
}

form.addEventListener("input", ({ target }) => {
  tell();
  keep(target.matches(".answer") ? target : pick(target));
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("keydown", (event) => {
  const { key, target, isComposing } = event;
  if (key !== "Enter" || isComposing || !target.matches(".answer")) return;
  event.preventDefault();
  const parts = [...form.querySelectorAll(".part")];
  (parts[parts.indexOf(target.closest(".part")) + 1]?.querySelector("input") ?? byId("save")).focus();
});
form.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.copy) copy(dataset.copy);
  if (dataset.download) download(dataset.download, sheet.files[dataset.download]);
});
byId("save").addEventListener("click", save);
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) read(target.files[0]);
  target.value = "";
});
addEventListener("storage", restore);
addEventListener("beforeunload", (event) => unkept && event.preventDefault());
restore();
