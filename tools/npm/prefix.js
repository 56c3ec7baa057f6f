// What a table file's first bytes say of it. docs/format.md gives them.

const MAGIC = "SITB\r\n\x1a\n";
const PREFIX_BYTES = 32;
const PARTS_VERSION = 3;
/** Where a file of parts has the two copies of its end. */
const COMMITS = [32, 56];

/** @param {Uint8Array} bytes */
export const startsTable = (bytes) => String.fromCharCode(...bytes.subarray(0, 8)) === MAGIC;

/**
 * Another origin hides Content-Range unless it is set up not to, so the size is that which the file
 * records. One that is cut short then shows when its end is read.
 * @param {Uint8Array} bytes from the file's start
 */
export function recordedSize(bytes) {
  if (bytes.length < PREFIX_BYTES || !startsTable(bytes)) return bytes.length;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const at = (/** @type {number} */ offset) =>
    offset + 8 <= bytes.length ? Number(view.getBigUint64(offset, true)) : 0;
  const size =
    view.getUint32(8, true) === PARTS_VERSION
      ? Math.max(...COMMITS.map(at))
      : view.getUint32(12, true) + at(16);
  return Math.min(Math.max(size, PREFIX_BYTES), Number.MAX_SAFE_INTEGER);
}

/** @param {Uint8Array} bytes */
export const isAllThere = (bytes) =>
  bytes.length > PREFIX_BYTES && startsTable(bytes) && recordedSize(bytes) <= bytes.length;
