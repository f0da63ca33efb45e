import { createRequire } from "node:module";

// `make lint` installs ESLint beside the Python tools, so the checkout has no node_modules.
const require = createRequire(new URL(".venv/eslint/", import.meta.url));
const [js, globals] = [require("@eslint/js"), require("globals")];

export default [
  { ignores: [".venv/", "build/", "frontdesk/api/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["api/web/widget/widget.js"], languageOptions: { globals: { FRONTDESK_SETTINGS: "readonly" } } },
  { files: ["api/web/shared/strings.js"], languageOptions: { globals: { FRONTDESK_LANGUAGES: "readonly" } } },
];
