// Lists the plans in a dropped folder.

/** @typedef {{name: string, list: () => Promise<Item[]>} | {name: string, read: () => Promise<File>}} Item */

/**
 * @param {any} entry A FileSystemEntry.
 * @returns {Item}
 */
function fromEntry(entry) {
  if (entry.isFile) return { name: entry.name, read: () => new Promise((...settle) => entry.file(...settle)) };
  const list = async () => {
    const reader = entry.createReader();
    /** @type {FileSystemEntry[]} */
    const entries = [];
    for (let count = -1; count < entries.length; ) {
      count = entries.length;
      entries.push(...(await new Promise((...settle) => reader.readEntries(...settle))));
    }
    return entries.map(fromEntry);
  };
  return { name: entry.name, list };
}

/**
 * @param {any} handle A FileSystemHandle.
 * @returns {Item}
 */
function fromHandle(handle) {
  if (handle.kind === "file") return { name: handle.name, read: () => handle.getFile() };
  const list = async () => {
    const items = [];
    for await (const child of handle.values()) items.push(fromHandle(child));
    return items;
  };
  return { name: handle.name, list };
}

/**
 * Takes every file that could be a plan: one that is not is reported, while one left out would be missed.
 * @param {Item} item
 * @returns {Promise<{name: string, content: File}[]>}
 */
async function plansUnder(item, name = item.name) {
  if ("read" in item) {
    const mayBePlan = /\.(json|txt|log)$/i.test(item.name) && !/\.(tf|tofu|tfvars|tfstate)\./i.test(item.name);
    return mayBePlan ? [{ name, content: await item.read() }] : [];
  }
  const visible = (await item.list()).filter((child) => !child.name.startsWith("."));
  visible.sort((a, b) => a.name.localeCompare(b.name));
  return (await Promise.all(visible.map((child) => plansUnder(child, `${name}/${child.name}`)))).flat();
}

/**
 * Must be called during the drop.
 * @param {DataTransferItem & {getAsFileSystemHandle?: () => Promise<unknown>}} folder
 */
export async function plansIn(folder) {
  // On a page opened from disk Chromium cannot list an entry, and other browsers have no handles.
  const handle = location.protocol === "file:" && folder.getAsFileSystemHandle?.();
  try {
    return await plansUnder(handle ? fromHandle(await handle) : fromEntry(folder.webkitGetAsEntry()));
  } catch (cause) {
    throw new Error("The browser could not list all of that folder. Choose its files instead.", { cause });
  }
}
