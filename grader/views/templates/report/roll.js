// Searching, narrowing and sorting the list of students. Without this script the whole list is shown.
"use strict";
{
  const [table, search, group, found] = ["roll", "search", "group", "found"].map((id) => document.getElementById(id));
  // "soren" and "AGREN" find Søren Ågren.
  const folded = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ø", "o").replaceAll("æ", "ae");
  const rows = [...table.tBodies[0].rows].map((row) => ({
    row,
    text: folded(`${row.cells[0].textContent} ${row.cells[1].textContent}`),
    groups: row.dataset.groups.split(" "),
  }));
  const alphabet = new Intl.Collator(undefined, { numeric: true });

  const narrow = () => {
    const words = folded(search.value).split(/[\s,]+/);
    for (const { row, text, groups } of rows) {
      row.hidden = !words.every((word) => text.includes(word)) || (group.value !== "" && !groups.includes(group.value));
    }
    found.textContent = `Showing ${rows.filter(({ row }) => !row.hidden).length} of ${rows.length}`;
  };

  const sort = (heading) => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const compare = heading.dataset.sort === "number"
      ? (a, b) => a.dataset.value - b.dataset.value
      : (a, b) => alphabet.compare(a.textContent, b.textContent);
    const cell = ({ row }) => row.cells[heading.cellIndex];
    const sorted = [...rows].sort((a, b) => direction * compare(cell(a), cell(b)));
    table.tBodies[0].replaceChildren();
    for (const { row } of sorted) table.tBodies[0].append(row);
  };

  for (const heading of table.querySelectorAll("[data-sort]")) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: heading.textContent });
    button.addEventListener("click", () => sort(heading));
    heading.replaceChildren(button);
  }
  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.group) return;
    [search.value, group.value] = ["", target.dataset.group];
    narrow();
  });
  search.addEventListener("input", narrow);
  group.addEventListener("input", narrow);
  search.closest("search").hidden = false;
  narrow();
}
