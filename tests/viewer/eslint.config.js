// Run from the repository's root, so that it reaches the viewer's source too.

import js from "@eslint/js";
import globals from "globals";

const MARKUP = "/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createContextualFragment|srcdoc)$/";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    files: ["src/service/viewer/*.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: `Identifier[name=${MARKUP}]`,
          message: "Names from users must stay text. Use make() or setText().",
        },
      ],
    },
  },
  { files: ["tests/viewer/*.js"], languageOptions: { globals: globals.node } },
];
