// Lists the files of a drop, with those inside its folders.

/** A path from the drop, and its file, or null if it cannot be read. */
export type Dropped = [string, File | null];

/** Stops once it has more than limit, so that a dropped disk is not walked to its end. */
export async function dropped(transfer: DataTransfer, limit: number): Promise<Dropped[]> {
  // The items are gone after the first await.
  const waiting = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  const found: Dropped[] = [];
  for (const entry of waiting) {
    if (found.length > limit) break;
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isFile) {
        found.push([path, await new Promise<File>((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail))]);
      } else {
        waiting.push(...(await children(entry as FileSystemDirectoryEntry)));
      }
    } catch {
      found.push([path, null]);
    }
  }
  return found;
}

/** A folder's entries, less hidden ones such as .git. */
async function children(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (batch.length === 0) return all.filter((entry) => !entry.name.startsWith("."));
    all.push(...batch);
  }
}
