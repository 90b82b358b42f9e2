import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["src/**"],
    languageOptions: { globals: globals.browser },
    // Names come from files, so nothing may be parsed as markup.
    rules: { "no-restricted-properties": ["error", { property: "innerHTML" }] },
  },
  { files: ["test/**"], languageOptions: { globals: globals.node } },
];
