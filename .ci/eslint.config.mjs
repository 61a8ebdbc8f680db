import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-implicit-globals": "error" },
  },
  { files: ["templates/table/*.js"], languageOptions: { sourceType: "module" } },
];
