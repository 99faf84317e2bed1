// The kit's rules.
export { default } from "../typescript/eslint.config.js";
