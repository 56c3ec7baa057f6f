// Requests to the server. A failure is an Error whose message is fit to show.

/** @import { Game } from "./address.js" */
/** @import { RuleSet, Stats, Tables, View } from "./types.js" */

/**
 * @param {string} route
 * @param {Record<string, string>} parameters
 * @returns {Promise<any>}
 */
async function get(route, parameters = {}) {
  const response = await fetch(`${route}?${new URLSearchParams(parameters)}`).catch(() => {
    throw new Error("the server does not answer");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const tooLong = response.status === 414 || response.status === 431;
  const reason = tooLong ? "the position and its moves are too long" : `error ${response.status}`;
  throw new Error(body?.error ?? reason, { cause: response.status });
}

/**
 * The game as far as the position shown, as the public routes take it.
 * @param {Game} game
 */
export function gameParameters({ fen, halfmove, rules, moves, ply }) {
  const all = Object.entries({ fen, halfmove, rules, moves: moves.slice(0, ply).join(" ") });
  return Object.fromEntries(all.filter(([, value]) => value));
}

/**
 * @param {Game} game
 * @returns {Promise<View>}
 */
export function getView(game) {
  const line = { moves: game.moves.join(" "), ply: `${game.ply}` };
  return get("page/view", { ...gameParameters(game), ...line });
}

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
