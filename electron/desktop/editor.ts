import { spawn } from 'node:child_process'
import { stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { LOCAL_HOST } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { loginEnvironment } from '../engine/environment/login'
import { findProgram } from '../engine/environment/programs'
import { withoutInheritedDescriptors } from '../engine/processes/descriptors'
import { editorArgv, KNOWN_EDITORS } from './editor-command'
import type { OwnClient } from './own-client'
import type { Page } from './page'

type Environment = Record<string, string>

/** An editor that is still running after this long has opened the file. */
const STARTED_AFTER_MS = 2000

export function serveEditor(page: Page, own: OwnClient): void {
  /** Null for a peer on a host, whose paths mean nothing here. */
  const folderOf = async (id: string): Promise<string | null> => {
    const peer = (await own.call('peer.list', {})).find((candidate) => candidate.id === id)
    if (!peer) throw new Refusal('not-found', 'That peer has been removed.')
    return peer.host === LOCAL_HOST ? peer.cwd : null
  }

  page.handle('editor.canOpen', async ({ peer, paths }) => {
    const folder = await folderOf(peer)
    return Promise.all(paths.map((path) => folder !== null && isFile(locate(folder, path))))
  })

  page.handle('editor.open', async ({ peer, path, line, column }) => {
    const folder = await folderOf(peer)
    if (folder === null) throw new Refusal('invalid', 'That file is on another machine.')
    const file = locate(folder, path)
    if (!(await isFile(file))) throw new Refusal('not-found', `There is no file at ${file}.`)
    const [{ editor }, { env }] = await Promise.all([
      own.call('settings.get', {}),
      loginEnvironment(),
    ])
    const [name, ...args] = editorArgv(
      editor.trim() || findEditor(env),
      { file, line, column },
      env,
    )
    const program = findProgram(name, env)
    if (!program) {
      throw new Refusal('not-found', `The editor "${name}" was not found. Correct it in Settings.`)
    }
    await launch(program, args, env)
  })
}

function locate(folder: string, path: string): string {
  return path.startsWith('~/') ? resolve(homedir(), path.slice(2)) : resolve(folder, path)
}

function isFile(path: string): Promise<boolean> {
  return stat(path).then(
    (found) => found.isFile(),
    () => false,
  )
}

/** Never the system's opener, which would run a script instead of showing it. */
function findEditor(env: Environment): string {
  const found = KNOWN_EDITORS.find((command) => findProgram(command.replace(/ .*/, ''), env))
  if (found) return found
  // `-t` always means the text editor, whatever the file's type.
  if (process.platform === 'darwin') return '/usr/bin/open -t {file}'
  throw new Refusal('not-found', 'No editor was found. Name yours in Settings.')
}

function launch(program: string, args: string[], env: Environment): Promise<void> {
  return new Promise((done, fail) => {
    const editor = spawn(...withoutInheritedDescriptors(program, args), {
      env,
      cwd: homedir(),
      detached: true,
      stdio: 'ignore',
    })
    editor.unref()
    setTimeout(done, STARTED_AFTER_MS)
    editor.on('error', fail)
    editor.on('exit', (status, signal) => {
      if (status === 0) return done()
      const how = signal ?? `status ${status}`
      fail(new Refusal('failed', `${program} ended with ${how}. Check the editor in Settings.`))
    })
  })
}
