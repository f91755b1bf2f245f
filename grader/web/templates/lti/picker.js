// Hands the choice to the frame that opened this window (login.js). With no such frame it goes from here.
"use strict";
{
  const ANSWER_MILLISECONDS = 3000;
  document.addEventListener("submit", (event) => {
    if (!window.opener) return;
    event.preventDefault();
    const form = event.target;
    const alone = setTimeout(() => form.submit(), ANSWER_MILLISECONDS);
    addEventListener("message", ({ origin, data }) => {
      if (origin !== location.origin || data !== "taken") return;
      clearTimeout(alone);
      close();
    });
    opener.postMessage({ address: form.action, token: form.elements.JWT.value }, location.origin);
  });
}
