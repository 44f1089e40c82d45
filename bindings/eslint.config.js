import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

export default defineConfig(
  // Build output, and what wasm-bindgen writes.
  globalIgnores(["**/dist/", "**/target/", "**/wasm/", "**/tileloom_*.d.ts", "**/tileloom_*.js"]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    // Tests run in Node, and send functions to a page.
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
);
