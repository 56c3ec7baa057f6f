// The rule sets that a server offers: how they are named, and what they cost.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generate, serverFor, sitb, tempDir } from "./server.js";

const ROOK_TO_WIN = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";

/** Gives each name a folder, with a count of `moves` for the rook. */
function addFolders(dir, moves, names) {
  const made = tempDir();
  const file = join(made, "club.ini");
  writeFileSync(file, `base = classic\n[count]\nR = ${moves}\n`);
  generate(made, "--rules", file, "KRvK");
  const folder = readdirSync(made).find((name) => name.startsWith("club-"));
  for (const name of names)
    cpSync(join(made, folder), join(dir, name + folder.slice("club".length)), { recursive: true });
}

const listed = async (server) => (await server.get("sittuyin/rules")).body.rule_sets;

test("a user's rule sets are found by their folders", async (t) => {
  const dir = tempDir();
  const file = join(tempDir(), "club.ini");
  const make = (moves) => {
    writeFileSync(file, `base = classic\n[count]\nR = ${moves}\n`);
    generate(dir, "--rules", file, "KRvK");
  };
  const ask = (server, rules) => server.get("sittuyin", { fen: ROOK_TO_WIN, rules });
  make(5);
  const [firstFolder] = readdirSync(dir);
  const one = await serverFor(t, dir);
  const expected = sitb("probe", "--json", "--dir", dir, "--rules", file, ROOK_TO_WIN).stdout;
  assert.equal((await ask(one, "club")).text, expected);
  assert.equal((await ask(one, "club")).body.category, "cursed-win");
  assert.equal((await ask(one, "classic")).body.category, "unknown");
  assert.equal((await ask(one, file)).status, 400);

  make(20);
  const two = await serverFor(t, dir);
  assert.match((await ask(two, "club")).body.error, /club-[0-9a-f]{16}, club-[0-9a-f]{16}$/);
  assert.equal((await ask(two, firstFolder)).body.category, "cursed-win");
  const told = await serverFor(t, dir, "--rules", file);
  assert.equal((await ask(told, "club")).body.category, "win");
  assert.equal((await ask(told, "")).body.category, "win");
});

test("rule sets that get their first tables are served without a restart", async (t) => {
  const dir = tempDir();
  const server = await serverFor(t, dir, "--threads", "3");
  const ask = (rules) => server.get("sittuyin", { fen: ROOK_TO_WIN, rules });
  assert.equal((await ask("club")).status, 400);
  generate(dir, "KRvK");
  let asking = true;
  const steady = (async () => {
    while (asking) assert.equal((await ask("classic")).body.category, "win");
  })();

  addFolders(dir, 5, ["club"]);
  assert.equal((await ask("club")).body.category, "cursed-win");
  addFolders(dir, 20, ["without-KRvKN"]);
  const own = (await listed(server)).slice(5).map(({ id }) => id);
  assert.deepEqual(own, ["club", "without-KRvKN"]);
  assert.equal((await ask("without-KRvKN")).body.category, "win");
  asking = false;
  await steady;
});

test("each rule set says whether a repetition draws, and --rules has the last word", async (t) => {
  const dir = tempDir();
  const file = join(tempDir(), "classic.ini");
  writeFileSync(file, "[draws]\nrepetition = yes\n");
  const server = await serverFor(t, dir, "--rules", file);
  const query = { fen: ROOK_TO_WIN, moves: "Rb8 Kc4 Rb2 Kc3 Rb8 Kc4 Rb2 Kc3" };
  const drawnBy = async (rules) =>
    (await server.get("sittuyin", { ...query, rules })).body.drawn_by;
  assert.equal(await drawnBy("classic"), "repetition");
  assert.equal(await drawnBy("fairy"), "repetition");
  assert.equal(await drawnBy("federation"), null);
  const line = await server.get("sittuyin/mainline", query);
  assert.deepEqual([line.body.mainline, line.body.winner], [[], null]);
  const view = await server.get("page/view", { ...query, moves: `${query.moves} Rb8` });
  assert.deepEqual(
    [view.body.position.judged_ply, view.body.position.answer.drawn_by],
    [8, "repetition"],
  );
});

test("a line with an attacking promotion has no answer under rules that bar it", async (t) => {
  const file = join(tempDir(), "club.ini");
  writeFileSync(file, "[promotion]\nmay_attack = after_step\n");
  const server = await serverFor(t, tempDir(), "--rules", file);
  const { body } = await server.get("page/view", { fen: "8/8/8/4P3/8/2k5/8/7K w", moves: "d4=F" });
  assert.equal(body.line[0].san, "e5d4=F+");
  const answered = body.position.comparisons.filter(({ answer }) => answer).map(({ id }) => id);
  assert.deepEqual(answered, ["club"]);
});

test("every id that is listed picks its own rule set", async (t) => {
  const dir = tempDir();
  addFolders(dir, 5, [" sp ", "Club", " ", "a&b=c+é", " fairy"]);
  addFolders(dir, 6, ["sp", "club", " alone "]);
  const server = await serverFor(t, dir);
  const own = (await listed(server)).slice(5);
  assert.equal(own.length, 8);
  for (const { id, name, count } of own) {
    const { body } = await server.get("sittuyin", { fen: ROOK_TO_WIN, moves: "Rh2", rules: id });
    assert.deepEqual([body.rules, body.count?.limit], [name, count[0].limit]);
  }
  assert.equal((await server.get("sittuyin/tables", { rules: "Alone" })).body.rules, " alone ");
});

test("hundreds of rule sets all answer, in the memory of a few", async (t) => {
  const peakKilobytes = async (folders) => {
    const dir = tempDir();
    const names = Array.from({ length: folders / 2 }, (_, i) => `${i}`);
    addFolders(
      dir,
      5,
      names.map((name) => `${name}short`),
    );
    addFolders(
      dir,
      20,
      names.map((name) => `${name}long`),
    );
    const server = await serverFor(t, dir, "--cache", "1M", "--threads", "2");
    const own = (await listed(server)).slice(5);
    assert.equal(own.length, folders);
    const clients = [0, 1, 2, 3].map(async (client) => {
      for (const { id } of own.filter((_, i) => i % 4 === client)) {
        const { body } = await server.get("sittuyin", { fen: ROOK_TO_WIN, rules: id });
        assert.equal(body.category, id.endsWith("long") ? "win" : "cursed-win");
      }
    });
    await Promise.all(clients);
    const { body } = await server.get("page/view", { fen: ROOK_TO_WIN, rules: own.at(-1).id });
    assert.equal(body.position.comparisons.length, 13);
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]);
  };
  const [few, many] = [await peakKilobytes(40), await peakKilobytes(240)];
  t.diagnostic(`peak memory: ${few} kB with 40 folders, ${many} kB with 240`);
  assert.ok(many - few < 200 * 40, `${many - few} kB for 200 more folders`);
});
