// The PGN files of several games that this tab has opened. The latest outlasts a reload.

/** @import { PgnFile, Shelf } from "./opening.js" */

const KEY = "pgn";

/** @type {Map<string, PgnFile>} */
const files = new Map();

// A browser may refuse its storage, or be out of it. The games are then listed until a reload.
try {
  const { id, bytes, games } = JSON.parse(sessionStorage.getItem(KEY) ?? "");
  files.set(id, { bytes: Uint8Array.from(`${bytes}`, (byte) => byte.charCodeAt(0)), games });
} catch {
  files.clear();
}

/** @type {Shelf} */
export const shelf = {
  get: (id) => files.get(id),
  add(file) {
    const id = Math.random().toString(36).slice(2, 8);
    files.set(id, file);
    const bytes = Array.from(file.bytes, (byte) => String.fromCharCode(byte)).join("");
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ id, bytes, games: file.games }));
    } catch {
      return id;
    }
    return id;
  },
};
