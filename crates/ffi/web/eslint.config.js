import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  // The wrapper must run in a browser too.
  { languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["scene.js", "test.js"], languageOptions: { globals: globals.node } },
];
