#!/usr/bin/env -S node --
// Without the `--` above, Node takes our `--env-file` for its own, even after the script's name.
import { createRequire } from 'node:module'
import { Script } from 'node:vm'

// The CLI's entry. Compiling is a third of what a command takes, and Node 20 keeps no code cache.
// So the build makes one, which V8 passes over if it is of another Node.

const require = createRequire(import.meta.url)
// An import would load all that its getters lead to.
const { existsSync, readFileSync }: typeof import('node:fs') = require('node:fs')

const filename = require.resolve('./commands.cjs')
const cache = `${filename}.cache`
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
})
script.runInThisContext()(require, {}, filename, import.meta.dirname)
