// The HTTP API, against the command line and against known values.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { TABLES, generate, serverFor, sitb, startServer, tempDir } from "./server.js";

const MATE_IN_ONE = "7k/8/6K1/8/8/8/8/R7 w - - 0 1";
const CURSED = "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1";
const ROOK_TO_WIN = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";

async function open(server) {
  const socket = connect(server.port, "127.0.0.1");
  await once(socket, "connect");
  let text = "";
  socket.on("data", (bytes) => (text += bytes));
  // A refusal may reset the connection; what was received by then is what counts.
  socket.on("error", () => {});
  return { socket, received: new Promise((resolve) => socket.on("close", () => resolve(text))) };
}

/** Sends a request as it stands, which fetch() would tidy. */
async function raw(server, line, headers = "") {
  const { socket, received } = await open(server);
  socket.write(`${line} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n${headers}\r\n`);
  return received;
}

test("/sittuyin answers byte for byte as probe --json", async (t) => {
  const server = await serverFor(t, TABLES);
  const queries = [
    { fen: MATE_IN_ONE },
    { fen: CURSED.replaceAll(" ", "_") },
    { fen: CURSED, rules: " Unlimited " },
    { fen: "7k/8/8/4P3/8/8/8/R3K3 w", rules: "fairy", moves: "e5=F Kg8" },
    { fen: "4k3/8/8/8/8/8/8/1N1FK3 b - 128 40 1", rules: "fairy", halfmove: "12" },
    { fen: "4k3/8/8/8/8/4P3/8/3SK3[-] w - 128 5 40", rules: "cutechess" },
    { fen: "4k3/8/2p5/pp6/8/8/8/R1S1K3 w" },
    { fen: "8/8/4pppp/pppp4/4PPPP/PPPP4/8/K6k w" },
  ];
  for (const { fen, ...rest } of queries) {
    const options = Object.entries(rest).flatMap(([name, value]) => [`--${name}`, value.trim()]);
    const { status, text, headers } = await server.get("sittuyin", { fen, ...rest });
    assert.equal(status, 200, text);
    assert.equal(text, sitb("probe", "--json", "--dir", TABLES, ...options, fen).stdout);
    assert.equal(headers.get("content-type"), "application/json");
    assert.equal(headers.get("access-control-allow-origin"), "*");
  }
  const blanks = await server.get("sittuyin", { fen: CURSED, rules: "", halfmove: "", dtc: "x" });
  assert.deepEqual([blanks.body.category, blanks.body.dtm], ["blessed-loss", -94]);
});

test("answers and their moves have the fields that Lichess's clients read", async (t) => {
  const server = await serverFor(t, TABLES);
  const fields = (one) => [
    one.insufficient_material,
    one.variant_win,
    one.variant_loss,
    one.precise_dtz,
  ];
  const fen = "7k/8/8/n7/8/8/8/R3K3 w";
  const { body } = await server.get("sittuyin", { fen, rules: "fairy" });
  assert.deepEqual(fields(body), [false, false, false, 1]);
  assert.deepEqual(fields(body.moves[0]), [false, false, false, null]);
  for (const drawn of [fen, "7k/8/8/8/8/8/8/4K3 w"])
    assert.equal((await server.get("sittuyin", { fen: drawn })).body.insufficient_material, true);
});

test("the main line ends in mate, at the count, or at once in a draw", async (t) => {
  const server = await serverFor(t, TABLES);
  const line = async (query) => (await server.get("sittuyin/mainline", query)).body;
  assert.deepEqual(await line({ fen: MATE_IN_ONE, rules: "unlimited" }), {
    dtz: null,
    precise_dtz: null,
    dtm: 1,
    dtm_at_clocks: null,
    category: "win",
    mainline: [
      {
        uci: "a1a8",
        san: "Ra8#",
        dtz: null,
        precise_dtz: null,
        dtm: 0,
        dtm_at_clocks: null,
        category: "loss",
      },
    ],
    winner: "w",
  });
  const black = await line({ fen: "k7/1r6/2K5/8/8/8/8/8 b" });
  const countdown = Array.from({ length: 31 }, (_, i) => (i % 2 ? 30 - i : i - 30));
  assert.deepEqual(
    black.mainline.map(({ dtm }) => dtm),
    countdown,
  );
  assert.equal(black.winner, "b");

  const cursed = await line({ fen: CURSED });
  assert.deepEqual([cursed.mainline.length, cursed.winner], [89, null]);
  const drawn = await line({ fen: "4k3/8/8/8/8/8/8/1N2K3 w" });
  assert.deepEqual([drawn.mainline, drawn.winner], [[], null]);
  const zeroing = await line({ fen: "7k/8/8/n7/8/8/8/R3K3 w", rules: "fairy" });
  assert.deepEqual([zeroing.dtz, zeroing.mainline[0].san, zeroing.winner], [1, "Rxa5", "w"]);
});

