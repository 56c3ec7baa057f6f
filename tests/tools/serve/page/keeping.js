// Whatever fails or is pressed by mistake, the game stays, or one Undo brings it back.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  address,
  appears,
  browserBack,
  browserForward,
  centre,
  click,
  copy,
  enter,
  fenBox,
  fill,
  focus,
  holdAnswers,
  keys,
  notice,
  paste,
  played,
  press,
  settled,
  text,
  until,
  verdict,
  withControl,
} from "../browser.js";
import { TABLES, serverFor, startServer } from "../server.js";
import { CURSED, MATE_IN_TWO, MID_GAME, MID_GAME_LINE, PAWN, ROOK } from "./positions.js";

const game = async (page) => [await played(page), await address(page), await verdict(page)];

export function keepingTests(onPage) {
  it("keeps the game when a pasted FEN is bad, and opens a good one or a link until Undo", () =>
    onPage(MID_GAME, async (page) => {
      const before = await game(page);
      const cases = { "8/8/8/8/2k5/8/R3K3 w": /rank/, "7k/8/8/8/8/8/8/K6R w": /in check/ };
      for (const [fen, cause] of Object.entries(cases)) {
        await copy(page, fen);
        await focus(page, "#fen");
        await paste(page);
        assert.match(await notice(page), cause);
        assert.equal(await fenBox(page), fen);
        assert.deepEqual(await game(page), before);
      }

      await copy(page, PAWN);
      await focus(page, "#fen");
      await paste(page);
      await copy(page, MATE_IN_TWO);
      await focus(page, "#fen");
      await keys(page, "Home", "ArrowRight");
      await paste(page);
      assert.equal(await fenBox(page), "7k/8/5K2/8/8/8/8/R7[] w - - 0 1");
      await copy(
        page,
        `https://example.org/board/?fen=${CURSED.replaceAll(" ", "_")}&rules=unlimited`,
      );
      await paste(page);
      assert.equal(await verdict(page), "White mates in 47 moves");
      for (let i = 0; i < 3; i++) await withControl(page, "z");
      await settled(page);
      assert.deepEqual(await game(page), before);
    }));

  it("shows a move while the server is stopped, and its answer once that is back", async (t) => {
    const server = await startServer(TABLES);
    const steps = async (page) => {
      await page.evaluate(() => (window.rook = document.querySelector("[data-square=h4] .man")));
      await server.stop();
      await click(page, "b3", "c3");
      assert.match(await text(page, "#verdict-detail"), /^The server does not answer/);
      const drawn = () => document.querySelector("[data-square=c3] use").getBBox().width > 0;
      assert.ok(await page.evaluate(drawn));
      assert.ok(await page.evaluate(() => window.rook.isConnected));
      await serverFor(t, TABLES, "--port", `${server.port}`);
      await until(page, () => document.title.startsWith("White mates in"));
      assert.deepEqual(await played(page), [...MID_GAME_LINE, "Kc3"]);
    };
    await onPage(MID_GAME, steps, { server });
  });

  it("loses nothing to a stray key, and undoes Clear, a clock or the side to move at once", () =>
    onPage({ ...MID_GAME, ply: 1, rules: "fairy" }, async (page) => {
      const before = await game(page);
      await focus(page, "a4");
      await keys(page, "Backspace", "Delete");
      for (const field of ["#fen", "#used", "#limit", "#halfmove", "#move"]) {
        await focus(page, field);
        await keys(page, "Enter");
      }
      assert.deepEqual(await game(page), before);

      const slips = [() => enter(page, "#used", "9"), () => click(page, "#turn-w")];
      for (const slip of slips) {
        await slip();
        assert.notDeepEqual(await played(page), MID_GAME_LINE);
        await click(page, "#notice-action");
        assert.deepEqual(await game(page), before);
      }
      await click(page, "#clear", "#undo", "#mode-play");
      assert.deepEqual(await game(page), before);
    }));

  it("opens a link as far as its first illegal move, and says why", () =>
    onPage({ fen: ROOK, moves: "Ra4 Kb3 Rh4 Kc3 Ke3 Kb3" }, async (page) => {
      assert.deepEqual(await played(page), [...MID_GAME_LINE, "Kc3", "3. Ke3", "Kb3"]);
      assert.equal(await text(page, "#line [aria-current=true]"), "Kc3");
      assert.equal(
        await text(page, "#game .fault"),
        "The line stops before ply 5: illegal move 'Ke3' for white.",
      );
    }));

  it("shows that it waits, overwrites no typing, and plays one move for a double click", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      const release = await holdAnswers(page);
      await press(page, "[data-uci=f6g6]");
      await appears(page, "main.waiting");
      assert.equal(await verdict(page), "Waiting for the server…");
      await fill(page, "#fen", "4k3/8");
      await release();
      assert.deepEqual(await played(page), ["1. Kg6"]);
      assert.equal(await verdict(page), "White mates in 1 move");
      assert.equal(await fenBox(page), "4k3/8");
      // The answer comes between the two clicks, and puts another move under the mouse.
      await page.mouse.click(...(await centre(page, "#moves button")), { count: 2, delay: 100 });
      await settled(page);
      assert.deepEqual(await played(page), ["1. Kg6", "Kg8"]);
    }));

  it("goes Back to the game before, as it was left, and Forward again", () =>
    onPage({ fen: ROOK }, async (page) => {
      await keys(page, "ArrowRight", "ArrowRight", "ArrowLeft");
      const first = await game(page);
      await click(page, "#ending-list a[href^='?ending=KRvK']");
      await keys(page, "ArrowRight");
      const second = await game(page);
      await browserBack(page);
      assert.deepEqual(await game(page), first);
      await browserForward(page);
      assert.deepEqual(await game(page), second);
    }));
}
