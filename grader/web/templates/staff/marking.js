// Marking by keyboard. No score has a letter in it, so in the points field letters are commands.
"use strict";
{
  const form = document.getElementById("mark");
  const { score, comment, keep } = form.elements;
  const reusable = new Map([...document.querySelectorAll("[data-key]")].map((button) => [button.dataset.key, button]));

  // By whole lines, or "Good" would be found in "Good start, but why?".
  const lines = (text) => `\n${text}\n`;
  const has = (text) => lines(comment.value).includes(lines(text));
  const showUsed = () => {
    for (const button of reusable.values()) button.ariaPressed = has(button.dataset.text);
  };

  // The points that came with a comment go with it. Those that the marker typed stay.
  let suggested = null;
  const toggle = ({ dataset }) => {
    const isUsed = has(dataset.text);
    const text = isUsed ? lines(comment.value).replace(lines(dataset.text), "\n") : `${comment.value}\n${dataset.text}`;
    comment.value = text.trim();
    if (isUsed && suggested === dataset) [score.value, suggested] = ["", null];
    else if (!isUsed && !score.value) [score.value, suggested] = [dataset.score, dataset];
    showUsed();
    score.focus();
    score.select();
  };

  score.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/i.test(event.key)) return;
    event.preventDefault();
    const key = event.key.toLowerCase();
    (reusable.get(key) ?? document.getElementById({ n: "next", p: "previous" }[key]))?.click();
  });
  score.addEventListener("input", () => (suggested = null));
  comment.addEventListener("input", showUsed);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.repeat || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    keep.checked ||= event.shiftKey;
    form.requestSubmit();
  });
  for (const button of reusable.values()) button.addEventListener("click", () => toggle(button));

  showUsed();
  // The answer is read from its top, however long it is.
  score.focus({ preventScroll: true });
  score.select();
}
