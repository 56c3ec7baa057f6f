// The board and the palette: drawing them, and turning taps, drags and keys into moves and edits.

import {
  MAN_NAMES,
  SQUARES,
  diagramAfter,
  manName,
  sideName,
  sideOf,
  writeDiagram,
} from "./diagram.js";
import { drag } from "./dragging.js";
import { html, nothing, svg } from "./lit-html.js";
import { play } from "./playing.js";
import { lineOf } from "./record.js";
import { edit, setEditing } from "./setting.js";

/** @import { Diagram } from "./diagram.js" */
/** @import { Page } from "./screen.js" */

const ERASER = "eraser";
const KINDS = Object.keys(MAN_NAMES).join("");

/** @type {Record<string, [columns: number, rows: number]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** What the user is about to do on the board. */
export class Hand {
  /** The square of the man picked up, or "". */
  square = "";
  /** The position in which he was, or in which `preview` was pointed at. */
  position = "";
  lifted = false;
  /** The palette's man or the eraser, or "". */
  tool = "";
  /** A move that is pointed at, or "". */
  preview = "";
  /** The cell that Tab goes to. */
  cell = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** @param {Partial<Hand>} fields */
  set(fields) {
    Object.assign(this, fields);
    this.#changed();
  }

  letGo() {
    this.set({ square: "", tool: "", lifted: false });
  }
}

/**
 * @typedef {object} Scene
 * @property {Page} page
 * @property {Diagram} diagram
 * @property {string} position
 * @property {string} selected
 * @property {string} tool
 * @property {string[] | null} moves the legal ones, or null until the server has listed them
 * @property {string[]} offered those of the selected man
 * @property {string} lastMove
 * @property {boolean} check
 */

/**
 * @param {Page} page
 * @returns {Scene}
 */
function sceneOf(page) {
  const { session, state, view, hand, editing } = page;
  const diagram = session.diagram();
  const position = writeDiagram(diagram);
  const known = view && writeDiagram(diagramAfter(view.fen, [])) === position ? view : null;
  const moves = known && (known.position?.answer.moves ?? []).map(({ uci }) => uci);
  const selected = hand.position === position ? hand.square : "";
  return {
    page,
    diagram,
    position,
    selected,
    tool: editing ? hand.tool : "",
    moves,
    offered: (editing || !moves ? [] : moves).filter((uci) => uci.slice(0, 2) === selected),
    lastMove: lineOf(state)[state.ply - 1]?.move ?? "",
    check: Boolean(known?.position?.check) && known?.position?.judged_ply === state.ply,
  };
}

/** @param {string} man */
const drawMan = (man) =>
  html`<svg class="man side-${sideOf(man)}" viewBox="0 0 100 100" aria-hidden="true">
    <use href="#${man.toUpperCase()}"></use>
  </svg>`;

/**
 * @param {Scene} scene
 * @param {string} square
 */
function movableMan({ diagram, page }, square) {
  const man = diagram.men.get(square);
  return man && (page.editing || sideOf(man) === diagram.turn) ? man : undefined;
}

/**
 * @param {Scene} scene
 * @param {string} from a square to empty, or ""
 * @param {string} to a square for `man`, or ""
 * @param {string} man
 */
function change({ page, tool }, from, to, man) {
  page.hand.set({ square: "", lifted: false, tool: tool === ERASER ? ERASER : "" });
  // A king from the palette replaces the one on the board.
  const isKing = man.toUpperCase() === "K";
  page.session.run(
    edit(({ men: before, turn }) => {
      const men = new Map([...before].filter(([, other]) => !isKing || other !== man));
      men.delete(from);
      return { men: to ? men.set(to, man) : men, turn };
    }),
  );
}

/**
 * @param {Scene} scene
 * @param {string} from
 * @param {string} to "" is off the board
 */
function moveMan(scene, from, to) {
  const { page, diagram } = scene;
  if (page.editing) return change(scene, from, to, diagram.men.get(from) ?? "");
  page.hand.letGo();
  if (to) page.session.run(play(from + to, diagram));
}

