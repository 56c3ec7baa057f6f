// The package against hosts that behave as real ones are documented to, and what a probe costs there.

import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { compressesFirst, startHost } from "./host.js";
import { BUILT_IN, ELEPHANT, fails, open, printed, publish, ROOK, rows } from "./support.js";
import { scratch, sitb, TABLES } from "./support.js";

const SMALL_SET = /^K(R|S|F|SF)vK\./;
const PAWN = "4k3/8/8/8/8/4P3/8/4K3 w";

const ABSENT = {
  404: { status: 404, body: "" },
  "403, as S3": { status: 403, body: "<Error><Code>AccessDenied</Code></Error>" },
  "its index page": {
    status: 200,
    headers: { "Content-Type": "text/html" },
    body: "<p>".repeat(99),
  },
};

async function serve(t, dir, absent = ABSENT[404]) {
  const host = await startHost({ tables: dir });
  t.after(host.stop);
  return Object.assign(host, { absent, tables: `${host.url}/tables` });
}

const answerOf = (fen, dir, rules = "fairy") => printed(["--rules", rules, fen], "", dir)[0];
const filesAsked = (host) => [...new Set(host.requests.map((request) => request.split(" ")[0]))];

for (const [name, absent] of Object.entries(ABSENT)) {
  test(`with an index, a host that answers ${name} is asked only for what it has`, async (t) => {
    const dir = publish(scratch(t), "fairy", SMALL_SET);
    const host = await serve(t, dir, absent);
    const local = await open({ path: dir, rules: "fairy" });
    for (const url of [host.tables, `${host.tables}/fairy/`]) {
      host.reset();
      const tables = await open({ url, rules: "Fairy" });
      assert.equal(tables.mostMen, 4);
      assert.deepEqual(await tables.probe(ROOK), answerOf(ROOK));
      assert.ok((await tables.probe(PAWN)).missing.includes("KPvK.wdl"));
      assert.deepEqual((await tables.available()).sort(), (await local.available()).sort());
      assert.deepEqual(await tables.missing(4), await local.missing(4));
      const asked = ["index.json", "KRvK.dtm"].map((file) => `/tables/fairy/${file}`);
      assert.deepEqual(filesAsked(host), asked);
    }
  });

  test(`with none, such a host's own folder of the rule set still works: ${name}`, async (t) => {
    const host = await serve(t, TABLES, absent);
    const tables = await open({ url: `${host.tables}/fairy`, rules: "fairy" });
    assert.deepEqual(await tables.probe(ELEPHANT), answerOf(ELEPHANT));
    await fails(tables.missing(3), "bad-argument", /no index\.json.*sitb publish/);
  });
}

test("a refusal is never taken for a missing table", async (t) => {
  const dir = publish(scratch(t), "classic", SMALL_SET);
  const host = await serve(t, dir, ABSENT["403, as S3"]);
  rmSync(join(dir, "classic/KRvK.dtm"));
  await fails((await open({ url: host.tables })).probe(ROOK), "system", /KRvK\.dtm.* 403 \w+$/);
  const bare = await open({ url: `${host.url}/private` });
  await fails(bare.probe(ROOK), "system", /403.*run `sitb publish`/);
});

test("an index that cannot be fetched fails the call, and neither open() nor the next", async (t) => {
  const dir = publish(scratch(t), "fairy", SMALL_SET);
  const host = await serve(t, dir);
  let isDown = true;
  const flaky = async (...words) => (isDown ? new Response("", { status: 503 }) : fetch(...words));
  const tables = await open({ url: host.tables, rules: "fairy", fetch: flaky });
  await fails(tables.probe("8/8 w"), "illegal-position");
  await fails(tables.probe(ROOK), "system", /index\.json.*503/);
  isDown = false;
  assert.deepEqual(await tables.probe(ROOK), answerOf(ROOK));
});

