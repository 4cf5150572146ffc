import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'
import { buildIdAt } from '../build'

/** All that runs with no window. */
const FILES =
  'serve.js gateway.js relay.js routers.js cli.js commands.cjs history.cjs desk.cjs store.cjs'

/** The build that is on the disk, which may be newer than the one that runs. */
export async function bundleName(): Promise<string> {
  return buildIdAt((await stat(join(import.meta.dirname, 'serve.js'))).mtimeMs)
}

/** As the one line that `loader.cjs` reads. */
export async function packBundle(): Promise<string> {
  const files = await Promise.all(
    FILES.split(' ').map(async (name) => {
      const path = join(import.meta.dirname, name)
      const changedAt = Math.round((await stat(path)).mtimeMs)
      return { name, changedAt, text: await readFile(path, 'utf8') }
    }),
  )
  files.push({ name: 'package.json', changedAt: Date.now(), text: '{"type": "module"}\n' })
  return (await promisify(gzip)(JSON.stringify(files))).toString('base64')
}
