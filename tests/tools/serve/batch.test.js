// The route that answers many positions at once.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { TABLES, serverFor, tempDir } from "./server.js";

const MATE_IN_ONE = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
const CURSED = "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1";
const NO_TABLE = "4k3/8/2p5/pp6/8/8/8/R1S1K3 w";

async function post(server, body, query = "") {
  const response = await fetch(`${server.url}sittuyin/batch${query}`, { method: "POST", body });
  return { status: response.status, body: await response.json() };
}

/** Sends the parts as chunks, with no Content-Length. */
async function postChunks(server, parts) {
  const sending = request(`${server.url}sittuyin/batch`, { method: "POST" });
  for (const part of parts) sending.write(part);
  const [response] = await once(sending.end(), "response");
  return { status: response.statusCode, body: await json(response) };
}

test("each answer is that of /sittuyin, in order", async (t) => {
  const server = await serverFor(t, TABLES);
  const positions = [
    { fen: CURSED.replaceAll(" ", "_") },
    { fen: "4k3/8/8/8/8/8/8/1N1FK3 b - 128 40 1", halfmove: 12 },
    { fen: "7k/8/8/4P3/8/8/8/R3K3 w", moves: "e5=F Kg8", halfmove: "3" },
    { fen: NO_TABLE },
  ];
  const singles = [];
  for (const one of positions)
    singles.push((await server.get("sittuyin", { ...one, rules: "fairy" })).body);
  assert.deepEqual(await post(server, JSON.stringify(positions), "?rules=fairy"), {
    status: 200,
    body: singles,
  });
  assert.deepEqual([singles[1].halfmove, singles[3].category], [12, "unknown"]);
});

test("FENs may come as an array or as a file's lines", async (t) => {
  const server = await serverFor(t, TABLES);
  const lines = `\ufeff${MATE_IN_ONE}\r\n\r\n  "${CURSED}"\r\n`;
  const array = JSON.stringify([MATE_IN_ONE, CURSED]);
  const replies = [await postChunks(server, [lines.slice(0, 9), lines.slice(9)])];
  for (const body of [array, `\ufeff\n${array}`, lines, Buffer.from(lines, "utf16le")])
    replies.push(await post(server, body));
  for (const { body } of replies)
    assert.deepEqual(
      body.flatMap((answer) => [answer.category, answer.dtm]),
      ["win", 1, "blessed-loss", -94],
    );
  assert.deepEqual((await post(server, "")).body, []);
});

test("a bad position or a damaged table fails only its own answer", async (t) => {
  const dir = tempDir();
  for (const name of ["KRvK.wdl", "KRvK.dtm"])
    cpSync(join(TABLES, "classic", name), join(dir, "classic", name));
  writeFileSync(join(dir, "classic", "KSFvK.wdl"), "");
  const server = await serverFor(t, dir);
  const fen = MATE_IN_ONE;
  const faults = [
    ["8/8/8 w", /bad FEN/],
    [7, /a position is a FEN/],
    [{ FEN: fen }, /has a 'fen'/],
    [{ fen, moves: "Ra2 Ka1" }, /ply 2/],
    [{ fen, moves: ["a1a8"] }, /one string/],
    [{ fen, halfmove: -1 }, /halfmove clock/],
    [{ fen, halfmove: 1.5 }, /whole number/],
    [{ fen, rules: "fairy" }, /one rule set/],
    [CURSED, /KSFvK\.wdl/],
  ];
  const { status, body } = await post(server, JSON.stringify([...faults.map(([one]) => one), fen]));
  assert.equal(status, 200);
  faults.forEach(([, cause], i) => assert.match(body[i].error, cause));
  assert.equal(body.at(-1).moves[0].san, "Ra8#");
});

test("a batch is bounded, and is refused whole with the cause", async (t) => {
  const server = await serverFor(t, TABLES);
  const fens = (count) => Array(count).fill(MATE_IN_ONE);
  assert.equal((await post(server, fens(100).join("\n\n"))).body.length, 100);
  const refusals = [
    [await post(server, fens(101).join("\n")), 400, /at most 100 positions/],
    [await post(server, JSON.stringify(fens(101))), 400, /at most 100 positions/],
    [await post(server, '[\n"8/8'), 400, /bad JSON in line 2/],
    [await post(server, '{"fens": []}'), 400, /a JSON array/],
    [await post(server, `${MATE_IN_ONE}\0`), 400, /zero byte/],
    [await post(server, MATE_IN_ONE, "?rules=modern"), 400, /modern/],
    [await postChunks(server, [" ".repeat(2 ** 20), " "]), 413, /at most 1048576 bytes/],
    [await server.get("sittuyin/batch"), 405, /POST/],
  ];
  for (const [{ status, body }, expected, cause] of refusals) {
    assert.equal(status, expected);
    assert.match(body.error, cause);
  }
  const { headers } = await fetch(`${server.url}sittuyin/batch`, { method: "OPTIONS" });
  assert.equal(headers.get("access-control-allow-methods"), "POST, OPTIONS");
  assert.equal(headers.get("access-control-allow-headers"), "*");
});
