// A message that floats over the page, so that it is seen wherever that is scrolled to.

import { byId, html } from "./dom.js";

/** @typedef {{text: string, button?: [label: string, action: () => void]}} Notice */

/** @param {Notice} [notice] none to take it away */
export function showNotice(notice) {
  const box = byId("notice");
  box.hidden = !notice;
  byId("notice-text").textContent = notice?.text ?? "";
  byId("notice-action").replaceChildren();
  if (notice?.button) {
    const [label, action] = notice.button;
    const button = html("button", { class: "primary" }, label);
    button.addEventListener("click", () => {
      showNotice();
      action();
    });
    byId("notice-action").append(button);
  }
  // A phone's keyboard hides the foot of the screen.
  const typing = document.activeElement instanceof HTMLInputElement;
  box.style.top = typing ? `${(visualViewport?.offsetTop ?? 0) + 8}px` : "";
  box.style.bottom = typing ? "auto" : "";
}

byId("notice-close").addEventListener("click", () => showNotice());