test("an index that is damaged, newer or someone else's counts as none", async (t) => {
  const dir = publish(scratch(t), "fairy", SMALL_SET);
  const host = await serve(t, dir);
  const sound = readFileSync(join(dir, "fairy/index.json"), "utf8");
  const changes = [
    [/.{9}$/s, ""],
    [/^.*$/s, "[1]"],
    ['"sitb_index":1', '"sitb_index":2'],
    ['"folder":"fairy"', '"folder":"classic"'],
    ["KFvK.wdl", "../KFvK.wdl"],
    ['"prefix":"', '"prefix":"?'],
  ];
  for (const change of changes) {
    writeFileSync(join(dir, "fairy/index.json"), sound.replace(...change));
    host.readAgain();
    const tables = await open({ url: host.tables, rules: "fairy" });
    assert.equal(await tables.result(ROOK), "win");
    await fails(tables.available(), "bad-argument");
  }
});

test("a rule set of one's own is found by its index", async (t) => {
  const dir = scratch(t);
  writeFileSync(join(dir, "mine.ini"), "base = classic\n[count]\nR = 15\n");
  for (const words of [["generate", "KRvK"], ["publish"]])
    sitb(...words, "--dir", dir, "--rules", join(dir, "mine.ini"));
  const folder = readdirSync(dir).find((name) => name.startsWith("mine-"));
  const host = await serve(t, dir, ABSENT["403, as S3"]);
  for (const options of [
    { url: `${host.tables}/${folder}`, rules: "mine" },
    { url: host.tables, rules: folder },
  ]) {
    const tables = await open(options);
    assert.deepEqual(await tables.probe(ROOK), answerOf(ROOK, dir, "mine"));
    assert.deepEqual(await tables.available(), ["KRvK.dtm", "KRvK.wdl"]);
  }
});

test("files that are replaced are read anew, whatever the index says", async (t) => {
  const dir = publish(scratch(t), "classic", SMALL_SET);
  const host = await serve(t, dir);
  const withIndex = await open({ url: host.tables, cacheBytes: 1 });
  const hiding = (url, options) => fetch(url.replace(/index\.json$/, "none"), options);
  const without = await open({ url: host.tables, cacheBytes: 1, fetch: hiding });
  for (const tables of [withIndex, without]) await tables.probe(ELEPHANT);
  sitb("generate", "--recode", "--both-sides", "--dir", dir, "KSFvK", "KRvK");
  host.readAgain();
  const later = await open({ url: host.tables });
  for (const fen of ["8/8/8/8/2k5/8/8/K1FS4 b", ROOK])
    for (const tables of [withIndex, without, later])
      assert.deepEqual(await tables.probe(fen), answerOf(fen, TABLES, "classic"));
});

test("tables that are published later are seen after lookAgain(), or at once", async (t) => {
  const dir = publish(scratch(t), "classic", /^KFvK\./);
  const host = await serve(t, dir);
  const remembering = await open({ url: host.tables });
  const asking = await open({ url: host.tables, rememberMisses: false });
  for (const tables of [remembering, asking]) await fails(tables.result(ROOK), "missing");
  for (const name of ["classic/KRvK.wdl", "classic/KRvK.dtm"])
    copyFileSync(join(TABLES, name), join(dir, name));
  sitb("publish", "--dir", dir);
  host.readAgain();
  assert.equal(await asking.result(ROOK), "win");
  await fails(remembering.result(ROOK), "missing");
  await remembering.lookAgain();
  assert.equal(await remembering.result(ROOK), "win");
});

