// Requests to the server. A failure is an Error whose message is fit to show. Its `cause` is the
// HTTP status, and its `body` the JSON that came with that.

/** @import { Game } from "./address.js" */
/** @import { PgnGame, RuleSet, Stats, Tables, View } from "./types.js" */

/** As SERVE_MOST_PGN_BYTES. The server cuts a longer upload off, and the browser hides why. */
const MOST_PGN_BYTES = 2 ** 20;
const MOST_WAIT_MILLISECONDS = 60_000;

/** @type {Record<number, string>} For refusals that need not come with words. */
const REASONS = {
  414: "the position and its moves are too long",
  431: "the position and its moves are too long",
};

/**
 * @param {string} route
 * @param {Record<string, string>} parameters
 * @param {RequestInit} request
 * @returns {Promise<any>}
 */
async function get(route, parameters = {}, request = {}) {
  const signal = AbortSignal.timeout(MOST_WAIT_MILLISECONDS);
  const url = `${route}?${new URLSearchParams(parameters)}`;
  const response = await fetch(url, { ...request, signal }).catch(() => {
    throw new Error("the server does not answer");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const reason = body?.error ?? REASONS[response.status] ?? `error ${response.status}`;
  const remedy = body?.command ? `. It is made by: ${body.command}` : "";
  throw Object.assign(new Error(reason + remedy, { cause: response.status }), { body });
}

/**
 * Whether the request itself is at fault, so that asking again is no use.
 * @param {unknown} error
 * @returns {error is Error}
 */
export const isRefusal = (error) =>
  error instanceof Error && (error.cause === 400 || Number(error.cause) in REASONS);

/**
 * The game as far as the position shown, as the public routes take it.
 * @param {Game} game
 */
export function gameParameters({ fen, halfmove, rules, moves, ply }) {
  const all = Object.entries({ fen, halfmove, rules, moves: moves.slice(0, ply).join(" ") });
  return Object.fromEntries(all.filter(([, value]) => value));
}

/** @param {Game} game */
const wholeGame = (game) => gameParameters({ ...game, ply: game.moves.length });

/**
 * The answer about a game, and the game with its moves as the server has read them.
 * @param {Game} game
 */
export async function look(game) {
  /** @type {View} */
  const view = await get("page/view", { ...wholeGame(game), ply: `${game.ply}` });
  const moves = view.line.map(({ uci }) => uci);
  return { game: { ...game, moves, ply: Math.min(game.ply, moves.length) }, view };
}

/**
 * @param {Game} game
 * @param {{limit: number, used: number}} count
 * @returns {Promise<string>} its FEN with that count running
 */
export const getCountedFen = async ({ fen, rules }, { limit, used }) =>
  (await get("page/count", { fen, rules, limit: `${limit}`, used: `${used}` })).fen;

/**
 * @param {Blob} body
 * @param {number} number
 * @param {string} rules
 * @returns {Promise<PgnGame>}
 */
export async function getPgnGame(body, number, rules) {
  if (body.size > MOST_PGN_BYTES)
    throw new Error("a PGN may have at most 1 MiB here; sitb review reads any", { cause: 400 });
  return get("page/read-pgn", { game: `${number}`, rules }, { method: "POST", body });
}

/**
 * @param {Game} game
 * @returns {Promise<string>}
 */
export const getPgn = async (game) => (await get("page/write-pgn", wholeGame(game))).pgn;

/**
 * @param {Game} game
 * @returns {Promise<{mainline: {uci: string}[]}>}
 */
export const getBestLine = (game) => get("sittuyin/mainline", gameParameters(game));

/** @returns {Promise<{default: string, rule_sets: RuleSet[]}>} */
export const getRuleSets = () => get("sittuyin/rules");

/**
 * @param {string} rules
 * @returns {Promise<Tables>}
 */
export const getTables = (rules) => get("sittuyin/tables", { rules });

/** @type {Map<string, Stats>} */
const knownStats = new Map();

/**
 * Null without the table, which may yet be made, so only whole answers are kept.
 * @param {string} rules
 * @param {string} material
 * @returns {Promise<Stats | null>}
 */
export async function getStats(rules, material) {
  const key = `${rules} ${material}`;
  try {
    /** @type {Stats} */
    const stats = knownStats.get(key) ?? (await get("sittuyin/stats", { rules, material }));
    if (stats.white.dtm) knownStats.set(key, stats);
    return stats;
  } catch (error) {
    if (error instanceof Error && error.cause === 404) return null;
    throw error;
  }
}
