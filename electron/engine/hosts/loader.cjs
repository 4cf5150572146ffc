// Runs on a host as `node -e`, on whatever Node is there, before any file of ours is.
const fs = require('node:fs')
const path = require('node:path')

const [build, tmux] = process.argv.slice(1)
const root = (process.env.MUSTER_HOME || '~/.muster').replace(/^~/, require('node:os').homedir())
const folder = path.resolve(root, 'engines', build)

function hasSqlite() {
  try {
    const { DatabaseSync } = require('node:sqlite')
    new DatabaseSync(':memory:').exec('CREATE VIRTUAL TABLE probe USING fts5 (text)')
    return true
  } catch {
    return false
  }
}

/** Whole or not at all. */
function unpack(line) {
  const packed = Buffer.from(line, 'base64')
  const files = JSON.parse(require('node:zlib').gunzipSync(packed).toString())
  fs.mkdirSync(path.dirname(folder), { recursive: true, mode: 0o700 })
  const partial = fs.mkdtempSync(`${folder}.partial-`)
  for (const { name, text } of files) fs.writeFileSync(path.join(partial, name), text)
  if (fs.existsSync(folder)) fs.rmSync(partial, { recursive: true })
  else fs.renameSync(partial, folder)
}

const found = { node: process.versions.node, sqlite: hasSqlite(), tmux }
console.log(
  `\nMUSTER ${JSON.stringify({ type: 'found', ...found, copied: fs.existsSync(folder) })}`,
)

// The console answers with one line: the bundle, or nothing if it is here already.
let line = ''
process.stdin.on('data', function read(chunk) {
  line += chunk
  if (!line.endsWith('\n')) return
  process.stdin.off('data', read).pause()
  try {
    if (line.trim()) unpack(line)
    import(require('node:url').pathToFileURL(path.join(folder, 'gateway.js')))
  } catch (error) {
    console.error(`Cannot copy the engine to ${folder}: ${error.message}`)
    process.exit(1)
  }
})
