// The index.json that `sitb publish` writes, and finding it under a URL.

const INDEX_VERSION = 1;
/** It ends the name of the folder of a user's own rule set. */
const HASH = /-[0-9a-f]{16}$/;
const FILE_NAME = /^K[RNSFP]*vK[RNSFP]*\.[a-z]{3}$/;
const PREFIX_BYTES = 32;

/**
 * @typedef {object} Listed
 * @property {number} bytes
 * @property {boolean} complete
 * @property {Uint8Array} [prefix] the first bytes of a whole table; those of a file of parts change
 * @property {number} [indexBytes] the size of a whole table's index of blocks
 * @property {Uint8Array} [header] the last bytes of a table that needs no others
 */

/**
 * What one of the user's URLs holds. With no index.json of the rule set, `files` is absent, and
 * `folder` is where the tables are likeliest to be.
 * @typedef {{ url: string, folder: string, files?: Map<string, Listed> }} Listing
 */

/** @param {string} name */
export const menOf = (name) => name.indexOf(".") - "v".length;

/**
 * Undefined unless it is base64.
 * @param {unknown} text
 */
function bytesOf(text) {
  if (typeof text !== "string") return undefined;
  try {
    return Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  } catch {
    return undefined;
  }
}

/**
 * Undefined unless it is a sound index, of a version that is known.
 * @param {any} index
 */
function filesOf(index) {
  if (index?.sitb_index !== INDEX_VERSION || !Array.isArray(index.files)) return undefined;
  /** @type {Map<string, Listed>} */
  const files = new Map();
  for (const file of index.files) {
    const { name, bytes, parts, complete } = file ?? {};
    if (!FILE_NAME.test(name) || !Number.isSafeInteger(bytes) || bytes <= 0) return undefined;
    if (parts !== undefined) files.set(name, { bytes, complete: complete === true });
    else {
      const [prefix, header] = [file.prefix, file.header].map(bytesOf);
      if (prefix?.length !== PREFIX_BYTES) return undefined;
      const isSize = Number.isSafeInteger(file.index_bytes) && file.index_bytes > 0;
      const indexBytes = isSize ? file.index_bytes : undefined;
      files.set(name, { bytes, complete: true, prefix, indexBytes, header });
    }
  }
  return files;
}

/**
 * A rule set goes by its name, or by its folder's, which may add a hash to that.
 * @param {unknown} folder
 * @param {string} rules
 */
function isFolderOf(folder, rules) {
  const name = String(folder).toLowerCase();
  return [name, name.replace(HASH, "")].includes(rules.toLowerCase());
}

/**
 * The URL is the rule set's folder, or the one above that. The likelier is tried first, and a
 * failure there counts only if the other has no index: a host may leave the headers that another
 * origin needs off its errors.
 * @param {import("./http.js").Client} client
 * @param {string} url
 * @param {string} rules
 * @returns {Promise<Listing>}
 */
export async function findListing(client, url, rules) {
  const folders = [`${url}/${HASH.test(rules) ? rules : rules.toLowerCase()}`, url];
  if (isFolderOf(url.slice(url.lastIndexOf("/") + 1), rules)) folders.reverse();
  let failure;
  for (const folder of folders)
    try {
      const index = /** @type {any} */ (await client.json(`${folder}/index.json`));
      const files = filesOf(index);
      if (files && isFolderOf(index.folder, rules)) return { url, folder, files };
    } catch (error) {
      failure ??= error;
    }
  if (failure) throw failure;
  return { url, folder: folders[0] };
}
