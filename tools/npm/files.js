// Tables on disk, in Node. Reads are made at once, as the library asks for them.

import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SitbError } from "./errors.js";

export { readFile } from "node:fs/promises";

/**
 * Absolute, since files are opened later, when the working directory may be another.
 * @param {string | URL | readonly (string | URL)[]} path
 */
export function directories(path) {
  const list = typeof path === "string" ? path.split(delimiter) : [path].flat();
  if (!list.every((dir) => dir instanceof URL || (typeof dir === "string" && !dir.includes("\0"))))
    throw new SitbError("bad-argument", "`path` must be a directory's name, or a list of them");
  return list.filter(Boolean).map((dir) => resolve(dir instanceof URL ? fileURLToPath(dir) : dir));
}

/** @param {string} path */
function factsOf(path) {
  try {
    return statSync(path, { bigint: true });
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new SitbError(code === "ENOENT" || code === "ENOTDIR" ? "missing" : "system", message);
  }
}

/** @type {import("./prober.js").Source} */
export const files = {
  size(path) {
    const facts = factsOf(path);
    if (!facts.isFile()) throw new SitbError("corrupt", "not a table file");
    return Number(facts.size);
  },

  stamp(path) {
    const { ino, size, mtimeNs } = factsOf(path);
    return createHash("sha256").update(`${ino} ${size} ${mtimeNs}`).digest().readUIntLE(0, 6);
  },

  read(path, offset, bytes) {
    const file = openSync(path, "r");
    try {
      for (let done = 0; done < bytes.length;) {
        const got = readSync(file, bytes, done, bytes.length - done, offset + done);
        if (got === 0) throw new SitbError("corrupt", "the file is cut short");
        done += got;
      }
    } finally {
      closeSync(file);
    }
  },

  list(path) {
    try {
      return readdirSync(path);
    } catch {
      return null;
    }
  },
};
