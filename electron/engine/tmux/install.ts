import { Refusal } from '#shared/refusal'
import { loginEnvironment } from '../environment/login'
import { findProgram, outputOf } from '../environment/programs'

interface Tmux {
  path: string
  version: string
}

const INSTALL = process.platform === 'darwin' ? 'brew install tmux' : 'sudo apt install tmux'

/** Flow control and subscriptions came with 3.2. A build from source may name no version. */
export function isRecentEnough(version: string): boolean {
  const [, major, minor] = /(\d+)\.(\d+)/.exec(version) ?? []
  return major === undefined || Number(major) * 100 + Number(minor) >= 302
}

let found: Promise<Tmux> | undefined

/** A failure is not remembered, so installing tmux needs no restart. */
export function findTmux(): Promise<Tmux> {
  found ??= search().catch((error: unknown) => {
    found = undefined
    throw error
  })
  return found
}

async function search(): Promise<Tmux> {
  const path =
    findProgram('tmux', process.env) ?? findProgram('tmux', (await loginEnvironment()).env)
  if (!path)
    throw new Refusal('not-found', `tmux is not installed. Install 3.2 or later: ${INSTALL}`)
  const version = (await outputOf(path, ['-V'], {})).replace('tmux', '').trim()
  if (isRecentEnough(version)) return { path, version }
  throw new Refusal('failed', `${path} is tmux ${version}. Install 3.2 or later: ${INSTALL}`)
}
