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
  settled,
  text,
  undo,
  until,
  verdict,
  visible,
  withControl,
} from "../browser.js";
import { TABLES, serverFor, startServer } from "../server.js";
import { CURSED, MATE_IN_TWO, MID_GAME, MID_GAME_LINE, PAWN, ROOK } from "./positions.js";

const game = async (page) => [await played(page), await address(page), await verdict(page)];
const shownPly = async (page) =>
  (await played(page)).indexOf(await text(page, "#line [aria-current=true]")) + 1;

export function keepingTests(onPage) {
  it("keeps the game and its address when a pasted FEN is bad", () =>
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
    }));

  it("lets a pasted FEN replace the one before, and Undo bring the game back", () =>
    onPage(MID_GAME, async (page) => {
      const before = await game(page);
      await copy(page, PAWN);
      await focus(page, "#fen");
      await paste(page);
      await copy(page, MATE_IN_TWO);
      await focus(page, "#fen");
      await keys(page, "Home", "ArrowRight");
      await paste(page);
      assert.equal(await fenBox(page), "7k/8/5K2/8/8/8/8/R7[] w - - 0 1");
      await undo(page);
      await undo(page);
      assert.deepEqual(await game(page), before);
    }));

  it("keeps the game while the server is stopped, and retries the move", async (t) => {
    const server = await startServer(TABLES);
    const steps = async (page) => {
      const before = await game(page);
      await server.stop();
      await click(page, "b3", "c3");
      assert.equal(await notice(page), "The server does not answer.");
      assert.deepEqual(await game(page), before);
      await serverFor(t, TABLES, "--port", `${server.port}`);
      await click(page, "#notice-action button");
      assert.deepEqual(await played(page), [...MID_GAME_LINE, "Kc3"]);
      assert.equal(await visible(page, "#notice"), false);
    };
    await onPage(MID_GAME, steps, { server });
  });

  it("loses nothing to Backspace, the side to move, or Enter in an unchanged field", () =>
    onPage({ ...MID_GAME, rules: "fairy" }, async (page) => {
      const before = await game(page);
      await focus(page, "h4");
      await keys(page, "Backspace", "Delete");
      await click(page, "#turn-w");
      assert.match(await notice(page), /sides take turns/);
      for (const field of ["#fen", "#used", "#limit", "#halfmove", "#move"]) {
        await focus(page, field);
        await keys(page, "Enter");
      }
      assert.deepEqual(await game(page), before);
    }));

  it("brings the game back with one Undo after Clear, a clock or another move", () =>
    onPage({ ...MID_GAME, ply: 1 }, async (page) => {
      const before = await game(page);
      const slips = [
        () => click(page, "#clear"),
        () => enter(page, "#used", "9"),
        () => click(page, "c3", "d3"),
        () => click(page, "#ending-list a"),
      ];
      for (const slip of slips) {
        await slip();
        assert.notDeepEqual(await played(page), MID_GAME_LINE);
        await undo(page);
        assert.deepEqual(await game(page), before);
      }
    }));

  it("opens a link as far as its first illegal move, and says why", () =>
    onPage({ fen: ROOK, moves: "Ra4 Kb3 Rh4 Kc3 Ke3 Kb3" }, async (page) => {
      assert.deepEqual(await played(page), [...MID_GAME_LINE, "Kc3"]);
      assert.equal(
        await notice(page),
        "The game stops before ply 5: illegal move 'Ke3' for white.",
      );
    }));

  it("shows that it waits, and lets no late answer overwrite typing", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      const release = await holdAnswers(page);
      await page.mouse.click(...(await centre(page, "[data-uci=f6g6]")));
      await appears(page, "main.waiting");
      assert.equal(await verdict(page), "Waiting for the server…");
      await fill(page, "#fen", "4k3/8");
      await release();
      assert.deepEqual(await played(page), ["1. Kg6"]);
      assert.equal(await verdict(page), "White mates in 1 move");
      assert.equal(await fenBox(page), "4k3/8");
    }));

  it("drops an answer that a later request has overtaken", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await copy(page, CURSED);
      const release = await holdAnswers(page);
      await page.keyboard.press("ArrowRight");
      await withControl(page, "v");
      await release();
      assert.deepEqual(await played(page), []);
      assert.match(await verdict(page), /^White mates in 47 moves/);
    }));

  it("plays one move for a double click, even if the answer comes between the two", () =>
    onPage({ fen: ROOK }, async (page) => {
      // A list of played moves is there already, so that the next one lands under the mouse.
      await click(page, "#forward");
      await page.evaluate(() => {
        const list = document.getElementById("moves");
        const clickFirst = (detail) =>
          list.querySelector("button").dispatchEvent(new MouseEvent("click", { detail }));
        new MutationObserver((_, observer) => {
          observer.disconnect();
          clickFirst(2);
        }).observe(list, { childList: true });
        clickFirst(1);
      });
      await settled(page);
      assert.equal((await played(page)).length, 2);
      await page.mouse.click(...(await centre(page, "#moves button")), { count: 2 });
      await settled(page);
      assert.equal((await played(page)).length, 3);
    }));

  it("undoes twice for two quick presses, and calls off a move that is not answered yet", () =>
    onPage({ fen: ROOK }, async (page) => {
      await click(page, "a1", "a4", "c3", "b3", "a4", "h4");
      let release = await holdAnswers(page);
      for (const last of ["c3b3", "a1a4"]) {
        await withControl(page, "z");
        await until(page, (uci) => location.search.endsWith(uci), last);
      }
      await release();
      assert.equal(await shownPly(page), 1);
      release = await holdAnswers(page);
      await page.keyboard.press("ArrowRight");
      await withControl(page, "z");
      await release();
      assert.equal(await shownPly(page), 1);
    }));

  it("has one history for its own buttons and the browser's", () =>
    onPage({ fen: ROOK }, async (page) => {
      await click(page, "a1", "a4", "c3", "b3", "a4", "h4", "b3", "c3", "#back", "#back");
      const plies = [await shownPly(page)];
      for (const go of [browserBack, browserBack, browserForward, browserForward]) {
        await go(page);
        plies.push(await shownPly(page));
      }
      assert.deepEqual(plies, [2, 1, 0, 1, 2]);
      assert.deepEqual(await played(page), [...MID_GAME_LINE, "Kc3"]);
    }));
}
