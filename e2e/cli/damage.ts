import { createHash } from 'node:crypto'
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { appCommand } from '../harness/installation'

export const databaseOf = (sandbox) => join(sandbox.musterHome, 'muster.db')

/** Runs SQL on a database that no engine has open, with the SQLite that the engine has. */
export async function sql(sandbox, path, statements, { crash = false } = {}) {
  const script = `
    const database = new (require('node:sqlite').DatabaseSync)(process.argv[1])
    const statements = JSON.parse(process.argv[2])
    console.log(JSON.stringify(statements.map((text) => database.prepare(text).all()).at(-1)))
    ${crash ? "process.kill(process.pid, 'SIGKILL')" : 'database.close()'}`
  const { stdout, stderr } = await sandbox.run(
    appCommand().program,
    ['-e', script, path, JSON.stringify(statements)],
    { env: { ELECTRON_RUN_AS_NODE: '1' } },
  )
  if (!stdout) throw new Error(stderr)
  return JSON.parse(stdout)
}

export function overwrite(path, position, bytes) {
  const file = openSync(path, 'r+')
  writeSync(file, Buffer.alloc(bytes, 0xa5), 0, bytes, position)
  closeSync(file)
}

/** A digest of the database and of each file beside it that begins with its name. */
export function digestsOf(sandbox, name) {
  const digest = (file) =>
    createHash('sha256')
      .update(readFileSync(join(sandbox.musterHome, file)))
      .digest('hex')
  const files = readdirSync(sandbox.musterHome).filter((file) => file.startsWith(name))
  return Object.fromEntries(files.map((file) => [file, digest(file)]))
}