test("statistics, tables and rule sets are listed", async (t) => {
  const server = await serverFor(t, TABLES, "--rules", "fairy");
  const stats = await server.get("sittuyin/stats", { material: "kvkfs", rules: "classic" });
  assert.equal(stats.text, sitb("stats", "--json", "--dir", TABLES, "KSFvK").stdout);
  assert.equal(stats.body.white.cursed_win, 25130);

  const { rules, tables, missing } = (await server.get("sittuyin/tables")).body;
  assert.equal(rules, "fairy");
  assert.equal(tables.filter(({ men }) => men <= 4).length, 34);
  assert.equal(tables.length + missing.length, 131);
  const { bytes } = (await server.get("sittuyin/stats", { material: "KRvKN" })).body;
  assert.deepEqual(tables.find(({ material }) => material === "KRvKN").bytes, bytes);

  const { body } = await server.get("sittuyin/rules");
  assert.equal(body.default, "fairy");
  assert.deepEqual(body.rule_sets[0], {
    id: "classic",
    name: "classic",
    count: [
      { force: "R", limit: 32 },
      { force: "SF", limit: 88 },
      { force: "NF", limit: 128 },
    ],
    move_rule: null,
    drawn_material: ["KRvKN", "KSFvKR"],
    promotion_stalemate: false,
    automatic_promotion_stalemate: false,
    with_pawns: false,
    exact_forces: false,
    stops_move_rule: false,
    repetition: false,
    may_attack: "no",
  });
  const { id, count, ...cutechess } = body.rule_sets[3];
  assert.deepEqual([id, count[0]], ["cutechess", { force: "P", limit: 128 }]);
  for (const flag of ["promotion_stalemate", "automatic_promotion_stalemate", "with_pawns"])
    assert.equal(cutechess[flag], true);
});

test("bad input gets 400 and its cause", async (t) => {
  const server = await serverFor(t, TABLES);
  const fen = MATE_IN_ONE;
  const cases = [
    ["sittuyin", {}, /fen=/],
    ["sittuyin", { fen: "7k/8/8/8/8/8/8/K6R w" }, /check/],
    ["sittuyin", { fen: "<b>é" }, /./],
    ["sittuyin", { fen, moves: "Ra8 Kh7" }, /ply 2.*over/],
    ["sittuyin", { fen, halfmove: "-1" }, /halfmove/],
    ["sittuyin", { fen: `${fen}\0 x` }, /zero byte/],
    [
      "sittuyin",
      [
        ["fen", fen],
        ["fen", CURSED],
      ],
      /fen is given twice/,
    ],
    [
      "sittuyin",
      { fen, rules: join(TABLES, "classic") },
      /there are classic, fairy, federation, cutechess, unlimited$/,
    ],
    ["sittuyin", { fen, rules: "../classic" }, /no rule set/],
    ["sittuyin/mainline", { fen: "8/8 w" }, /./],
    ["sittuyin/stats", {}, /material=/],
    ["sittuyin/stats", { material: "../KRvK" }, /./],
    ["sittuyin/stats", { material: "KvK" }, /3 to 8 men/],
    ["page/view", { fen, moves: "Ra2", ply: "2" }, /ply/],
    ["page/view", { fen, limit: "0" }, /1 to 4000/],
    ["page/practice", { fen }, /length=/],
  ];
  for (const [route, query, cause] of cases) {
    const { status, body, headers } = await server.get(route, query);
    assert.equal(status, 400, JSON.stringify(query));
    assert.match(body.error, cause);
    assert.equal(headers.get("access-control-allow-origin"), "*");
  }
});

