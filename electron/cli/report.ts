import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { homedir, release } from 'node:os'
import { join } from 'node:path'
import type { Check } from '#shared/host'
import { activityOf, detailOf } from '#shared/peer'
import type { Settings } from '#shared/settings'
import { buildId } from '../engine/build'
import { loginEnvironment } from '../engine/environment/login'
import { withoutSecrets } from '../engine/environment/masking'
import { resolveHome } from '../engine/home'
import { withoutLastLines } from '../engine/lifecycle/outcome'
import { withEngine } from './connection'

const LOGS = ['serve.log', 'window.log']
const LOG_TAIL_BYTES = 8192

/** Whole lines only, since half of a secret would not be known for one. */
function tailOf(path: string): string[] {
  try {
    const file = openSync(path, 'r')
    const start = Math.max(0, fstatSync(file).size - LOG_TAIL_BYTES)
    const bytes = Buffer.alloc(LOG_TAIL_BYTES)
    const text = bytes.toString('utf8', 0, readSync(file, bytes, 0, LOG_TAIL_BYTES, start))
    closeSync(file)
    return text
      .split(/\r?\n/)
      .slice(start > 0 ? 1 : 0)
      .filter(Boolean)
  } catch {
    return []
  }
}

/** For a bug report. It has no mail, prompt, screen, command line or variable. */
export async function gatherReport(checks: Check[], settings: Settings): Promise<unknown> {
  const { root } = resolveHome(process.env)
  const [peers, hosts] = await withEngine((engine) =>
    Promise.all([engine.call('peer.list', {}), engine.call('host.list', {})]),
  ).catch(() => [])
  const { node, electron = null } = process.versions
  const report = {
    muster: buildId(),
    system: `${process.platform} ${release()} ${process.arch}`,
    node,
    electron,
    checks,
    settings,
    peers:
      peers?.map(({ name, runtime, status, lastExit }) => ({
        name,
        runtime,
        state: status.state,
        activity: activityOf(status),
        detail: detailOf(status),
        lastExit,
      })) ?? null,
    hosts: hosts?.map(({ name, state, reason, relay }) => ({ name, state, reason, relay })) ?? null,
    logs: Object.fromEntries(LOGS.map((name) => [name, tailOf(join(root, name))])),
  }
  const variables = [
    ...Object.entries(process.env),
    ...Object.entries((await loginEnvironment()).env),
  ]
  const clean = (text: string): string =>
    withoutSecrets(withoutLastLines(text), variables).replaceAll(`${homedir()}/`, '~/')
  return JSON.parse(JSON.stringify(report), (_, value: unknown) =>
    typeof value === 'string' ? clean(value) : value,
  )
}
