import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "tools/serve/page/lit-html.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { ignores: ["tools/serve/page/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  {
    files: ["tools/serve/page/**", "tools/npm/**", "tests/tools/{npm,serve}/**"],
    languageOptions: { globals: globals.browser },
  },
  {
    // Text must stay text, so the page never turns a string into markup.
    files: ["tools/serve/page/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
];
