// Saving, loading and drafts. Answers are carried as typed: what one means is for `grader` alone to say.
"use strict";
const sheet = JSON.parse(byId("carried").textContent);
const words = JSON.parse(byId("words").textContent);
const all = [...fields.values()];
const byLabel = new Map(all.flatMap((field) => [field.name, field.dataset.label].map((name) => [name.toLowerCase(), field])));
const inPreview = top !== self || (origin === "null" && location.protocol !== "file:");
const LONGEST_FILE = 1e6;
const PAUSE = 1200; // milliseconds without typing, before a half-written answer is remarked on
let unsaved = false, pause;

const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const labels = (some) => some.map((field) => field.dataset.label).join(", ");
const isProse = (field) => field.matches("textarea");
const answerIn = (field) => field.value.replace(/[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]/g, isProse(field) ? "\n" : "  ").trim();

// Checking. The patterns are those of safe_forms.py.

function isSafe(name, text) {
  const found = text.match(new RegExp(`^(?:${sheet.safe[name].pattern})$`));
  if (!found || isProse(fields.get(name))) return Boolean(found);
  const [low, high] = found.slice(1).map((bound) => bound && Number(bound.replace(",", ".")));
  let depth = 0;
  const paired = [...text].every((sign) => (depth += (sign === "(") - (sign === ")")) >= 0) && !depth;
  return paired && !(low >= high);
}

const blanks = () => all.filter((field) => !answerIn(field));
const doubtful = () => all.filter((field) => answerIn(field) && !isSafe(field.name, answerIn(field)));

// The field that is `typing` loses a warning at once, but gets one only after a pause.
function review(typing) {
  const doubts = doubtful();
  for (const field of all) {
    const inDoubt = doubts.includes(field);
    if (inDoubt && field === typing) continue;
    field.setAttribute("aria-invalid", inDoubt);
    remark(field, inDoubt ? `${say("doubt")} ${sheet.safe[field.name].advice}` : "");
  }
  const count = say("count", { done: all.length - blanks().length - doubts.length, all: all.length });
  byId("count").textContent = count + (doubts.length ? ` · ${say("toCheck", { count: doubts.length })}` : "");
}

// The draft exists only while its box is ticked. It has one entry a part, so that a second tab cannot wipe
// out the work of the first.

const draftKey = (field) => `grader ${sheet.code} ${sheet.student} ${field.name}`;

function keep(some) {
  try {
    for (const field of some) localStorage.setItem(draftKey(field), field.value);
  } catch {
    byId("keep").checked = false;
    tell(say("noDraft"));
  }
}

function forget() {
  byId("keep").checked = false;
  try {
    for (const field of all) localStorage.removeItem(draftKey(field));
  } catch {} // a browser that refuses storage has no draft
}

function restore() {
  try {
    const kept = all.map((field) => [field, localStorage.getItem(draftKey(field))]).filter(([, text]) => text !== null);
    byId("keep").checked = kept.length > 0;
    for (const [field, text] of kept) if (text !== field.value) fill(field, text);
  } catch {}
  review();
}

// Another tab's draft is taken up only by a page that keeps one itself, or has nothing to lose.
function follow() {
  if (byId("keep").checked || blanks().length === all.length) restore();
}

function clear() {
  if (!confirm(say("clear"))) return;
  forget();
  for (const field of all) change(field, "");
  unsaved = false;
  tell(say("cleared"));
}

// Files

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: name.endsWith(".csv") ? "text/csv" : "text/plain" }));
  link.download = name;
  link.click();
}

// Prose stands between <<< and >>>, which are made longer than any such run in it.
function answerLine(field) {
  const text = answerIn(field);
  if (!isProse(field)) return `${field.name} = ${text}`;
  const width = 1 + Math.max(2, ...(text.match(/<{3,}|>{3,}/g) ?? []).map((run) => run.length));
  return `${field.name} = ${"<".repeat(width)}\n${text}\n${">".repeat(width)}`;
}

