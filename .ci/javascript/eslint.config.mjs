import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "clients/"] }, // the clients have rules of their own
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["server/**", "tests/embed/replay/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["server/**"], languageOptions: { globals: globals.node } },
];
