// Text in and out: a typed move, the FEN field, and PGN that is pasted, dropped, chosen or saved.

import { getPgn } from "./api.js";
import { byId, find, html } from "./dom.js";
import { Field } from "./field.js";
import { playTyped } from "./playing.js";
import { openFen, openPgn } from "./starting.js";

/** @import { Shown, Task } from "./session.js" */

/** A tag pair or a numbered move. */
const PGN = /\[\s*\w+\s+"|(^|\s)1\.+\s*[a-z]/i;
/** Several ranks, as in even a mistyped FEN. */
const FEN = /\/.*\//;

const moveBox = find("move", HTMLInputElement);
const fileBox = find("pgn-file", HTMLInputElement);
const gameBox = find("pgn-game", HTMLSelectElement);

/** @type {Task} */
async function save({ game, view }) {
  if (!view) return undefined;
  const href = URL.createObjectURL(
    new Blob([await getPgn(game)], { type: "application/x-chess-pgn" }),
  );
  html("a", { href, download: "sittuyin.pgn" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return undefined;
}

export class TextEntry {
  #fen = new Field("fen");
  /** The PGN last opened, for choosing another of its games. */
  #pgn = new Blob();
  #calls;

  /** @param {{run: (task: Task) => void, open: (task: Task) => void}} calls */
  constructor(calls) {
    this.#calls = calls;
    for (const form of document.forms) form.addEventListener("submit", (e) => e.preventDefault());
    byId("move-form").addEventListener("submit", () => this.#submitMove());
    byId("fen-form").addEventListener("submit", () => this.#submitFen());
    byId("save-pgn").addEventListener("click", () => calls.run(save));
    byId("open-pgn").addEventListener("click", () => fileBox.click());
    fileBox.addEventListener("change", () => {
      if (fileBox.files?.[0]) this.#openPgn(fileBox.files[0]);
      fileBox.value = "";
    });
    gameBox.addEventListener("change", () => this.#openPgn(this.#pgn, gameBox.selectedIndex + 1));
    document.addEventListener("paste", (event) => {
      const oneMove = /^\s*[\d.]*\s*[\w=+#]+\s*$/.test(
        event.clipboardData?.getData("text/plain") ?? "",
      );
      if (!oneMove && this.#take(event.clipboardData)) event.preventDefault();
    });
    // Left to the browser, a drop would leave the page for the file.
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      this.#take(event.dataTransfer);
    });
  }

  /** @param {Shown} shown */
  show({ game, view }) {
    this.#fen.show(view?.answer.fen ?? game.fen);
  }

  /**
   * Opens a whole PGN or FEN, wherever the caret is. False for anything else.
   * @param {DataTransfer | null} data
   */
  #take(data) {
    const text = data?.getData("text/plain") ?? "";
    if (data?.files[0]) {
      this.#openPgn(data.files[0]);
    } else if (PGN.test(text)) {
      this.#openPgn(new Blob([text]));
    } else if (FEN.test(text) && !text.includes("://")) {
      this.#fen.type(text.trim());
      this.#submitFen();
    } else {
      return false;
    }
    return true;
  }

  #submitMove() {
    const typed = moveBox.value.trim();
    moveBox.value = "";
    if (!typed) return;
    this.#calls.run((shown) =>
      playTyped(typed)(shown).catch((error) => {
        // It comes back to be mended, unless the next move is being typed.
        if (!moveBox.value) moveBox.setRangeText(typed, 0, 0, "select");
        throw error;
      }),
    );
  }

  #submitFen() {
    const typed = this.#fen.input.value;
    this.#calls.open(async (shown) => {
      const change = await openFen(typed)(shown);
      this.#fen.accept(typed);
      return change;
    });
  }

  /** @param {Blob} pgn */
  #openPgn(pgn, number = 1) {
    this.#calls.open(
      openPgn(pgn, number, (games) => {
        this.#pgn = pgn;
        const names = Array.from({ length: games }, (_, i) => `Game ${i + 1} of ${games}`);
        gameBox.replaceChildren(...names.map((name) => html("option", {}, name)));
        gameBox.selectedIndex = number - 1;
        gameBox.hidden = games < 2;
      }),
    );
  }
}