function save() {
  const filled = (line, name) => (fields.has(name) ? answerLine(fields.get(name)) : line);
  byId("text").value = sheet.files["answers.txt"].replace(/^(\S+) = (?:<<<\n\n>>>)?$/gm, filled);
  download(sheet.file, byId("text").value);
  byId("by-hand").hidden = false;
  byId("by-hand").open = inPreview;
  if (inPreview) byId("text").focus();
  else unsaved = false;
  const done = inPreview ? say("blocked") : say("saved", { file: sheet.file });
  tell(done, blanks().length && say("blank", { parts: labels(blanks()) }));
}

function checkAndSave() {
  review();
  const doubts = doubtful();
  byId("anyway").hidden = !doubts.length;
  if (!doubts.length) return save();
  tell(say("doubts", { parts: labels(doubts) }));
  doubts[0].focus();
}

// Each line's number, label and answer. Prose runs on to its closing fence.
function* entries(text) {
  const lines = text.split(/\r\n?|\n/);
  for (let index = 0; index < lines.length; index++) {
    const number = index + 1;
    let [, label, value] = lines[index].match(/^([^=:]*)[=:]?(.*)$/s).map((piece) => piece.trim());
    if (!lines[index].trim() || label.startsWith("#")) continue;
    const width = value.match(/^<{3,}/)?.[0].length;
    if (width) {
      const closer = new RegExp(`(?<!>)>{${width}}\\s*$`), prose = [value.slice(width)];
      while (!closer.test(prose.at(-1)) && index + 1 < lines.length) prose.push(lines[++index]);
      value = prose.join("\n").replace(closer, "").trim();
    }
    yield [number, label, value];
  }
}

function load(text) {
  const answers = new Map(), strays = [];
  for (const [number, label, value] of entries(text)) {
    const field = byLabel.get(label.toLowerCase());
    const own = new Map([["sheet", sheet.code], ["student", sheet.student]]).get(label.toLowerCase());
    if (own !== undefined) {
      const bare = (id) => id.replace(/(^|\s)#.*/, "").replace(/^["'“”\s]+|["'“”,;\s]+$/g, "").toLowerCase();
      if (bare(value) && bare(value) !== bare(own)) return tell(say("otherSheet"));
    } else if (!field || (value && answers.has(field))) strays.push(number);
    else if (value) answers.set(field, isProse(field) ? value : value.replaceAll("\n", "  "));
  }
  if (!answers.size) return tell(say("nothing"));
  const clashes = [...answers.keys()].filter((field) => !["", answers.get(field)].includes(answerIn(field)));
  if (clashes.length && !confirm(say("replace", { parts: labels(clashes) }))) return;
  for (const [field, value] of answers) change(field, value);
  review();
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

form.addEventListener("answer", ({ target }) => {
  unsaved = true;
  byId("anyway").hidden = byId("by-hand").hidden = true;
  byId("text").value = "";
  tell();
  if (byId("keep").checked) keep([target]);
  review(target);
  clearTimeout(pause);
  pause = setTimeout(() => review(), PAUSE);
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.copy) copy(dataset.copy);
  if (dataset.download) download(dataset.download, sheet.files[dataset.download]);
});
byId("keep").addEventListener("change", ({ target }) => (target.checked ? keep(all) : forget()));
byId("clear").addEventListener("click", clear);
byId("save").addEventListener("click", checkAndSave);
byId("anyway").addEventListener("click", () => {
  byId("save").focus();
  byId("anyway").hidden = true;
  save();
});
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) read(target.files[0]);
  target.value = "";
});
addEventListener("storage", follow);
addEventListener("beforeunload", (event) => unsaved && !byId("keep").checked && event.preventDefault());
byId("preview").hidden = !inPreview;
restore();
if (blanks().length < all.length) tell(say("restored"));
