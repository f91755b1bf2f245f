// In a platform's frame a browser may block our cookies, so the sign-in goes on in a window of its own.
"use strict";
{
  const form = document.getElementById("onward");
  if (window === top) form.submit();
  else {
    Object.assign(form, { target: "_blank", rel: "opener" });
    form.addEventListener("submit", () => {
      // A platform honours each request once.
      form.querySelector("button").hidden = true;
      document.getElementById("opened").hidden = false;
    });
  }

  // A platform takes the assignment that was picked only from its own frame.
  addEventListener("message", ({ origin, source, data }) => {
    if (origin !== location.origin || !data?.token) return;
    form.replaceChildren(Object.assign(document.createElement("input"), { type: "hidden", name: "JWT", value: data.token }));
    Object.assign(form, { action: data.address, target: "_self" });
    source.postMessage("taken", origin);
    form.submit();
  });
}
