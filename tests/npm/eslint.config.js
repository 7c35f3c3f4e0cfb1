// `make lint` runs this from the top of the project. A module may use only what it imports.

import js from "@eslint/js";
import globals from "globals";

// A forgotten import must not pass for one of the window's own names, such as `stop` or `name`.
const EVERYDAY = "close event find length name open origin parent print status stop top".split(" ");
// A message may stay whole on a long line of its own, so that it can be searched for.
const MESSAGE = /^\s*(return |\w+ = )?["`].*["`][,;]$/;

export default [
  js.configs.recommended,
  {
    rules: {
      "no-restricted-globals": ["error", ...EVERYDAY],
      "prefer-const": "error",
      eqeqeq: "error",
      // A function can be held in the head.
      complexity: ["error", 12],
      "max-depth": ["error", 3],
      "max-lines-per-function": ["error", 40],
      // A line does one thing.
      curly: ["error", "multi-line"],
      "max-len": ["error", { code: 100, ignorePattern: MESSAGE.source }],
      "no-multi-assign": "error",
      "no-nested-ternary": "error",
      "no-sequences": "error",
      "no-unused-expressions": "error",
    },
  },
  {
    ignores: ["**/{worker,offline}.js", "**/*.mjs"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["**/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["**/offline.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["**/from-disk.js"], languageOptions: { sourceType: "script" } },
  // Sphinx loads this as a plain script, after its own, which have these.
  {
    files: ["**/search.js"],
    languageOptions: {
      sourceType: "script",
      globals: { Search: "readonly", stopwords: "readonly" },
    },
  },
];