/**
 * @param {Scene} scene
 * @param {string} square
 */
function tap(scene, square) {
  const { page, tool, selected, moves, offered, position } = scene;
  const man = movableMan(scene, square);
  const isMove = offered.some((uci) => uci.slice(2, 4) === square);
  const mayGo = selected && selected !== square && (page.editing || (!moves && !man));
  if (tool === ERASER) change(scene, square, "", "");
  else if (tool) change(scene, "", square, tool);
  else if (isMove || mayGo) moveMan(scene, selected, square);
  else page.hand.set({ square: man && square !== selected ? square : "", position, preview: "" });
}

/**
 * @param {Scene} scene
 * @param {string} square
 * @param {PointerEvent} event
 */
function press(scene, square, event) {
  const { hand } = scene.page;
  const man = movableMan(scene, square);
  if (!man) return;
  drag(event, drawMan(man), {
    lift: () => hand.set({ square, position: scene.position, tool: "", lifted: true, preview: "" }),
    // A drag that comes back leaves the man picked up, and never promotes it by a slip.
    drop: (to) =>
      to === null || to === square ? hand.set({ lifted: false }) : moveMan(scene, square, to),
  });
}

/**
 * Arrow keys move the focus among the buttons of a grid.
 * @param {KeyboardEvent} event
 * @param {number} columns
 */
function moveFocus(event, columns) {
  const step = ARROW_KEYS[event.key];
  const { target, currentTarget: grid } = event;
  if (!step || event.altKey || event.ctrlKey || event.metaKey || !(grid instanceof Element)) return;
  event.preventDefault();
  const buttons = [...grid.querySelectorAll("button")];
  const index = buttons.findIndex((button) => button === target);
  const column = (index % columns) + step[0];
  if (column >= 0 && column < columns) buttons[index + step[0] + columns * step[1]]?.focus();
}

/**
 * @param {Scene} scene
 * @param {string} square
 * @param {number} index from the top left, whichever way the board faces
 */
function cell(scene, square, index) {
  const { page, diagram, selected } = scene;
  const man = diagram.men.get(square) ?? "";
  const move = scene.offered.find((uci) => uci.slice(2, 4) === square);
  const general = move?.[4] ? (diagram.turn === "w" ? "F" : "f") : "";
  const classes = [
    movableMan(scene, square) && "movable",
    move && !general && "target",
    scene.lastMove.includes(square) && "last",
    scene.check && man === (diagram.turn === "w" ? "K" : "k") && "check",
    page.hand.lifted && square === selected && "lifted",
  ];
  const label = [square, man && manName(man), move && (general ? "promote here" : "move here")];
  /** @param {KeyboardEvent} event */
  const key = (event) => {
    if (page.editing && ["Delete", "Backspace"].includes(event.key)) change(scene, square, "", "");
  };
  return html`<button
    class=${classes.filter(Boolean).join(" ")}
    tabindex=${index === page.hand.cell ? 0 : -1}
    data-square=${square}
    data-man=${man}
    data-file=${index >= 56 ? square[0] : ""}
    data-rank=${index % 8 ? "" : square[1]}
    aria-label=${label.filter(Boolean).join(", ")}
    aria-pressed=${square === selected}
    @click=${() => tap(scene, square)}
    @pointerdown=${press.bind(null, scene, square)}
    @keydown=${key}
    @focus=${() => page.hand.set({ cell: index })}
  >
    ${man ? drawMan(man) : nothing}${general ? html`<span class="offer">${drawMan(general)}</span>` : nothing}
  </button>`;
}

/**
 * @param {string} uci
 * @param {string[]} squares in the order drawn
 */
function arrow(uci, squares) {
  const [[x, y], [toX, toY]] = [uci.slice(0, 2), uci.slice(2, 4)].map((square) => {
    const index = squares.indexOf(square);
    return [(index % 8) + 0.5, Math.floor(index / 8) + 0.5];
  });
  const length = Math.hypot(toX - x, toY - y);
  const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
  const neck = length - 0.38;
  const shape = `M0.2 -0.08H${neck}V-0.24L${length} 0L${neck} 0.24V0.08H0.2z`;
  return [
    uci[4] ? svg`<circle cx=${toX} cy=${toY} r="0.44" />` : nothing,
    length ? svg`<path d=${shape} transform="translate(${x} ${y}) rotate(${degrees})" />` : nothing,
  ];
}

