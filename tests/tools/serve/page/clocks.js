// The count and the halfmove clock.

import assert from "node:assert/strict";
import { it } from "node:test";
import {
  centre,
  click,
  enter,
  fenBox,
  fill,
  focus,
  gauge,
  holdAnswers,
  keys,
  labelled,
  notice,
  text,
  texts,
  value,
  verdict,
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
      await click(page, "f6", "g6", "h8", "g8");
      assert.equal(await verdict(page), "A draw: the count has run out");
      assert.deepEqual(await gauge(page), ["16", "1", "0"]);
      assert.deepEqual(await texts(page, "#moves button"), []);
      await enter(page, "#limit", "44");
      assert.equal(await verdict(page), "White mates in 1 move");
    }));

  it("lets the halfmove clock decide under a move rule", () =>
    onPage({ fen: MATE_IN_TWO, rules: "fairy" }, async (page) => {
      await enter(page, "#halfmove", "97");
      assert.equal(await verdict(page), "White mates in 2 moves");
      await enter(page, "#halfmove", "98");
      assert.match(await verdict(page), /the move rule runs out first: a draw$/);
      assert.equal(await text(page, ".histogram .mark"), "the move rule allows 1");
    }));

  it("keeps the halfmove clock when the count changes, and both when the side to move does", () =>
    onPage({ fen: MATE_IN_TWO, rules: "fairy" }, async (page) => {
      await enter(page, "#halfmove", "7");
      await enter(page, "#used", "5");
      assert.deepEqual(await fields(page), ["5", "16", "7"]);
      await click(page, "#turn-b");
      assert.equal(await fenBox(page), "7k/8/5K2/8/8/8/8/R7[] b - 32 10 1");
      assert.deepEqual(await fields(page), ["5", "16", "7"]);
    }));

  it("keeps a count through an illegal position, and says when it must go", () =>
    onPage({ fen: "R6k/8/5K2/8/8/8/8/8 b - 32 10 1" }, async (page) => {
      await click(page, "#turn-w");
      assert.match(await text(page, "#verdict-detail"), /in check/);
      await click(page, "#turn-b");
      assert.match(await fenBox(page), / b - 32 10 1$/);
      await click(page, labelled("Black knight"), "c3");
      assert.equal(
        await notice(page),
        "The count is dropped: a count cannot run without a lone king.",
      );
    }));

  it("takes a typed number when the user goes elsewhere, before what is done there", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await fill(page, "#used", "3");
      await click(page, "#verdict");
      assert.deepEqual(await gauge(page), ["3", "2", "13"]);
      const release = await holdAnswers(page);
      await fill(page, "#used", "9");
      await page.mouse.click(...(await centre(page, "[data-uci=f6g6]")));
      await release();
      assert.equal(await fenBox(page), "7k/8/6K1/8/8/8/8/R7[] b - 32 20 1");
    }));

  it("keeps more moves used than the limit until that is raised", () =>
    onPage({ fen: MATE_IN_TWO }, async (page) => {
      await enter(page, "#used", "30");
      assert.match(await notice(page), /^30 moves are more than the limit of 16/);
      await enter(page, "#limit", "44");
      assert.deepEqual(await gauge(page), ["30", "2", "14"]);
    }));

  it("marks the moves that a running count leaves in the histogram", () =>
    onPage({ fen: "k7/1R6/2K5/8/8/8/8/8 w - 32 31 1" }, async (page) => {
      assert.match(await verdict(page), /but the count allows 1: a draw$/);
      assert.equal(await text(page, ".histogram .mark"), "the count allows 1");
      await enter(page, "#used", "6");
      assert.equal(await text(page, ".histogram .mark"), "the count allows 10");
      assert.match(await text(page, ".histogram .late"), /^Mate in 11:/);
    }));
}
