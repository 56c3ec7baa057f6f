// The page, in a headless browser, which the parts below share.

import { describe } from "node:test";
import { BROWSER, usePages } from "./browser.js";
import { boardTests } from "./page/board.js";
import { clockTests } from "./page/clocks.js";
import { gameTests } from "./page/games.js";
import { keepingTests } from "./page/keeping.js";
import { phoneTests } from "./page/phone.js";
import { verdictTests } from "./page/verdicts.js";

describe(`the page in ${BROWSER}`, () => {
  const onPage = usePages();
  for (const part of [boardTests, keepingTests, clockTests, verdictTests, gameTests, phoneTests])
    part(onPage);
});
