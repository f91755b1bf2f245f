// Sends the staff's forms, so that one that is refused keeps what was typed and says why in place.
"use strict";
{
  const TOO_LARGE = "This is more than the server takes. Choose a smaller file, or upload it in parts.";

  const tell = (form, text, tone) => {
    const note = Object.assign(document.createElement("p"), { className: `note prose ${tone}`, textContent: text });
    form.querySelector(".outcome").replaceChildren(note);
    note.scrollIntoView({ block: "nearest" });
  };

  const oversized = (form) => {
    const input = form.querySelector("[data-most-bytes]");
    return input && [...input.files].reduce((sum, file) => sum + file.size, 0) > Number(input.dataset.mostBytes);
  };

  // Resolves to whether the page is being left.
  const send = async (form) => {
    // A field named `action` hides the form's own property.
    const response = await fetch(form.getAttribute("action"), {
      method: "POST",
      body: new FormData(form),
      headers: { Accept: "application/json" },
    });
    if (response.status === 413) return tell(form, TOO_LARGE, "bad");
    const { next, html, error, fields = {} } = await response.json();
    for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
    if (error) tell(form, error[0].toUpperCase() + error.slice(1), response.status === 409 ? "warn" : "bad");
    if (html) form.querySelector(".outcome").innerHTML = html;
    if (next) location.assign(next);
    return Boolean(next);
  };

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("form.staff")) return;
    event.preventDefault();
    if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
    if (oversized(form)) return tell(form, TOO_LARGE, "bad");
    form.ariaBusy = "true";
    const slow = setTimeout(() => tell(form, "Working …", "quiet"), 700);
    const leaving = await send(form).catch(() =>
      tell(form, "The server did not answer. Load the page in another tab to see whether this was taken.", "bad"),
    );
    clearTimeout(slow);
    if (!leaving) form.ariaBusy = null;
  });

  addEventListener("pageshow", () => document.querySelector("[aria-busy]")?.removeAttribute("aria-busy"));

  // A held key must not confirm a warning that nobody has read. On paper, Enter goes down the answers.
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    if (event.key !== "Enter" || !target.matches("form.staff :is(input, button)")) return;
    if (event.repeat) return event.preventDefault();
    const fields = [...target.form.querySelectorAll(".paper input[type=text]")];
    const following = fields.includes(target) && fields[fields.indexOf(target) + 1];
    if (following) {
      event.preventDefault();
      following.focus();
      following.select();
    }
  });

  document.addEventListener("click", ({ target }) => {
    const choice = target.closest(".choices > details > summary")?.parentElement;
    for (const other of choice?.parentElement.querySelectorAll("details") ?? []) other.open &&= other === choice;
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.matches("[data-copy]")) return;
    const field = target.previousElementSibling;
    field.select();
    // Without HTTPS there is no clipboard, and the link is left selected.
    await navigator.clipboard?.writeText(field.value);
    target.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
  });
}
