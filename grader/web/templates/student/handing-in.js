// Attachments, checks and the hand-in. Follows draft.js.
"use strict";

function withFields(values) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ sheet: carried.sheet, ...values })) body.append(name, value);
  return body;
}

// Outside the queue, since a photograph may take minutes and the draft must be saved meanwhile.
async function changeFiles(action, values) {
  await post(carried.base + action, withFields(values));
  noteUnhanded();
  await save();
}

let shownFiles = "", uploads = Promise.resolve();

function showFiles() {
  if (shownFiles === (shownFiles = JSON.stringify(draft.attachments))) return;
  for (const box of form.querySelectorAll(".attachments")) {
    const own = draft.attachments.filter(({ part }) => part === box.dataset.part);
    box.querySelector("ul").replaceChildren(...own.map(({ part, name, copy }) => {
      const remove = element("button", { type: "button", className: "slight", ariaLabel: `${say("remove")} ${name}` }, say("remove"));
      onPress(remove, async () => {
        await changeFiles("detach", { part, copy });
        box.querySelector(".attach").focus();
      });
      return element("li", {}, element("a", { href: `${carried.base}files/${copy}` }, name), remove);
    }));
  }
}

async function attach(part, file) {
  if (file.size > carried.fileBytes) return tell(say("tooLarge"));
  tell(say("uploading", { file: file.name }));
  try {
    await changeFiles("attach", { part, file });
    tell(say("attached", { file: file.name }));
  } catch (error) {
    tell(error instanceof Refusal ? error.message : shared.words.offline);
  }
}

for (const box of form.querySelectorAll(".attachments")) {
  const chooser = box.querySelector("input");
  box.querySelector(".attach").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const [file] = chooser.files;
    if (file) uploads = uploads.then(() => attach(box.dataset.part, file));
    chooser.value = "";
  });
}

function showAttempts(attempts) {
  verdicts = attempts.verdicts;
  showRemarks();
  if (byId("check")) byId("check").textContent = say("check", { left: attempts.left });
}

onPress(byId("check"), async () => {
  await save();
  const attempts = await post(`${carried.base}check`, { sheet: carried.sheet, answers: answersOnPage() });
  showAttempts(attempts);
  tell(attempts.remark || shared.words.checked);
});

const work = () => ({ answers: answersOnPage(), attachments: draft.attachments.map(({ copy }) => copy) });

function doubts() {
  const parts = [...fields.keys()], hasFile = (part) => draft.attachments.some((file) => file.part === part);
  const blank = parts.filter((part) => (readings[part]?.blank ?? true) && !hasFile(part));
  const unreadable = parts.filter((part) => readings[part]?.unreadable);
  const listed = (key, some) => some.length && say(key, { parts: labelsOf(some) });
  return [draft.late, listed("unreadable", unreadable), listed("blank", blank)].filter(Boolean);
}

function confirmed(sentences) {
  const dialog = byId("confirm");
  byId("doubts").replaceChildren(...sentences.map((text) => element("p", { className: "note warn" }, text)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((settle) => dialog.addEventListener("close", () => settle(dialog.returnValue), { once: true }));
}

// What is handed in is what the student saw on pressing the button, or else nothing.
onPress(byId("hand-in"), async () => {
  await uploads;
  const seen = work();
  if (!(await save())) {
    if (clashes.size) byId(`clash-${[...clashes][0]}`).querySelector("button").focus();
    else if (trouble === say("waiting")) tell(say("notHandedIn"));
    return;
  }
  const isEmpty = !Object.keys(draft.answers).length && !draft.attachments.length;
  if (!isEmpty && doubts().length && !(await confirmed(doubts()))) return;
  try {
    location.assign((await post(`${carried.base}hand-in`, { sheet: carried.sheet, ...seen })).url);
  } catch (error) {
    await save();
    tell(error instanceof Refusal ? error.message : say("notHandedIn"));
  }
});

form.addEventListener("draft", showFiles);
showFiles();
showAttempts(carried.attempts);
