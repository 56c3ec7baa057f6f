// Compiled against the installed package, to check its types.

import { open, SitbError, type Category } from "sitb";

const tables = await open({ path: "tables", rules: "fairy" });
const answer = await tables.probe({ fen: () => "" }, { moves: await tables.line("") });
export const category: Category = answer.moves[0].category;
export const kind = (error: unknown) => error instanceof SitbError && error.kind === "corrupt";

// @ts-expect-error A brief answer has no moves.
(await tables.probe("", { brief: true })).moves;
// @ts-expect-error A distance may be null.
export const dtm: number = answer.dtm;
