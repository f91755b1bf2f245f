// The fields of a sheet. Each change of an answer raises an `answer` event on its `.answer` element.
"use strict";
const byId = (id) => document.getElementById(id);
const form = byId("answers");
const fields = new Map([...form.querySelectorAll(".answer")].map((field) => [field.name, field]));
const optionsOf = (field) => [...field.closest(".part").querySelectorAll(".option input")];
const tell = (...sentences) => (byId("message").textContent = sentences.filter(Boolean).join(" "));

function remark(field, text) {
  const place = byId(`remark-${field.name}`);
  if (place.textContent !== text) place.textContent = text;
}

// Sets an answer, and raises no event.
function fill(field, text) {
  field.value = text;
  const options = optionsOf(field);
  if (!options.length) return;
  const picks = text.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const known = picks.every((pick) => options.some((option) => option.value === pick));
  const fits = known && (picks.length < 2 || (options[0].type === "checkbox" && !picks.includes("none")));
  for (const option of options) option.checked = fits && picks.includes(option.value);
  if (fits) field.value = [...new Set(picks)].join(", ");
  field.parentElement.hidden = fits;
  field.closest(".part").querySelector(".unpick").disabled = !text;
}

function change(field, text) {
  if (text !== field.value) fill(field, text);
  field.dispatchEvent(new Event("answer", { bubbles: true }));
}

form.addEventListener("input", ({ target }) => {
  const field = target.closest(".part")?.querySelector(".answer");
  if (target === field) change(field, field.value);
  if (!target.matches(".option input")) return;
  const agrees = (option) => (option.value === "none") === (target.value === "none");
  const ticked = optionsOf(field).filter((option) => option.checked && agrees(option));
  change(field, ticked.map((option) => option.value).join(", "));
});
form.addEventListener("click", ({ target }) => {
  if (!target.matches(".unpick")) return;
  const field = target.closest(".part").querySelector(".answer");
  optionsOf(field)[0].focus();
  change(field, "");
});
// Enter goes on to the next part, and never sends the form.
form.addEventListener("keydown", (event) => {
  const { key, target, isComposing } = event;
  if (key !== "Enter" || isComposing || !target.matches("input.answer, .option input")) return;
  event.preventDefault();
  const parts = [...form.querySelectorAll(".part")];
  const next = parts[parts.indexOf(target.closest(".part")) + 1];
  (next?.querySelector("input, textarea") ?? document.querySelector(".bar button"))?.focus();
});
for (const field of fields.values()) fill(field, field.value);
