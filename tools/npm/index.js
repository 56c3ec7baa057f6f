export { SitbError } from "./errors.js";
export { open } from "./tables.js";
