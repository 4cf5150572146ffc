import { open } from 'node:fs/promises'

/** Waits until a file is on the disk, without holding up the engine's thread. */
export async function flush(path: string): Promise<void> {
  const file = await open(path, 'r')
  try {
    await file.sync()
  } finally {
    await file.close()
  }
}
