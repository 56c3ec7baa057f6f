// The index.json that `sitb publish` writes, and finding it under a URL.

const INDEX_VERSION = 1;
/** It ends the name of the folder of a user's own rule set. */
const HASH = /-[0-9a-f]{16}$/;
const FILE_NAME = /^K[RNSFP]*vK[RNSFP]*\.[a-z]{3}$/;

/**
 * `prefix` is the first bytes of a whole table. Those of a file of parts change as it grows.
 * @typedef {{ bytes: number, complete: boolean, prefix?: Uint8Array }} Listed
 *
 * What one of the user's URLs holds. With no index.json of the rule set, `files` is absent, and
 * `folder` is where the tables are likeliest to be.
 * @typedef {{ url: string, folder: string, files?: Map<string, Listed> }} Listing
 */

/** @param {string} name */
export const menOf = (name) => name.indexOf(".") - "v".length;

/**
 * Undefined unless it is a sound index, of a version that is known.
 * @param {any} index
 */
function filesOf(index) {
  if (index?.sitb_index !== INDEX_VERSION || !Array.isArray(index.files)) return undefined;
  /** @type {Map<string, Listed>} */
  const files = new Map();
  for (const file of index.files) {
    const { name, bytes, prefix, parts, complete } = file ?? {};
    if (!FILE_NAME.test(name) || !Number.isSafeInteger(bytes) || bytes <= 0) return undefined;
    if (parts !== undefined) files.set(name, { bytes, complete: complete === true });
    else if (!/^[A-Za-z0-9+/]{43}=$/.test(prefix)) return undefined;
    else {
      const first = Uint8Array.from(atob(prefix), (char) => char.charCodeAt(0));
      files.set(name, { bytes, complete: true, prefix: first });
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
