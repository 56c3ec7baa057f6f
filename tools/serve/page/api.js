// Requests to the server.

import { lineOf } from "./record.js";

/** @import { State } from "./address.js" */

/** @typedef {(url: string, request: RequestInit) => Promise<Response>} Fetch */

/** As SERVE_MOST_PGN_BYTES. The server cuts a longer upload off, and the browser hides why. */
export const MOST_PGN_BYTES = 2 ** 20;
const MOST_WAIT_MILLISECONDS = 60_000;
const NO_ANSWER = 0;

/** @type {Record<number, string>} For refusals that need not come with words. */
const REASONS = {
  414: "the position and its moves are too long",
  431: "the position and its moves are too long",
};

/** Its message is fit to show. */
export class Failure extends Error {
  /** @param {string} message */
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }

  /** Whether what was asked is at fault, so that asking again is no use. */
  get isRefusal() {
    return [400, 404, 413, 414, 431].includes(this.status);
  }

  /** A proxy says so with one of these. */
  get isSilence() {
    return [NO_ANSWER, 502, 503, 504].includes(this.status);
  }
}

/**
 * @param {string} route
 * @param {Record<string, string>} parameters
 */
export const urlOf = (route, parameters = {}) =>
  `${route}?${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;

/**
 * @param {State} state
 * @param {string} route
 */
export const viewUrl = (
  state,
  route = "page/view",
  moves = lineOf(state).map(({ move }) => move),
) =>
  urlOf(route, {
    ...state.record.start,
    moves: moves.join(" "),
    ply: `${state.ply}`,
    rules: state.rules,
  });

/**
 * Gives the reply's JSON, or throws a Failure.
 * @param {Fetch} fetch
 * @param {string} url
 * @param {{body?: Blob, control?: AbortController}} options
 * @returns {Promise<any>}
 */
export async function request(fetch, url, { body, control = new AbortController() } = {}) {
  if (body && body.size > MOST_PGN_BYTES) throw tooLong();
  const timer = setTimeout(() => control.abort(), MOST_WAIT_MILLISECONDS);
  const method = body ? "POST" : "GET";
  const response = await fetch(url, { method, body, signal: control.signal }).catch(() => null);
  const json = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (response?.ok && json) return json;
  if (!response || response.ok) throw new Failure("the server does not answer", NO_ANSWER);
  const reason = json?.error ?? REASONS[response.status] ?? `error ${response.status}`;
  const remedy = json?.command ? `. It is made by: ${json.command}` : "";
  throw new Failure(reason + remedy, response.status);
}

export const tooLong = () =>
  new Failure("a PGN may have at most 1 MiB here; sitb review reads any");
