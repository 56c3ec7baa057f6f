// The package in Node.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { startHost } from "./host.js";
import { BUILT_IN, open, PACKAGE, printed, ROOK, rows, scratch } from "./support.js";
import { fails, sitb, TABLES, truth } from "./support.js";

function copy(dir, names, rules = "classic") {
  mkdirSync(join(dir, "classic"), { recursive: true });
  for (const name of names) copyFileSync(join(TABLES, rules, name), join(dir, "classic", name));
}

test("the truth rows", async () => {
  const sets = {};
  for (const { rules, fen, halfmove, fields } of truth()) {
    sets[rules] ??= await open({ path: TABLES, rules });
    const answer = await sets[rules].probe(fen, { halfmove, brief: true });
    assert.deepEqual(answer, { ...answer, ...fields });
    assert.equal(await sets[rules].result(fen, { halfmove }), fields.category);
  }
});

for (const rules of BUILT_IN)
  test(`it answers as the command does under ${rules}`, async () => {
    const tables = await open({ path: TABLES, rules });
    for (const [fen, clock, played] of rows("tools/binding/games.tsv")) {
      const halfmove = clock === "-" ? undefined : Number(clock);
      const moves = played === "-" ? "" : played;
      const flags = [`--moves=${moves}`, ...(halfmove ? [`--halfmove=${halfmove}`] : [])];
      const [expected] = printed(["--rules", rules, ...flags, fen]);
      // Only the command has a planner.
      Object.assign(expected.advice ?? {}, { seconds: null, bytes: null, memory_bytes: null });
      assert.deepEqual(await tables.probe(fen, { halfmove, moves }), expected);
    }
    const fens = rows("data/positions.tsv").flatMap((row, i) => (i % 9 ? [] : row[2]));
    for (const brief of [false, true]) {
      const words = ["--rules", rules, "--batch", "-", ...(brief ? ["--brief"] : [])];
      const answers = await Promise.all(fens.map((fen) => tables.probe(fen, { brief })));
      assert.deepEqual(answers, printed(words, fens.join("\n")));
    }
  });

test("the line mates in dtm plies", async () => {
  const tables = await open({ path: pathToFileURL(join(TABLES, "fairy")), rules: "fairy" });
  const line = await tables.line({ fen: () => ROOK });
  assert.equal(line.length, (await tables.probe(ROOK)).dtm);
  for (const moves of [line, line.map((move) => move.san)])
    assert.ok((await tables.probe(ROOK, { moves })).checkmate);
  const options = { moves: line.slice(0, 2), maxPlies: 3 };
  assert.deepEqual(await tables.line(ROOK, options), line.slice(2, 5));
});

test("what is missing is named, and remembered only on request", async (t) => {
  const dir = join(scratch(t), "C:");
  copy(dir, ["KRvK.wdl"]);
  const plain = await open({ path: ["nowhere", dir] });
  const remembering = await open({ path: [dir], rememberMisses: true });
  assert.deepEqual([plain.rules, plain.mostMen], ["classic", 3]);
  assert.deepEqual(await plain.available(), ["KRvK.wdl"]);
  assert.ok((await plain.missing(3)).includes("KRvK.dtm"));
  for (const tables of [plain, remembering]) await fails(tables.line(ROOK), "missing", /C:/);
  copy(dir, ["KRvK.dtm"]);
  assert.equal((await plain.probe(ROOK)).missing, undefined);
  assert.deepEqual((await remembering.probe(ROOK)).missing, ["KRvK.dtm"]);
  const { advice } = await remembering.probe(ROOK);
  assert.match(advice.command, /^sitb generate --dir '.*' KRvK$/);
  await remembering.lookAgain();
  assert.equal((await remembering.probe(ROOK)).missing, undefined);
});

