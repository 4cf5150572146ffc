import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Receipt } from '#shared/receipt'
import type { Environment } from '../environment/inherited'
import type { LoginEnvironment } from '../environment/login'
import { terminalEnvironment } from '../environment/terminal'
import { type Job, lastWords, runBounded } from '../processes/bounded'
import { runtimeEnvironment } from '../runtimes/binaries'
import { TOKEN_VARIABLE } from '../server/wire'
import type { Dispatch } from './reviewers'

/** Its findings must fit in one message. */
const MAX_FINDINGS_BYTES = 200 * 1024
const MAX_REVIEW_MS = 30 * 60_000

interface Consultation {
  findings: string
  /** Its last words, if it failed. */
  failure: string | null
  facts: Pick<Receipt, 'exit' | 'model' | 'effort'>
}

/** With a peer's variables. Its credential is nobody's, so a `muster` command that it runs is refused. */
export async function reviewerLogin(own: Environment = {}): Promise<LoginEnvironment> {
  const login = await runtimeEnvironment()
  return {
    ...login,
    env: { ...terminalEnvironment(login.env), ...own, [TOKEN_VARIABLE]: 'reviewer' },
  }
}

/** Gives a headless model one packet. In a project's folder, the settings there would apply to it. */
export async function consult(
  dispatch: Dispatch,
  job: { packet: string; maxBytes?: number; limitMs?: number } & Pick<Job, 'env' | 'signal'>,
): Promise<Consultation> {
  const { packet, env, signal, maxBytes = MAX_FINDINGS_BYTES, limitMs = MAX_REVIEW_MS } = job
  const cwd = await mkdtemp(join(tmpdir(), 'muster-review-'))
  const ran = await runBounded({
    argv: dispatch.argv,
    cwd,
    env: { ...env, ...dispatch.env },
    input: packet,
    signal,
    maxBytes,
    limitMs,
  })
  await rm(cwd, { recursive: true, force: true })
  const { findings, failure, ...stated } = dispatch.read(ran)
  const cuts = {
    size: `It printed over ${maxBytes / 1024} KB.`,
    time: `It took over ${limitMs / 60_000} minutes.`,
    abort: 'It was cancelled.',
  }
  const words = ran.exit === 0 ? null : failure?.slice(0, 500) || lastWords(ran) || null
  return {
    findings,
    failure: ran.cut ? cuts[ran.cut] : words,
    facts: {
      exit: ran.exit,
      model: dispatch.model && (stated.model ?? dispatch.model),
      effort: stated.effort === undefined ? dispatch.effort : stated.effort,
    },
  }
}