test("a missing table is unknown, is not made by asking, and is found once made", async (t) => {
  const dir = join(tempDir(), "my tables");
  mkdirSync(dir);
  const server = await serverFor(t, dir);
  const query = { fen: ROOK_TO_WIN, rules: "fairy" };
  const { status, body } = await server.get("sittuyin", query);
  assert.deepEqual([status, body.category, body.dtm], [200, "unknown", null]);
  assert.ok(body.moves.length > 0);
  for (const route of ["sittuyin/mainline", "sittuyin/stats"]) {
    const refusal = await server.get(route, { ...query, material: "KRvK" });
    assert.equal(refusal.status, 404);
    assert.equal(refusal.body.command, `sitb generate --rules fairy --dir '${dir}' KRvK`);
  }
  assert.deepEqual(readdirSync(dir), []);
  generate(dir, "--rules", "fairy", "KRvK");
  assert.equal((await server.get("sittuyin", query)).body.dtm, 31);
});

test("a damaged table gives 500 and no value", async (t) => {
  const sound = readFileSync(join(TABLES, "classic/KRvK.dtm"));
  const scrambled = sound.map((byte, i) => (i > sound.length / 8 && i % 16 === 0 ? ~byte : byte));
  const otherRules = readFileSync(join(TABLES, "fairy/KRvK.dtm"));
  for (const bytes of [scrambled, sound.subarray(0, 100), "", otherRules]) {
    const dir = tempDir();
    mkdirSync(join(dir, "classic"));
    writeFileSync(join(dir, "classic/KRvK.dtm"), bytes);
    const server = await serverFor(t, `${dir}:${TABLES}`);
    for (const route of ["sittuyin", "sittuyin/mainline", "page/view"]) {
      const { status, body } = await server.get(route, { fen: ROOK_TO_WIN });
      assert.deepEqual([status, Object.keys(body)], [500, ["error"]]);
      assert.match(body.error, /KRvK\.dtm/);
    }
    const view = await server.get("page/view", { fen: ROOK_TO_WIN, rules: "fairy" });
    const dtm = (rules) =>
      view.body.position.comparisons.find(({ id }) => id === rules).answer?.dtm;
    assert.deepEqual(["classic", "fairy", "unlimited"].map(dtm), [undefined, 31, 31]);
  }
});

test("only the embedded files are served, and only to GET and HEAD", async (t) => {
  const server = await serverFor(t, TABLES);
  assert.match(await raw(server, "GET /"), /200 OK.*Content-Security-Policy: default-src 'self'/s);
  assert.match(await raw(server, "HEAD /page/main.js"), /200 OK.*text\/javascript.*\r\n\r\n$/s);
  for (const path of ["/classic/KRvK.wdl", "/page/../serve.c", "/page/tsconfig.json", "/page/"])
    assert.match(await raw(server, `GET ${path}`), /^HTTP\/1.1 404/);
  assert.match(await raw(server, "OPTIONS /sittuyin"), /204.*Access-Control-Allow-Methods: GET/s);
  assert.match(await raw(server, "POST /sittuyin"), /405.*Allow: GET/s);
  assert.match(await raw(server, "GET /", "Content-Length: 999999\r\n"), /^HTTP\/1.1 413/);
});

test("a PGN may be posted, up to its limit", async (t) => {
  const server = await serverFor(t, TABLES);
  const post = (body) => fetch(`${server.url}page/read-pgn`, { method: "POST", body });
  const pgn = `[FEN "${MATE_IN_ONE}"]\n\n1. Ra8# 1-0\n`;
  const moves = ({ tree }) => tree.steps.map(({ move }) => move);
  const many = await (await post(pgn.repeat(10000).padEnd(2 ** 20, "\n"))).json();
  assert.deepEqual([moves(many), many.games.length], [["a1a8"], 10000]);
  assert.match((await (await post("")).json()).error, /no game/);
  const wide = Buffer.from(pgn.replace("Ra8", "♖a8"), "utf16le");
  assert.deepEqual(moves(await (await post(wide)).json()), ["a1a8"]);
  assert.match((await (await post('[Event "e"]\n1. e4 *')).json()).error, /a game of chess, not/);
  const line = "POST /page/read-pgn";
  assert.match(await raw(server, line, `Content-Length: ${2 ** 20 + 1}\r\n`), /^HTTP\/1.1 413/);
  // One that is given up half way must leave nothing behind, which a sanitizer would report.
  const { socket, received } = await open(server);
  socket.end(`${line} HTTP/1.1\r\nHost: test\r\nContent-Length: 100\r\n\r\n[FEN`);
  assert.equal(await received, "");
});