test("a bad file rejects with its kind", async (t) => {
  const dir = scratch(t);
  const file = join(dir, "classic/KRvK.dtm");
  const tables = await open({ path: dir, cacheBytes: 1 });
  copy(dir, ["KRvK.wdl", "KRvK.dtm"], "fairy");
  await fails(tables.probe(ROOK), "wrong-rules");
  copy(dir, ["KRvK.wdl", "KRvK.dtm"]);
  assert.equal((await tables.probe(ROOK)).category, "win");
  truncateSync(file, 40);
  await fails(tables.probe(ROOK), "corrupt", /စစ်တုရင်.*KRvK\.dtm.*not the size/);
  rmSync(file);
  assert.deepEqual((await tables.probe(ROOK)).missing, ["KRvK.dtm"]);
  symlinkSync(file, file);
  await fails(tables.probe(ROOK), "system", /KRvK\.dtm/);
});

test("a file that is recoded is opened again", async (t) => {
  const dir = scratch(t);
  copy(dir, ["KRvK.wdl", "KRvK.dtm"]);
  const tables = await open({ path: dir, cacheBytes: 1 });
  const [expected] = printed([ROOK]);
  assert.deepEqual(await tables.probe(ROOK), expected);
  sitb("generate", "--recode", "--both-sides", "--dir", dir, "KRvK");
  assert.deepEqual(await tables.probe(ROOK), expected);
});

test("bad input rejects with its kind", async () => {
  const tables = await open({ path: TABLES });
  for (const fen of ["", "8/8 w", `${ROOK}\0`, ROOK + " ".repeat(5000)])
    await fails(tables.probe(fen), "illegal-position");
  for (const halfmove of [-1, 1.5, NaN, 2 ** 32])
    await fails(tables.result(ROOK, { halfmove }), "illegal-position", /halfmove/);
  await fails(tables.line(ROOK, { moves: "Ra3 Ka1" }), "illegal-move", /ply 2/);
  await fails(tables.probe(null), "bad-argument");
  await fails(tables.line(ROOK, { maxPlies: 2 ** 30 }), "bad-argument", /maxPlies/);
  await fails(open({ path: TABLES, rules: "nonsense" }), "bad-argument", /fairy/);
  await fails(open({ path: TABLES, cacheBytes: 2 ** 32 }), "bad-argument", /cacheBytes/);
  for (const options of [undefined, {}, { path: "a", url: "b" }, { url: "tables" }, { path: 3 }])
    await fails(open(options), "bad-argument");
  tables.close();
  await fails(tables.probe(ROOK), "bad-argument", /closed/);
});

test("over HTTP, with no cache, calls share their requests and outlast close()", async (t) => {
  const host = await startHost({ tables: TABLES });
  t.after(host.stop);
  const url = [`${host.url}/nowhere`, `${host.url}/tables/`];
  const tables = await open({ url, rules: "fairy", cacheBytes: 1 });
  await fails(tables.available(), "bad-argument", /cannot be listed/);
  const calls = [tables.probe(ROOK), tables.probe(ROOK)];
  tables.close();
  const [expected] = printed(["--rules", "fairy", ROOK]);
  assert.deepEqual(await Promise.all(calls), [expected, expected]);
  assert.equal(new Set(host.requests).size, host.requests.length);
});

test("a large batch has at most 32 requests under way", async (t) => {
  const host = await startHost({ tables: TABLES });
  t.after(host.stop);
  let [underWay, most] = [0, 0];
  const counting = (...words) => {
    most = Math.max(most, ++underWay);
    return fetch(...words).finally(() => underWay--);
  };
  const tables = await open({ url: `${host.url}/tables`, fetch: counting });
  const cases = rows("data/positions.tsv").filter(([rules]) => rules === "classic");
  const results = await Promise.all(cases.map((row) => tables.result(row[2])));
  assert.deepEqual([results, most], [cases.map((row) => row[3]), 32]);
});

test("the code is under 150 kB compressed", (t) => {
  const code = readdirSync(PACKAGE).filter((name) => /\.(js|wasm)$/.test(name));
  const sizes = code.map((name) => gzipSync(readFileSync(join(PACKAGE, name))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(code.includes("sitb.wasm") && bytes < 150_000);
});
