// The page, in a headless browser, which the parts below share. Arguments name the parts to run;
// with none, all do.

import { describe } from "node:test";
import { BROWSER, usePages } from "./browser.js";
import { boardTests } from "./page/board.js";
import { clockTests } from "./page/clocks.js";
import { gameTests } from "./page/games.js";
import { keepingTests } from "./page/keeping.js";
import { phoneTests } from "./page/phone.js";
import { verdictTests } from "./page/verdicts.js";

const PARTS = {
  board: boardTests,
  keeping: keepingTests,
  clocks: clockTests,
  verdicts: verdictTests,
  games: gameTests,
  phone: phoneTests,
};
const named = process.argv.slice(2);

describe(`the page in ${BROWSER}`, () => {
  const onPage = usePages();
  for (const name of named.length ? named : Object.keys(PARTS)) PARTS[name](onPage);
});
