// Tasks that open a position or a game, and the one that saves it.

import { opened, readAddress } from "./address.js";
import { Failure, MOST_PGN_BYTES, tooLong, urlOf, viewUrl } from "./api.js";
import { fileName, writePgn } from "./pgn.js";
import { NO_CLOCKS, newRecord, tagOf } from "./record.js";
import { sentence } from "./verdict.js";

/** @import { State } from "./address.js" */
/** @import { GameRecord } from "./record.js" */
/** @import { Change, Session, Task } from "./session.js" */
/** @import { Heading, PgnGame } from "./types.js" */

/** @typedef {{bytes: Uint8Array<ArrayBuffer>, games: Heading[]}} PgnFile */

/** @typedef {{get(id: string): PgnFile | undefined, add(file: PgnFile): string}} Shelf */

/** A tag pair or a numbered move. */
const PGN = /\[\s*\w+\s+"|(^|\s)\d+\.+\s*[a-z]/i;
/** Several ranks, as in even a mistyped FEN. */
const FEN = /\/.*\//;
const LINK = /^\S*\?(\S*&)?(fen|ending|moves)=/;

/**
 * Shows whatever the address names, even if that is only why it cannot be opened.
 * @param {string} address
 * @returns {Task}
 */
export const arrive = (address) => () => ({ state: readAddress(address), undo: true });

/**
 * A position that the server refuses leaves the game as it is.
 * @param {Session} session
 * @param {State} state
 * @returns {Promise<Change>}
 */
async function checked(session, state) {
  if (!state.ending) await session.ask(viewUrl(state));
  return { state, undo: true };
}

/** @param {string} text */
export const isOpenable = (text) => [PGN, FEN, LINK].some((kind) => kind.test(text.trim()));

/**
 * @param {string} typed a FEN, a PGN or a link to the page
 * @param {Shelf} shelf
 * @returns {Task}
 */
export const openText = (typed, shelf) => (session) => {
  const text = typed.trim();
  if (LINK.test(text)) return checked(session, readAddress(text.slice(text.indexOf("?"))));
  if (/^https?:\S+$/.test(text))
    throw new Failure("that link holds no position. For a game on another site, paste its PGN");
  // An EPD line may have a numbered move among its operations.
  if (PGN.test(text) && !/^"?(\w+\/){7}/.test(text))
    return openPgn(new Blob([text]), shelf)(session);
  if (!text || text === session.view.current?.fen) return {};
  const start = { fen: text.replaceAll("_", " "), ...NO_CLOCKS };
  return checked(session, opened(session.state, newRecord(start)));
};

/**
 * @param {PgnGame} game
 * @param {GameRecord} record
 */
function rulesWords({ rules, rules_from: source }, record) {
  const named = tagOf(record, "Rules");
  if (source === "tag") return `The game names ${rules} rules, so it is judged by those.`;
  if (source) return `The game is from pychess.org, so it is judged by ${rules} rules.`;
  if (named) return `The game names ${named} rules, which are not here. It is judged by ${rules}.`;
  return `The game names no rules, so it is judged by ${rules}.`;
}

/**
 * @param {Session} session
 * @param {PgnGame} game
 * @param {string} id of its file, or "" if that has no other game
 * @returns {Change}
 */
function withGame({ state }, game, id) {
  const { tree, fen, halfmove, result, number, rules } = game;
  const record = { ...tree, start: { fen, ...NO_CLOCKS, halfmove } };
  // The result may stand after the moves alone.
  if (result !== "*" && !tagOf(record, "Result").replace("*", ""))
    record.tags = [...tree.tags.filter(([name]) => !/^result$/i.test(name)), ["Result", result]];
  const drops = tree.steps.findIndex(({ move }) => !move.includes("@"));
  const ply = drops < 0 ? tree.steps.length : drops;
  return {
    state: { ...opened(state, record), ply, rules, file: id ? { id, number } : null },
    undo: true,
    notice: { text: rulesWords(game, record) },
  };
}

/**
 * @param {Blob} pgn
 * @param {Shelf} shelf keeps its bytes, since a file may change once it has been read
 * @returns {Task}
 */
export const openPgn = (pgn, shelf) => async (session) => {
  if (pgn.size > MOST_PGN_BYTES) throw tooLong();
  const bytes = new Uint8Array(
    await pgn.arrayBuffer().catch(() => {
      throw new Failure("the file cannot be read. If it has changed or moved, open it again");
    }),
  );
  /** @type {PgnGame} */
  const game = await session.ask(
    urlOf("page/read-pgn", { rules: session.state.rules }),
    new Blob([bytes]),
  );
  return withGame(
    session,
    game,
    game.games.length > 1 ? shelf.add({ bytes, games: game.games }) : "",
  );
};

/**
 * @param {string} id
 * @param {number} number
 * @param {Shelf} shelf
 * @returns {Task}
 */
export const chooseGame = (id, number, shelf) => async (session) => {
  const url = urlOf("page/read-pgn", { game: `${number}`, rules: session.state.rules });
  return withGame(session, await session.ask(url, new Blob([shelf.get(id)?.bytes ?? ""])), id);
};

/**
 * @param {(name: string, pgn: string) => void} download
 * @returns {Task}
 */
export const save = (download) => async (session) => {
  const view = await session.answer();
  const { record, rules } = session.state;
  const name = fileName(record, view.position?.ending?.material ?? "");
  try {
    const plain = new Blob([writePgn(record, view, "?")]);
    download(name, (await session.ask(urlOf("page/write-pgn", { rules }), plain)).pgn);
    return {};
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    download(name, `${writePgn(record, view, "*")}${tagOf(record, "Result") || "*"}\n`);
    return { notice: { text: `The game is saved without its review. ${sentence(error.message)}` } };
  }
};
