// Tables that are damaged, removed or replaced while clients are asking.

import assert from "node:assert/strict";
import { cpSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { TABLES, serverFor, sitb, tempDir } from "./server.js";

const FENS = [
  "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1",
  "7k/8/5K2/8/8/2S5/3F4/8 w - - 0 1",
  "k7/8/8/8/3SF3/8/8/7K w - - 0 1",
];
const CLIENTS = 6;

const overwrite = (file, bytes) => writeFileSync(file, bytes, { flag: "r+" });
const otherRules = (file) => readFileSync(join(TABLES, "unlimited", file.split("/").at(-1)));

function replace(file, bytes) {
  writeFileSync(`${file}.new`, bytes);
  renameSync(`${file}.new`, file);
}

/** Each fault, and what it gives if the file was open before it, and if it was not. */
const FAULTS = {
  scrambled: [
    (file) =>
      overwrite(
        file,
        readFileSync(file).map((byte, i) => (i % 16 ? byte : ~byte)),
      ),
    "error",
    "error",
  ],
  "cut short": [(file) => truncateSync(file, 100), "error", "error"],
  "overwritten by another ending's": [
    (file) =>
      overwrite(
        file,
        readFileSync(file.replace("KSFvK", "KNSvK").replace(/.*(?=\/classic)/, TABLES)),
      ),
    "error",
    "error",
  ],
  "replaced by another rule set's": [(file) => replace(file, otherRules(file)), "right", "error"],
  "replaced by a sound one": [(file) => replace(file, readFileSync(file)), "right", "right"],
  removed: [(file) => rmSync(file), "right", "unknown"],
};

const expected = FENS.map((fen) => sitb("probe", "--json", "--dir", TABLES, fen).stdout);

/** "right", "error" or "unknown". Any other answer fails the test. */
async function ask(server, turn) {
  const { status, text, body } = await server.get("sittuyin", { fen: FENS[turn % FENS.length] });
  if (text === expected[turn % FENS.length]) return "right";
  if (status === 200) {
    assert.deepEqual([body.category, body.dtm], ["unknown", null]);
    assert.match(`${body.missing}`, /KSFvK/);
    return "unknown";
  }
  assert.deepEqual([status, Object.keys(body)], [500, ["error"]]);
  assert.match(body.error, /KSFvK\.(wdl|dtm).*sitb generate/);
  return "error";
}

/** The kinds of answer that the clients get. `midway` runs while their requests are out. */
async function load(server, midway = () => {}) {
  const kinds = new Set();
  const clients = Array.from({ length: CLIENTS }, async (_, client) => {
    for (let turn = 0; turn < 6; turn++) {
      kinds.add(await ask(server, client + turn));
      if (client === 0 && turn === 2) midway();
    }
  });
  await Promise.all(clients);
  return [...kinds];
}

for (const [name, [fault, whenOpen, whenClosed]] of Object.entries(FAULTS)) {
  test(`tables ${name} under load give no wrong value`, async (t) => {
    const dir = tempDir();
    const copy = (ending) =>
      ["wdl", "dtm"].map((metric) => {
        const file = join("classic", `${ending}.${metric}`);
        cpSync(join(TABLES, file), join(dir, file));
        return join(dir, file);
      });
    ["KSvK", "KFvK"].forEach(copy);
    const files = copy("KSFvK");
    // With no room for a block, every request reads the files.
    const start = () => serverFor(t, dir, "--cache", "1K", "--threads", "3");
    const [busy, idle] = [await start(), await start()];

    assert.ok((await load(busy, () => files.forEach(fault))).includes("right"));
    assert.deepEqual(await load(busy), [whenOpen]);
    assert.deepEqual(await load(idle), [whenClosed]);
    assert.equal((await busy.get("sittuyin", { fen: "7k/8/8/8/8/8/8/S3K3 w" })).status, 200);

    copy("KSFvK");
    assert.deepEqual(await load(idle), ["right"]);
    assert.deepEqual(await load(busy), ["right"]);
  });
}

test("a repair takes effect in a running server", async (t) => {
  const dir = tempDir();
  cpSync(join(TABLES, "classic"), join(dir, "classic"), {
    recursive: true,
    filter: (path) => /(classic|\/KRvK\.\w+)$/.test(path),
  });
  const file = join(dir, "classic", "KRvK.dtm");
  const bytes = readFileSync(file);
  overwrite(file, bytes.fill(0x55, 100, bytes.length / 2));
  const server = await serverFor(t, dir);
  const fen = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";
  assert.equal((await server.get("sittuyin", { fen })).status, 500);
  assert.equal(sitb("generate", "--repair", "--dir", dir, "KRvK").status, 0);
  const { text } = await server.get("sittuyin", { fen });
  assert.equal(text, sitb("probe", "--json", "--dir", TABLES, fen).stdout);
});
