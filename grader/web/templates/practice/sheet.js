// A practice sheet. Follows remarks.js.
"use strict";
let pause;

async function read() {
  readings = await post("read", { answers: answersOnPage() });
  showRemarks();
}

form.addEventListener("answer", () => {
  tell();
  clearTimeout(pause);
  pause = setTimeout(() => read().catch(() => {}), PAUSE); // checking says what is wrong
});

onPress(byId("check"), async () => {
  clearTimeout(pause);
  const marked = await post("mark", { answers: answersOnPage() });
  verdicts = marked.verdicts;
  await read();
  tell(shared.words.checked, marked.score);
});
