// The package in Chromium, with tables on the page's own host and on another origin.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test, { after, beforeEach } from "node:test";
import { launch } from "../serve/browser.js";
import { compressesFirst, startHost } from "./host.js";
import { ELEPHANT, PACKAGE, printed, publish, ROOK, scratch, TABLES, truth } from "./support.js";

const host = await startHost({ sitb: PACKAGE, tables: TABLES });
const otherFolders = { tables: TABLES };
const otherOrigin = await startHost(otherFolders);
const browser = await launch();
const page = await browser.newPage();
await page.goto(host.url);
beforeEach(() => [host, otherOrigin].forEach((one) => one.reset()));
after(async () => {
  await browser.close();
  host.stop();
  otherOrigin.stop();
});

const [rookAnswer] = printed([ROOK]);
const [elephantAnswer] = printed([ELEPHANT]);

const openInPage = (options = {}) =>
  page.evaluate(async (given) => {
    const { open } = await import("/sitb/index.js");
    window.tables = await open({ url: "tables", ...given });
  }, options);

/** What a call on those tables gives, or the kind and message of its error. */
const call = (name, fen, options = {}) =>
  page.evaluate(
    ([method, ...words]) =>
      window.tables[method](...words).catch(({ kind, message }) => ({ kind, message })),
    [name, fen, options],
  );

// A request is dear in a browser that is being driven. The same module answers every row in Node.
test("every fortieth truth row", async () => {
  const cases = truth().filter((_, i) => i % 40 === 0);
  for (const rules of new Set(cases.map((row) => row.rules))) {
    const folder = readdirSync(TABLES).find((name) => name.split("-")[0] === rules);
    await openInPage({ rules, url: `tables/${folder === rules ? "" : folder}` });
    const own = cases.filter((row) => row.rules === rules);
    const answers = await page.evaluate(
      (list) =>
        Promise.all(
          list.map(({ fen, halfmove }) => window.tables.probe(fen, { halfmove, brief: true })),
        ),
      own,
    );
    own.forEach(({ fields }, i) => assert.deepEqual(answers[i], { ...answers[i], ...fields }));
  }
});

test("another origin need not show Content-Range", async () => {
  await openInPage({ url: `${otherOrigin.url}/tables` });
  assert.deepEqual(await call("probe", ROOK), rookAnswer);
  assert.equal((await call("line", ROOK)).length, rookAnswer.dtm);
});

test("a published set is listed and probed from another origin", async (t) => {
  otherFolders.listed = publish(scratch(t), "classic", /^K(R|S|F|SF)vK\./);
  await openInPage({ url: `${otherOrigin.url}/listed/classic` });
  assert.equal((await call("available")).length, 8);
  assert.deepEqual(await call("probe", ROOK), rookAnswer);
  assert.deepEqual(await call("probe", ELEPHANT), elephantAnswer);
});

test("compressed ranges are named as a cause, whatever the browser hides", async () => {
  for (const server of [host, otherOrigin]) {
    await openInPage({ url: `${server.url}/tables` });
    server.reset(compressesFirst);
    const error = await call("probe", ELEPHANT);
    assert.equal(error.kind, "system");
    assert.match(error.message, /KSFvK.* compresses ranges/);
  }
});

test("a first five-man result takes under 200 kB, and a second none", async (t) => {
  const fen = "8/8/n7/8/K7/8/2kN4/3R4 w";
  await openInPage({ rules: "unlimited" });
  const answer = await call("probe", fen);
  t.diagnostic(`${host.bytes} bytes in ${host.requests.length} requests, with every move`);
  assert.deepEqual([answer.category, answer.dtm], ["win", 73]);
  assert.ok(host.bytes > 0 && host.bytes < 200_000);
  host.reset();
  assert.deepEqual(await call("probe", fen), answer);
  assert.deepEqual(host.requests, []);
});

test("a table that the server lacks is missing, and asked for once", async () => {
  await openInPage({ url: "nowhere" });
  assert.equal((await call("probe", ROOK)).category, "unknown");
  host.reset();
  assert.equal((await call("result", ROOK)).kind, "missing");
  assert.deepEqual(host.requests, []);
});

test("small files come whole, and once, from a server that ignores ranges", async () => {
  await openInPage();
  host.reset(({ whole }) => ({ status: 200, body: whole }));
  assert.deepEqual(await call("probe", ROOK), rookAnswer);
  const files = host.requests.map((request) => request.split(" ")[0]);
  assert.equal(new Set(files).size, files.length);
});

/** Spares the prefix, and the index and header at the end. */
const inBlocks = (change) => (reply) => {
  const { from, body, whole } = reply;
  const isBlock = from > 0 && from + body.length < 0.99 * whole.length;
  return isBlock ? { ...reply, body: change(body) } : reply;
};

const FAULTS = {
  fails: [() => ({ status: 503, body: "" }), "system", /503/],
  "drops the connection": [(_, response) => void response.destroy(), "system", /fetch/],
  stalls: [() => null, "system", /too slow/, { timeoutMs: 100 }],
  "ignores ranges of a large file": [
    () => ({ status: 200, body: Buffer.alloc(5 << 20) }),
    "system",
    /ignores ranges/,
  ],
  "ignores ranges, and stops early": [
    ({ whole }) => ({ status: 200, body: whole.subarray(0, -1) }),
    "corrupt",
    /size/,
  ],
  "sends a short reply": [inBlocks((body) => body.subarray(1)), "system", /short/],
  "sends less than it announces": [
    ({ status, headers, body }, response) => {
      response.writeHead(status, { ...headers, "Content-Length": body.length });
      response.write(body.subarray(1), () => response.destroy());
    },
    "system",
    /cannot read/,
  ],
  "sends a long reply": [(reply) => ({ ...reply, body: reply.whole }), "system", /another range/],
  "sends another range": [
    (reply) => ({ ...reply, headers: { "Content-Range": `bytes 7-38/${reply.whole.length}` } }),
    "system",
    /another range/,
  ],
  "sends wrong bytes": [inBlocks((body) => body.map((byte) => ~byte)), "corrupt", /checksum/],
  "sends a page": [() => ({ status: 200, body: "<p>".repeat(99) }), "corrupt", /not a table/],
};

for (const [name, [fault, kind, message, options]] of Object.entries(FAULTS))
  test(`a server that ${name} gives an error, and spoils nothing`, async () => {
    await openInPage(options);
    host.reset(fault);
    const error = await call("probe", ELEPHANT);
    assert.equal(error.kind, kind);
    assert.match(error.message, message);
    assert.ok(error.message.includes(`${host.url}/tables/classic/KSFvK.`), error.message);
    host.reset();
    // With so short a time allowed, a sound server might be too slow as well.
    if (!options) assert.deepEqual(await call("probe", ELEPHANT), elephantAnswer);
  });

test("sitb.wasm may be elsewhere", async () => {
  await assert.rejects(openInPage({ wasmUrl: "nowhere/sitb.wasm" }), /cannot load .*nowhere.*404/);
  await openInPage({ wasmUrl: "sitb/sitb.wasm?again" });
  assert.equal(await call("result", ROOK), "win");
});

test("a browser is told that it cannot read a path", () =>
  assert.rejects(
    page.evaluate(async () => (await import("/sitb/index.js")).open({ path: "tables" })),
    /give `url`/,
  ));
