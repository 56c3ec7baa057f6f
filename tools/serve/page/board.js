// The board and the palette: drawing them, and turning taps, drags and keys into moves and edits.

import { MAN_NAMES, SQUARES, drawMan, manName, sideName, sideOf } from "./diagram.js";
import { byId, find, html, press, svg } from "./dom.js";
import { makeDraggable } from "./dragging.js";

/** @import { Diagram } from "./diagram.js" */

/**
 * @typedef {object} Scene
 * @property {Diagram} diagram
 * @property {boolean} flipped
 * @property {boolean} editing men go anywhere, and `moves` do not apply
 * @property {string[]} moves the legal ones, in UCI
 * @property {string} lastMove
 * @property {boolean} check
 */

const ERASER = "eraser";

/** @type {Record<string, [columns: number, rows: number]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} uci */
const readMove = (uci) => ({
  uci,
  from: uci.slice(0, 2),
  to: uci.slice(2, 4),
  promotes: uci.length > 4,
});

export class Board {
  /** @type {Scene} */
  #scene = {
    diagram: { men: new Map(), turn: "w" },
    flipped: false,
    editing: false,
    moves: [],
    lastMove: "",
    check: false,
  };
  /** The square of the man picked up, or "". */
  #selected = "";
  /** The palette's man or the eraser, or "". */
  #tool = "";
  /** @type {HTMLElement[]} From the top left, whichever way the board faces. */
  #cells = [];
  /** @type {Map<string, HTMLElement>} */
  #tools = new Map([[ERASER, byId("eraser")]]);
  #calls;

  /**
   * @param {object} calls
   * @param {(uci: string) => void} calls.play
   * @param {(diagram: Diagram) => void} calls.edit
   * @param {() => void} calls.startEditing
   */
  constructor(calls) {
    this.#calls = calls;
    this.#cells = SQUARES.map((_, index) => this.#makeCell(index));
    byId("squares").append(...this.#cells);
    const kinds = Object.keys(MAN_NAMES).join("");
    for (const man of kinds + kinds.toLowerCase()) this.#makePaletteMan(man);
    for (const [tool, button] of this.#tools) {
      button.addEventListener("click", () => {
        this.#calls.startEditing();
        this.#choose("", this.#tool === tool ? "" : tool);
      });
    }
    document.addEventListener("keydown", (event) => event.key === "Escape" && this.#choose("", ""));
  }

  /** @param {Scene} scene */
  show(scene) {
    const moved = scene.lastMove !== this.#scene.lastMove || scene.editing !== this.#scene.editing;
    const kept = !moved && scene.diagram.men.has(this.#selected);
    this.#scene = scene;
    this.preview("");
    this.#choose(kept ? this.#selected : "", scene.editing ? this.#tool : "");
  }

  /** @param {string} uci a move to point out, or "" for none */
  preview(uci) {
    const layer = find("arrows", SVGSVGElement);
    layer.replaceChildren();
    if (!uci) return;
    const { from, to, promotes } = readMove(uci);
    const [x, y] = this.#centre(from);
    const [toX, toY] = this.#centre(to);
    if (promotes) layer.append(svg("circle", { cx: toX, cy: toY, r: 0.44 }));
    if (from === to) return;
    const length = Math.hypot(toX - x, toY - y);
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const neck = length - 0.38;
    const d = `M0.2 -0.08H${neck}V-0.24L${length} 0L${neck} 0.24V0.08H0.2z`;
    layer.append(svg("path", { d, transform: `translate(${x} ${y}) rotate(${degrees})` }));
  }

  /** @param {number} index */
  #squareAt(index) {
    return SQUARES[this.#scene.flipped ? 63 - index : index];
  }

  /** @param {string} square */
  #centre(square) {
    const index = this.#cells.findIndex((cell) => cell.dataset.square === square);
    return [(index % 8) + 0.5, Math.floor(index / 8) + 0.5];
  }

  /** @param {number} index */
  #makeCell(index) {
    const cell = html("button", { tabindex: index === 0 ? 0 : -1 });
    makeDraggable(cell, {
      man: () => this.#movableMan(this.#squareAt(index)),
      lift: () => this.#choose(this.#squareAt(index), ""),
      drop: (square) => this.#drop(square),
    });
    cell.addEventListener("click", () => this.#tap(this.#squareAt(index)));
    // The mouse leaves the focus off the board, so that the arrows go on stepping through the game.
    cell.addEventListener("mousedown", (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
    cell.addEventListener("keydown", (event) => this.#key(event, index));
    cell.addEventListener("focus", () => {
      for (const other of this.#cells) other.tabIndex = other === cell ? 0 : -1;
    });
    return cell;
  }

  /** @param {string} man */
  #makePaletteMan(man) {
    const button = html(
      "button",
      { "aria-label": manName(man), title: manName(man) },
      drawMan(man),
    );
    makeDraggable(button, {
      // A finger that lands here may only mean to scroll.
      man: (byFinger) => (byFinger && this.#tool !== man ? undefined : man),
      lift: () => this.#choose("", ""),
      drop: (square) => square && this.#change("", square, man),
    });
    this.#tools.set(man, button);
    byId("eraser").before(button);
  }

  /** @param {string} square */
  #movableMan(square) {
    const { diagram, editing } = this.#scene;
    const man = diagram.men.get(square);
    return man && (editing || sideOf(man) === diagram.turn) ? man : undefined;
  }

  #selectedMoves() {
    const moves = this.#scene.editing ? [] : this.#scene.moves.map(readMove);
    return moves.filter((move) => move.from === this.#selected);
  }

  /** @param {string} square */
  #tap(square) {
    const tool = this.#tool;
    const move = this.#selectedMoves().find(({ to }) => to === square);
    if (tool === ERASER) this.#change(square, "", "");
    else if (tool) this.#change("", square, tool);
    else if (move) this.#calls.play(move.uci);
    else if (square === this.#selected) this.#choose("", "");
    else if (this.#selected && this.#scene.editing) this.#drop(square);
    else this.#choose(this.#movableMan(square) ? square : "", "");
  }

  /** @param {string | null} square where the selected man is let go */
  #drop(square) {
    const from = this.#selected;
    const man = this.#scene.diagram.men.get(from);
    // A drag that comes back leaves the man picked up, and never promotes it by a slip.
    if (!man || square === from) return;
    const move = this.#selectedMoves().find(({ to }) => to === square);
    this.#choose("", "");
    if (move) this.#calls.play(move.uci);
    else if (this.#scene.editing) this.#change(from, square ?? "", man);
  }

  /**
   * @param {string} from a square to empty, or ""
   * @param {string} to a square for `man`, or ""
   * @param {string} man
   */
  #change(from, to, man) {
    const { diagram } = this.#scene;
    if (!to && !diagram.men.has(from)) return;
    // A king from the palette replaces the one on the board.
    const isKing = man.toUpperCase() === "K";
    const men = new Map([...diagram.men].filter(([, other]) => !isKing || other !== man));
    men.delete(from);
    if (to) men.set(to, man);
    this.#choose("", this.#tool === ERASER ? ERASER : "");
    this.#calls.edit({ men, turn: diagram.turn });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #key(event, index) {
    const step = ARROW_KEYS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const column = (index % 8) + step[0];
      if (column >= 0 && column < 8) this.#cells[index + step[0] + 8 * step[1]]?.focus();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      if (this.#scene.editing) this.#change(this.#squareAt(index), "", "");
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {string} selected
   * @param {string} tool
   */
  #choose(selected, tool) {
    this.#selected = selected;
    this.#tool = tool;
    this.#cells.forEach((cell, index) => this.#drawCell(cell, index));
    for (const [name, button] of this.#tools) press(button, name === tool);
    byId("hint").textContent = this.#hint();
  }

  /**
   * @param {HTMLElement} cell
   * @param {number} index
   */
  #drawCell(cell, index) {
    const { diagram, lastMove, check } = this.#scene;
    const square = this.#squareAt(index);
    const man = diagram.men.get(square) ?? "";
    const move = this.#selectedMoves().find(({ to }) => to === square);
    const general = move?.promotes ? (diagram.turn === "w" ? "F" : "f") : "";
    // A finger's drag would end if the element under it were replaced.
    if (cell.dataset.man !== man) cell.replaceChildren(...(man ? [drawMan(man)] : []));
    cell.querySelector(".offer")?.remove();
    if (general) cell.append(html("span", { class: "offer" }, drawMan(general)));

    const file = index >= 56 ? square[0] : "";
    Object.assign(cell.dataset, { square, man, file, rank: index % 8 ? "" : square[1] });
    cell.classList.toggle("movable", Boolean(this.#movableMan(square)));
    cell.classList.toggle("target", Boolean(move) && !general);
    cell.classList.toggle("last", lastMove.includes(square));
    cell.classList.toggle("check", check && man === (diagram.turn === "w" ? "K" : "k"));
    press(cell, square === this.#selected);
    const label = [square, man && manName(man), move && (general ? "promote here" : "move here")];
    cell.setAttribute("aria-label", label.filter(Boolean).join(", "));
  }

  #hint() {
    const promotions = this.#selectedMoves().filter((move) => move.promotes);
    if (this.#tool === ERASER) return "Tap the men to remove.";
    if (this.#tool) return `Tap a square for the ${manName(this.#tool).toLowerCase()}.`;
    if (this.#scene.editing) return "Move any man, or drag it off the board.";
    if (promotions.some(({ from, to }) => from === to))
      return "To promote, tap it again or a faint general.";
    if (promotions.length) return "To promote, tap a faint general.";
    if (!this.#scene.moves.length) return "No moves are left to play.";
    return `${sideName(this.#scene.diagram.turn)} to move: drag or tap a man.`;
  }
}
