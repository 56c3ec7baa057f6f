// Dragging a man with mouse, pen or finger. A press that does not move stays a click.

import { drawMan } from "./diagram.js";

const LEAST_DRAG_PIXELS = 6;

/**
 * @param {PointerEvent} event
 * @returns {string | null}
 */
function squareUnder(event) {
  const element = document.elementFromPoint(event.clientX, event.clientY);
  return element?.closest("[data-square]")?.getAttribute("data-square") ?? null;
}

/**
 * @param {HTMLElement} source
 * @param {object} calls
 * @param {(byFinger: boolean) => string | undefined} calls.man the man that can be taken from it now
 * @param {() => void} calls.lift
 * @param {(square: string | null) => void} calls.drop null is off the board
 */
export function makeDraggable(source, calls) {
  let dragged = false;
  source.addEventListener(
    "click",
    (event) => {
      // A drag ends with a click too. The keyboard's clicks have a detail of 0.
      if (dragged && event.detail) event.stopImmediatePropagation();
    },
    { capture: true },
  );

  source.addEventListener("pointerdown", (start) => {
    dragged = false;
    const man = calls.man(start.pointerType === "touch");
    if (!man || start.button !== 0 || !start.isPrimary) return;
    const held = drawMan(man);
    held.classList.add("held");
    const listening = new AbortController();
    const options = { signal: listening.signal };

    /** @param {PointerEvent} event */
    const move = (event) => {
      const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
      if (!dragged && distance >= LEAST_DRAG_PIXELS) {
        dragged = true;
        held.style.width = `${document.querySelector("[data-square]")?.clientWidth}px`;
        document.body.append(held);
        source.classList.add("lifted");
        calls.lift();
      }
      held.style.left = `${event.clientX}px`;
      held.style.top = `${event.clientY}px`;
    };

    /** @param {PointerEvent} event */
    const end = (event) => {
      listening.abort();
      held.remove();
      source.classList.remove("lifted");
      if (dragged && event.type === "pointerup") calls.drop(squareUnder(event));
    };

    source.setPointerCapture(start.pointerId);
    source.addEventListener("pointermove", move, options);
    source.addEventListener("pointerup", end, options);
    source.addEventListener("pointercancel", end, options);
  });
}
