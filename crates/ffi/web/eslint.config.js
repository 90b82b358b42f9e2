import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["types", "game/dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "always", { null: "ignore" }], "prefer-const": "error", "no-var": "error" } },
  // The wrapper must run in a browser too.
  { languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["game/**"], languageOptions: { globals: globals.browser } },
  { files: ["prepack.js", "test/*", "game/test/*"], languageOptions: { globals: globals.node } },
];
