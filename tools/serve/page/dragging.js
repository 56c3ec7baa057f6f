// Dragging a man with mouse, pen or finger. A press that does not move stays a click.

import { render } from "./lit-html.js";

const LEAST_DRAG_PIXELS = 6;

/** @param {PointerEvent} event */
function squareUnder(event) {
  const element = document.elementFromPoint(event.clientX, event.clientY);
  return element?.closest("[data-square]")?.getAttribute("data-square") ?? "";
}

/**
 * @param {PointerEvent} start the press
 * @param {unknown} picture of the man
 * @param {object} calls
 * @param {() => void} calls.lift
 * @param {(square: string | null) => void} calls.drop "" is off the board, and null is called off
 */
export function drag(start, picture, calls) {
  const source = start.currentTarget;
  if (!(source instanceof HTMLElement) || start.button !== 0 || !start.isPrimary) return;
  const held = document.createElement("div");
  held.id = "held";
  render(picture, held);
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };

  /** @param {PointerEvent} event */
  const move = (event) => {
    const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    if (!held.isConnected && distance >= LEAST_DRAG_PIXELS) {
      held.style.width = `${document.querySelector("[data-square]")?.clientWidth}px`;
      document.body.append(held);
      calls.lift();
    }
    held.style.left = `${event.clientX}px`;
    held.style.top = `${event.clientY}px`;
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    if (!held.isConnected) return listening.abort();
    // A mouse's drag ends with a click too.
    addEventListener("click", (click) => click.stopPropagation(), options);
    setTimeout(() => listening.abort());
    held.remove();
    calls.drop(event.type === "pointerup" ? squareUnder(event) : null);
  };

  source.setPointerCapture(start.pointerId);
  source.addEventListener("pointermove", move, options);
  source.addEventListener("pointerup", end, options);
  source.addEventListener("pointercancel", end, options);
}
