// Lists the files of a drop or a file picker, with their paths, and reads them.

/** The worker has the same limits, for what archives hold. */
const MOST_FILES = 20_000;
const MOST_MIB = 512;
/** A game's folder is mostly sound, code and caches, none of which tileloom reads. */
const SKIPPED_FOLDER = /(^|\/)(\.git|\.godot|\.import|node_modules)(\/|$)/;
const SKIPPED_FILE = /\.(ogg|wav|mp3|flac|mp4|webm|ogv|blend|exe|dll|so|pck)$/i;

/** @typedef {{ path: string, file: File }} Gathered */

const tooMany = () => new Error(`that is past the limit of ${MOST_FILES} files and ${MOST_MIB} MiB; choose fewer`);

/**
 * @param {Iterable<File>} files
 * @returns {Gathered[]}
 */
export function picked(files) {
  const all = [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return all.filter(({ path }) => !path.includes("/") || !(SKIPPED_FOLDER.test(path) || SKIPPED_FILE.test(path)));
}

/** @param {DataTransfer} transfer It is emptied when its event ends, so call this at once. */
export async function dropped(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return picked(transfer.files);
  /** @type {Gathered[]} */
  const gathered = [];
  for (let entry; (entry = entries.pop()); ) {
    if (entry.isDirectory && !SKIPPED_FOLDER.test(entry.name)) {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      // A reader gives a folder in parts, and then an empty list.
      for (let part; (part = await new Promise(reader.readEntries.bind(reader))).length > 0; ) entries.push(...part);
    } else if (entry.isFile && !SKIPPED_FILE.test(entry.name)) {
      const file = await new Promise(/** @type {FileSystemFileEntry} */ (entry).file.bind(entry));
      if (gathered.push({ path: entry.fullPath.slice(1), file }) > MOST_FILES) throw tooMany();
    }
  }
  return gathered;
}

/** @param {Gathered[]} gathered */
export async function read(gathered) {
  const bytes = gathered.reduce((sum, { file }) => sum + file.size, 0);
  if (gathered.length > MOST_FILES || bytes > MOST_MIB * 2 ** 20) throw tooMany();
  const files = [];
  for (const { path, file } of gathered) files.push({ path, bytes: new Uint8Array(await file.arrayBuffer()) });
  return files;
}
