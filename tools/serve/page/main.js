// Joins the session to the browser: the screen, the address, the keys, the clipboard and the clock.

import { readAddress } from "./address.js";
import { Hand } from "./board.js";
import { Drafts } from "./drafts.js";
import { History } from "./history.js";
import { render } from "./lit-html.js";
import { arrive, isOpenable, openPgn, openText } from "./opening.js";
import { replayNext, stepBack, stepForward } from "./playing.js";
import { headline, screen } from "./screen.js";
import { Session } from "./session.js";
import { shelf } from "./shelf.js";

/** @import { Page } from "./screen.js" */

/** An answer that takes less than this needs no sign of waiting, which would only flicker. */
const PATIENCE_MILLISECONDS = 250;
const REPLAY_MILLISECONDS = 500;
const POLL_MILLISECONDS = 1000;

// The men are part of the document, so that drawing one never needs the server.
const men = await (await fetch("page/men.svg")).text();
const sprite = new DOMParser().parseFromString(men, "image/svg+xml").documentElement;
sprite.id = "men";
document.body.append(sprite);

/** While a button is held down, so that nothing moves or changes its meaning under the hand. */
let frozen = false;
let drawing = false;
let slow = false;
let drawTimer = 0;
let slowTimer = 0;
let replayTimer = 0;
/** @type {Element | null | undefined} */
let shownStep;
/** @type {string | undefined} */
let listedFen;

const session = new Session(
  readAddress(location.href),
  (url, request) => fetch(url, request),
  changed,
);
const browserHistory = new History((address) => session.runInstead(arrive(address)), draw);
const hand = new Hand(() => {
  frozen = false;
  draw();
});
const drafts = new Drafts(session, draw);

/** @returns {Page} */
function page() {
  const refused = Boolean(session.failure?.isRefusal);
  return {
    session,
    state: session.state,
    view: session.failure ? null : session.view.last,
    editing: session.state.editing || refused,
    slow,
    busy: session.busy || browserHistory.lags,
    hand,
    drafts,
  };
}

function draw() {
  if (frozen) return;
  // Taking a focused element away runs its handlers, which may ask for another drawing.
  if (drawing) return queueMicrotask(draw);
  drawing = true;
  const shown = page();
  const list = document.activeElement?.closest("#line, #moves");
  try {
    render(screen(shown), document.body);
  } finally {
    drawing = false;
  }
  document.title = `${headline(shown).words[0]} · Sittuyin endgames`;
  followPosition(shown, list);
}

/**
 * Scrolls the two lists of moves, and keeps the focus in the one that had it.
 * @param {Page} shown
 * @param {Element | null | undefined} focused
 */
function followPosition({ view }, focused) {
  const [line, moves] = ["line", "moves"].map((id) => document.getElementById(id));
  const step = line?.querySelector("button[aria-current=true]");
  const [stepChanged, movesChanged] = [step !== shownStep, view?.fen !== listedFen];
  [shownStep, listedFen] = [step, view?.fen];
  if (line && stepChanged) {
    line.scrollTop = step instanceof HTMLElement ? step.offsetTop - line.clientHeight / 2 : 0;
    if (focused === line && step instanceof HTMLElement) step.focus({ preventScroll: true });
  }
  if (moves && movesChanged) {
    moves.scrollTop = 0;
    if (focused === moves) moves.querySelector("button")?.focus({ preventScroll: true });
  }
}

function changed() {
  browserHistory.follow(session.state);
  if (session.waiting) {
    slowTimer ||= setTimeout(() => {
      slow = true;
      draw();
    }, PATIENCE_MILLISECONDS);
  } else {
    clearTimeout(slowTimer);
    slowTimer = 0;
    slow = false;
  }
  if (session.replaying && !session.waiting)
    replayTimer ||= setTimeout(() => {
      replayTimer = 0;
      session.run(replayNext);
    }, REPLAY_MILLISECONDS);
  // One action makes several changes, which share a drawing.
  drawTimer ||= setTimeout(() => {
    drawTimer = 0;
    draw();
  });
}

// A finger's mouse events come after its pointer events, and the click straight after those.
for (const type of ["pointerdown", "mousedown"])
  addEventListener(
    type,
    (event) => {
      const { target } = event;
      if (target instanceof Element && target.closest("input, label, select")) return;
      frozen = event instanceof MouseEvent && event.button === 0;
      // A number is taken when its field loses the focus, which a tap need not bring about.
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    },
    { capture: true },
  );
for (const type of ["pointerup", "pointercancel", "mouseup", "contextmenu", "blur", "pointermove"])
  addEventListener(type, (event) => {
    // A press on a scroll bar may end with no event of its own.
    const held = type === "pointermove" && event instanceof PointerEvent && event.buttons;
    if (!frozen || held) return;
    frozen = false;
    setTimeout(draw);
  });

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") hand.letGo();
  const inField = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  const typing = inField && !(target.id === "move" && !target.value);
  if (event.defaultPrevented || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (key.toLowerCase() !== "z" || (inField && drafts.has(target.id))) return;
    if (event.shiftKey) session.redo();
    else session.undo();
  } else if (typing || page().editing) {
    return;
  } else if (key === "ArrowLeft" || key === "ArrowRight") {
    session.run(key === "ArrowLeft" ? stepBack : stepForward);
  } else {
    if (/^[a-z]$/i.test(key)) document.getElementById("move")?.focus();
    return;
  }
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!link || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const href = link.getAttribute("href") ?? "";
  if (href.startsWith("#")) {
    // Scrolling is no step in the history.
    document.getElementById(href.slice(1))?.scrollIntoView();
  } else if (href.startsWith("?")) {
    session.runInstead(arrive(href));
    document.getElementById("page")?.scrollTo(0, 0);
  } else {
    return;
  }
  event.preventDefault();
});

/**
 * Opens a whole PGN, FEN or link, wherever the caret is. False for anything else.
 * @param {DataTransfer | null} data
 */
function take(data) {
  const text = data?.getData("text/plain") ?? "";
  const oneMove = /^\s*[\d.]*\s*[\w=+#@]+\s*$/.test(text);
  if (data?.files[0]) session.runInstead(openPgn(data.files[0], shelf));
  else if (oneMove || !isOpenable(text)) return false;
  else drafts.submit("fen", text.trim(), openText(text, shelf), { instead: true });
  return true;
}

document.addEventListener("paste", (event) => take(event.clipboardData) && event.preventDefault());
// Left to the browser, a drop would leave the page for the file.
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  take(event.dataTransfer);
});

setInterval(() => document.hidden || session.poll(), POLL_MILLISECONDS);
changed();