test("files of parts are read, also once they have outgrown the index", async (t) => {
  const [first, second] = ["8/8/8/8/P7/8/6k1/KF2R3 w", "8/8/8/8/1P6/8/6k1/KF2R3 w"];
  const [dir, rules] = [scratch(t), "unlimited"];
  const place = ["--dir", dir, "--rules", rules];
  sitb("generate", ...place, "--whole-men=4", "--share", "1/8", "KRFPvK");
  sitb("publish", ...place);
  const host = await serve(t, dir, ABSENT["403, as S3"]);
  // Another origin does not see where the file ends.
  const hiding = async (...words) => {
    const { body, status } = await fetch(...words);
    return new Response(body, { status });
  };
  const sets = await Promise.all(
    [fetch, hiding].map((one) => open({ url: host.tables, rules, fetch: one })),
  );
  const local = await open({ path: dir, rules });
  for (const tables of sets) {
    assert.deepEqual(await tables.probe(first), answerOf(first, dir, rules));
    assert.deepEqual((await tables.available()).sort(), (await local.available()).sort());
    assert.equal(tables.mostMen, 4);
    await fails(tables.result(second), "missing");
  }
  sitb("generate", ...place, "--whole-men=4", "--share", "2/8", "KRFPvK");
  host.readAgain();
  for (const tables of sets) {
    await tables.lookAgain();
    assert.deepEqual(await tables.probe(second), answerOf(second, dir, rules));
  }
});

test("a host that compresses is named, unless its replies can be read", async (t) => {
  const host = await serve(t, publish(scratch(t), "fairy", SMALL_SET));
  const bare = await serve(t, TABLES);
  for (const server of [host, bare]) {
    const tables = await open({ url: server.tables, rules: "fairy" });
    server.reset(compressesFirst);
    await fails(tables.probe(ELEPHANT), "system", /KSFvK.*: the server compresses ranges/);
    if (server === host) assert.deepEqual(await tables.probe(ROOK), answerOf(ROOK));
    server.reset(({ status, headers, body }) => ({
      status,
      headers: { ...headers, "Content-Encoding": "gzip" },
      body: gzipSync(body),
    }));
    assert.deepEqual(await tables.probe(ELEPHANT), answerOf(ELEPHANT));
  }
});

/** A set's first probe takes short cuts that its later ones do not, so some have a set each. */
async function expectAnswers(url, rules, fens, dir) {
  const expected = printed(["--rules", rules, "--batch", "-"], fens.join("\n"), dir);
  const tables = await open({ url, rules });
  assert.deepEqual(await Promise.all(fens.map((fen) => tables.probe(fen))), expected);
  for (const [i, fen] of fens.entries())
    if (i % 8 === 0) assert.deepEqual(await (await open({ url, rules })).probe(fen), expected[i]);
}

test("reading less over HTTP changes no answer", async (t) => {
  const host = await serve(t, TABLES);
  const fens = rows("data/positions.tsv").flatMap((row, i) => (i % 41 ? [] : row[2]));
  for (const rules of BUILT_IN) await expectAnswers(host.tables, rules, fens, TABLES);
});

test("what a first probe costs, with open()", async (t) => {
  const fiveMen = "5F2/8/4nkp1/8/8/5K2/8/8 b - - 8 80";
  const dir = publish(scratch(t), "fairy");
  const [host, bare] = [await serve(t, dir), await serve(t, TABLES)];
  const make = (...form) => {
    sitb("generate", "--dir", dir, "--rules", "fairy", ...form, "KNPvKF");
    sitb("publish", "--dir", dir, "--rules", "fairy");
    host.readAgain();
  };
  const expectCost = async (server, fen, mostRequests, mostBytes) => {
    server.reset();
    const tables = await open({ url: server.tables, rules: "fairy" });
    assert.deepEqual(await tables.probe(fen), answerOf(fen, dir));
    const cost = `${server.requests.length} requests, ${server.bytes} bytes`;
    t.diagnostic(`${fen}: ${cost}`);
    assert.ok(server.requests.length <= mostRequests && server.bytes < mostBytes, cost);
  };
  make();
  await expectCost(host, ROOK, 2, 40_000);
  await expectCost(bare, ROOK, 4, 11_000);
  await expectCost(host, fiveMen, 40, 400_000);
  const next = (fen) => answerOf(fen, dir).moves.map((move) => move.fen);
  const replies = next(fiveMen);
  await expectAnswers(host.tables, "fairy", [...replies, ...next(replies[2])], dir);
  make("--recode", "--both-sides");
  await expectCost(host, fiveMen, 35, 150_000);
});