/** @param {Scene} scene */
function hint({ page, tool, offered, moves, diagram }) {
  const promotions = offered.filter((uci) => uci[4]);
  if (tool === ERASER) return "Tap the men to remove.";
  if (tool) return `Tap a square for the ${manName(tool).toLowerCase()}.`;
  if (page.editing) return "Move any man, or drag it off the board.";
  if (promotions.some((uci) => uci.slice(0, 2) === uci.slice(2, 4)))
    return "To promote, tap it again or a faint general.";
  if (promotions.length) return "To promote, tap a faint general.";
  if (page.view && !page.view.position) return `${sideName(diagram.turn)} is to place a man.`;
  if (moves && !moves.length) return "No moves are left to play.";
  return `${sideName(diagram.turn)} to move: drag or tap a man.`;
}

/**
 * The mouse leaves the focus off the board, so that the arrows go on stepping through the game.
 * @param {MouseEvent} event
 */
function withoutFocus(event) {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** @param {Page} page */
export function board(page) {
  const scene = sceneOf(page);
  const squares = page.state.flipped ? [...SQUARES].reverse() : SQUARES;
  const { preview, position } = page.hand;
  return html`<div id="board">
      <svg viewBox="0 0 8 8" aria-hidden="true">
        <path class="diagonals" d="M0 0L8 8M8 0L0 8" />
      </svg>
      <div
        id="squares"
        role="group"
        aria-label="Board"
        @mousedown=${withoutFocus}
        @keydown=${(/** @type {KeyboardEvent} */ event) => moveFocus(event, 8)}
      >
        ${squares.map((square, index) => cell(scene, square, index))}
      </div>
      <svg id="arrows" viewBox="0 0 8 8" aria-hidden="true">
        ${preview && position === scene.position ? arrow(preview, squares) : nothing}
      </svg>
    </div>
    <p id="hint" aria-live="polite">${hint(scene)}</p>`;
}

/** @param {Page} page */
export function palette(page) {
  const { hand, session } = page;
  const scene = sceneOf(page);
  /** @param {string} tool */
  const choose = (tool) => () => {
    session.run(setEditing(true));
    hand.set({ square: "", tool: scene.tool === tool ? "" : tool });
    // On a phone the palette now moves up to the board.
    if (!page.editing)
      setTimeout(() => document.getElementById("board")?.scrollIntoView({ block: "nearest" }));
  };
  /** @param {string} man */
  const pressMan = (man) => (/** @type {PointerEvent} */ event) => {
    // A finger that lands here may only mean to scroll.
    if (event.pointerType === "touch" && scene.tool !== man) return;
    drag(event, drawMan(man), {
      lift: () => hand.letGo(),
      drop: (square) => square && change(scene, "", square, man),
    });
  };
  const men = [...(KINDS + KINDS.toLowerCase())];
  return html`<div
    id="palette"
    role="group"
    aria-label="Men to add"
    @keydown=${(/** @type {KeyboardEvent} */ event) => moveFocus(event, men.length + 1)}
  >
    ${men.map((man) => html`<button aria-label=${manName(man)} title=${manName(man)} aria-pressed=${scene.tool === man} @click=${choose(man)} @pointerdown=${pressMan(man)}>${drawMan(man)}</button>`)}
    <button
      id="eraser"
      aria-label="Remove men"
      title="Remove men"
      aria-pressed=${scene.tool === ERASER}
      @click=${choose(ERASER)}
    >
      <svg viewBox="0 0 16 16">
        <path d="M2.5 4h11M6 4V2h4v2M4 4l.7 10h6.6L12 4M6.8 7v4.5M9.2 7v4.5" />
      </svg>
    </button>
  </div>`;
}
