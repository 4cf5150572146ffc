import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzip } from 'node:zlib'

/** All that runs with no window. */
const FILES = [
  'serve.js',
  'gateway.js',
  'relay.js',
  'routers.js',
  'cli.js',
  'commands.cjs',
  'history.cjs',
  'desk.cjs',
  'store.cjs',
  'built-at',
]

/** As the one line that `loader.cjs` reads. */
export async function packBundle(): Promise<string> {
  const files = await Promise.all(
    FILES.map(async (name) => ({
      name,
      text: await readFile(join(import.meta.dirname, name), 'utf8'),
    })),
  )
  files.push({ name: 'package.json', text: '{"type": "module"}\n' })
  return (await promisify(gzip)(JSON.stringify(files))).toString('base64')
}
