/** @import { ErrorKind } from "./index.d.ts" */

export class SitbError extends Error {
  /**
   * @param {ErrorKind} kind
   * @param {string} message
   * @param {ErrorOptions} [options]
   */
  constructor(kind, message, options) {
    super(message, options);
    this.name = "SitbError";
    this.kind = kind;
  }
}