test("the limits on URLs and moves are exact", { timeout: 60_000 }, async (t) => {
  const server = await serverFor(t, TABLES, "--idle", "86400");
  const url = (bytes) => `/sittuyin?fen=${MATE_IN_ONE.replaceAll(" ", "_")}&x=`.padEnd(bytes, "x");
  assert.match(await raw(server, `GET ${url(32768)}`), /^HTTP\/1.1 200/);
  assert.match(await raw(server, `GET ${url(32769)}`), /^HTTP\/1.1 414.*32768 bytes/s);
  assert.match(await raw(server, `GET ${url(60000)}`), /^HTTP\/1.1 414/);
  assert.match(await raw(server, `GET ${url(0)}${"&a".repeat(62)}`), /^HTTP\/1.1 200/);
  assert.match(await raw(server, "GET /", `Cookie: ${"x".repeat(60000)}\r\n`), /^HTTP\/1.1 431/);
  // With no idle limit to end them, requests that the server sat on would hang the test.
  for (const count of [63, 5000])
    assert.equal(await raw(server, `GET ${url(0)}${"&a".repeat(count)}`), "");
  for (let bytes = 33000; bytes < 60000; bytes += 250)
    assert.match(
      await raw(server, `GET ${url(bytes)}${"&a".repeat(62)}`),
      /^(HTTP\/1.1 4(14|31)|$)/,
    );

  const query = { fen: MATE_IN_ONE, rules: "unlimited" };
  const moves = "a1b1 h8g8 b1a1 g8h8 ".repeat(1024);
  for (const route of ["sittuyin", "page/view"]) {
    assert.equal((await server.get(route, { ...query, moves })).status, 200);
    const refusal = await server.get(route, { ...query, moves: `${moves}a1b1` });
    assert.match(refusal.body.error, /at most 4096 plies/);
  }
});

test("connections are kept alive, refused past the limit, and closed when idle", async (t) => {
  const request = "GET /sittuyin/rules HTTP/1.1\r\nHost: test\r\n\r\n";
  const server = await serverFor(t, TABLES, "--threads", "1", "--connections", "2", "--idle", "3");
  const held = [];
  for (let i = 0; i < 2; i++) {
    const client = await open(server);
    held.push(client);
    client.socket.write(request);
    await once(client.socket, "data");
  }
  assert.equal(await raw(server, "GET /"), "");
  held[0].socket.write(request);
  const answers = await Promise.all(held.map(({ received }) => received));
  assert.deepEqual(
    answers.map((text) => text.match(/200 OK/g).length),
    [2, 1],
  );

  // The server counts a connection out a moment after it closes it.
  let answer = "";
  for (let tries = 0; !answer && tries < 1000; tries++) answer = await raw(server, "GET /");
  assert.match(answer, /200 OK/);
});

test("many clients at once get the same answers from a tiny cache", async (t) => {
  const server = await serverFor(t, TABLES, "--cache", "64K", "--threads", "4");
  const fens = [MATE_IN_ONE, CURSED, ROOK_TO_WIN, "7k/8/8/4P3/8/8/8/R3K3 w"];
  const expected = fens.map((fen) => sitb("probe", "--json", "--dir", TABLES, fen).stdout);
  const clients = Array.from({ length: 64 }, async (_, i) => {
    assert.equal((await server.get("sittuyin", { fen: fens[i % 4] })).text, expected[i % 4]);
  });
  await Promise.all(clients);
});

test("it starts on loopback, says why it cannot, and stops on either signal", async () => {
  for (const signal of ["SIGINT", "SIGTERM"]) {
    const server = await startServer(TABLES);
    assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
    const second = sitb("serve", "--dir", TABLES, "--port", `${server.port}`);
    assert.equal(second.status, 1);
    assert.match(second.stderr, /in use; try another --port/);
    const client = await open(server);
    await server.stop(signal);
    await client.received;
  }
  const bad = sitb("serve", "--dir", TABLES, "--bind", "127.0.0.1:80");
  assert.equal(bad.status, 2);
  assert.match(bad.stderr, /--bind takes an IP address/);
});
