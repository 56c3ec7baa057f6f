// The count and the halfmove clock.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  appears,
  click,
  drag,
  enter,
  fenBox,
  fill,
  focus,
  gauge,
  keys,
  labelled,
  text,
  texts,
  value,
  verdict,
  visible,
} from "../browser.js";
import { MATE_IN_TWO } from "./positions.js";

const fields = (page) => Promise.all(["#used", "#limit", "#halfmove"].map((id) => value(page, id)));

export function clockTests(onPage) {
  it("runs out a count", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      assert.deepEqual(await gauge(page), ["0", "2", "17"]);
      await enter(page, "#used", "14");
      assert.equal(await verdict(page), "White mates in 2 moves");
      assert.deepEqual(await gauge(page), ["14", "2", "2"]);
      await focus(page, "#used-slider");
      await keys(page, "ArrowRight");
      assert.equal(await verdict(page), "White mates in 2 moves, but the count allows 1: a draw");
      await click(page, "[data-uci=f6g6]", "[data-uci=h8g8]");
      assert.equal(await verdict(page), "A draw: the count has run out");
      assert.deepEqual(await gauge(page), ["16", "1", "0"]);
      assert.deepEqual(await texts(page, "#moves button"), []);
      await enter(page, "#limit", "44");
      assert.equal(await verdict(page), "White mates in 1 move");
    }));

  it("keeps the clocks that were given through an illegal position, and says so", () =>
    onPage(
      { fen: "R6k/8/5K2/8/8/8/8/8 b - 32 10 1", halfmove: 7, rules: "fairy" },
      async (page) => {
        await click(page, "#turn-w");
        assert.match(await text(page, "#verdict-detail"), /in check/);
        await click(page, "#turn-b");
        assert.deepEqual(await fields(page), ["5", "16", "7"]);
        assert.match(
          await text(page, "#verdict-detail"),
          /Given: 5 moves used, a limit of 16, half/,
        );
        await drag(page, labelled("Black knight"), "c3");
        assert.match(
          await text(page, "#verdict-detail"),
          /No count runs here under these rules\.$/,
        );
      },
    ));

  it("takes a typed number, and the click that leaves its field", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await fill(page, "#used", "3");
      await click(page, "[data-rules=fairy]");
      assert.deepEqual(await gauge(page), ["3", "2", "13"]);
      await appears(page, "[data-rules=fairy][aria-pressed=true]");
      // This number turns the list of moves over while the button is down.
      await fill(page, "#used", "15");
      await click(page, "[data-uci=a1a2]");
      assert.equal(await fenBox(page), "7k/8/5K2/8/8/8/R7/8[] b - 32 32 1");
      await fill(page, "#used", "9");
      await click(page, "[data-uci=h8g8]");
      assert.equal(await fenBox(page), "6k1/8/5K2/8/8/8/R7/8[] w - 32 19 2");
    }));

  it("tells 0 moves used from none given, and a bad number from both", () =>
    onPage({ ending: "KRvK" }, async (page) => {
      const look = async () => [await value(page, "#used"), await gauge(page), await verdict(page)];
      const fresh = await look();
      await enter(page, "#used", "0");
      const zero = await look();
      assert.deepEqual([fresh[0], zero[0]], ["", "0"]);
      await enter(page, "#used", "1");
      await enter(page, "#used", "-");
      assert.match(await text(page, ".fault"), /^Moves used: type a number from 0/);
      await enter(page, "#used", "0");
      assert.deepEqual([await look(), await visible(page, ".fault")], [zero, false]);
      await click(page, "#count-reset");
      assert.deepEqual(await look(), fresh);
    }));

  it("marks the limit that binds in the histogram", () =>
    onPage({ fen: "k7/1R6/2K5/8/8/8/8/8 w - 32 31 1", rules: "fairy" }, async (page) => {
      assert.match(await verdict(page), /but the count allows 1: a draw$/);
      assert.equal(await text(page, ".histogram .mark"), "the count allows 1");
      await enter(page, "#used", "6");
      assert.equal(await text(page, ".histogram .mark"), "the count allows 10");
      assert.match(await text(page, ".histogram .late"), /^Mate in 11:/);
      await enter(page, "#halfmove", "98");
      assert.match(await verdict(page), /the move rule runs out first: a draw$/);
      assert.equal(await text(page, ".histogram .mark"), "the move rule allows 1");
      await click(page, "#ending-list a[href^='?ending=KNPvK&']");
      assert.match(await verdict(page), /the move rule runs out first/);
      assert.equal(await text(page, ".histogram .mark"), "the move rule allows 50 at a stretch");
    }));
}
