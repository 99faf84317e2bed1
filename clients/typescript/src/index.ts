export type { Listenable } from "./emitter.js";
export { PlazaError, type Token } from "./errors.js";
export { Plaza } from "./plaza.js";
export type * from "./types.js";
