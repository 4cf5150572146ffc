import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Attempt, JudgedAttempt, Task } from '#shared/desk/records'
import { MUSTER } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import { plainOutput } from '#shared/visible-text'
import type { Environment } from '../environment/inherited'
import { readTextFile } from '../files/text'
import { runBounded } from '../processes/bounded'
import { evidenceOf } from '../review/archive'
import { consult, reviewerLogin } from '../review/consult'
import { candidates, familyOf } from '../review/reviewers'
import { chooseRoute } from '../review/route'
import { adviseSurface } from './advisor'
import { criteriaDigest, judge } from './approval'
import type { Write } from './desk'
import { patchesOf } from './entries'
import { mailPartyOf, type Office, occupantOf } from './office'
import { methodFile, usableProject } from './projects'
import { type Records, stems } from './records'
import { readAnswer, reviewPacket } from './review-packet'
import starterMethod from './starters/review-method.md?raw'
import { changeOf, cleanCommit, worktreeOf } from './work'

const MAX_GATE_MS = 30 * 60_000
const MAX_GATE_BYTES = 16 * 1024 * 1024
/** Of a gate's output, the end is kept. */
const KEEP_GATE_CHARS = 8000
const METHOD_BYTES = 64 * 1024

type Opening = Pick<Attempt, 'task' | 'number' | 'at' | 'commit' | 'criteriaDigest'>
type Result = Omit<Attempt, keyof Opening> & { files: Record<string, string> }

interface Case {
  records: Records
  task: Task
  folder: string
  commit: string
  signal: AbortSignal
}

interface Run {
  /** Its attempt's, once that is on the Desk. */
  number: number | null
  stop: AbortController
  ended: Promise<JudgedAttempt>
}

const UNFINISHED = 'It did not end, or its result could not be recorded. Order another.'
const NO_REVIEWER = { seat: null, reviewer: null, surface: null, findings: [], files: {} }

/** Runs the gates and then the reviewer, and keeps each attempt. It never changes a task. */
export class FinalReviews {
  readonly #office: Office
  readonly #running = new Map<string, Run>()

  constructor(office: Office) {
    this.#office = office
  }

  running(ref: string): Readonly<Run> | undefined {
    return this.#running.get(ref)
  }

  /** Refuses at once what cannot be reviewed. `running` then gives the attempt. */
  async begin(records: Records, task: Task): Promise<void> {
    const { ref, project, state } = task
    if (!usableProject(this.#office, records, project).finalReview)
      throw new Refusal(
        'conflict',
        `${project} has no final review. Set final_review in its project.yaml.`,
      )
    if (state !== 'review') throw new Refusal('conflict', `${ref} is ${state}. Submit it first.`)
    const folder = worktreeOf(records, task)
    const commit = await cleanCommit(this.#office, folder)
    if (this.#running.has(ref)) return
    const announce = (): void => this.#office.hub.broadcast('desk.changed', {})
    const stop = new AbortController()
    const subject = { records, task, folder, commit, signal: stop.signal }
    const opened = this.#open(subject, (number) => {
      run.number = number
    })
    const ended = opened
      .then((opening) => this.#see(subject, opening))
      .finally(() => {
        this.#running.delete(ref)
        announce()
      })
    ended.catch((error: unknown) =>
      this.#office.notices.add(`The final review of ${ref}: ${messageOf(error)}`),
    )
    const run: Run = { number: null, stop, ended }
    this.#running.set(ref, run)
    announce()
    await opened
  }

  /** Its attempt is kept as failed, with this reason. */
  async cancel(ref: string, reason: string): Promise<void> {
    const run = this.#running.get(ref)
    run?.stop.abort(reason)
    await run?.ended.catch(() => {})
  }

  async close(): Promise<void> {
    const refs = [...this.#running.keys()]
    await Promise.all(refs.map((ref) => this.cancel(ref, 'Muster ended during the review.')))
  }

  /** It is on record as failed until it ends, so no crash leaves an earlier approval the latest. */
  async #open({ task, commit }: Case, numbered: (number: number) => void): Promise<Opening> {
    const at = Date.now()
    const digest = criteriaDigest(task)
    let number = 0
    await this.#office.desk.change({ name: MUSTER, author: MUSTER }, (now) => {
      number = now.attempts(task.ref).last + 1
      while (existsSync(join(now.dir, stems.attempt(task.ref, number)))) number++
      numbered(number)
      const patches = patchesOf({
        at: new Date(at).toISOString(),
        commit,
        criteria_digest: digest,
        outcome: 'FAILED',
        reasons: UNFINISHED,
      })
      const writes = [{ stem: stems.attempt(task.ref, number), create: true, patches }]
      return { message: `Begin review ${number} of ${task.ref}`, writes }
    })
    return { task: task.ref, number, at, commit, criteriaDigest: digest }
  }

  async #see(subject: Case, opening: Opening): Promise<JudgedAttempt> {
    const { task, signal } = subject
    const gates: Attempt['gates'] = []
    const failed = (error: unknown): Result => ({
      ...NO_REVIEWER,
      gates,
      outcome: 'FAILED',
      reasons: messageOf(error),
    })
    const decided = await this.#decide(subject, gates).catch(failed)
    const { files, ...result } = signal.aborted ? failed(signal.reason) : decided
    const author = result.seat ?? MUSTER
    const stem = stems.attempt(task.ref, opening.number)
    const records = await this.#office.desk.change({ name: author, author }, (now) => {
      const writes: Write[] = Object.entries(files).map(([name, text]) => ({
        file: `${stem}/${name}`,
        text,
      }))
      if (result.seat && !now.entry(stems.seat(result.seat))) {
        const seat = {
          role: 'reviewer',
          purpose: 'Final reviews. It runs headless, and can only read.',
        }
        writes.push({ stem: stems.seat(result.seat), patches: patchesOf(seat) })
      }
      const ran = gates.map((gate) => ({ ...gate, exit: gate.exit?.toString() ?? null }))
      writes.push({ stem, patches: patchesOf({ ...result, gates: ran }) })
      return { message: `Review ${task.ref}: ${result.outcome}`, writes }
    })
    const attempt = await judge(records, { ...result, ...opening })
    if (!signal.aborted) await this.#tell(task, attempt)
    return attempt
  }

  async #decide(subject: Case, gates: Attempt['gates']): Promise<Result> {
    const { records, task, folder, commit, signal } = subject
    const { home, settings } = this.#office
    const author = task.assignee ? occupantOf(this.#office, task.assignee) : undefined
    const login = await reviewerLogin(author?.env)
    for (const command of records.project(task.project).gates) {
      const gate = await runGate(command, folder, login.env, signal)
      gates.push(gate)
      signal.throwIfAborted()
      if (gate.exit !== 0)
        return { ...NO_REVIEWER, gates, outcome: 'RED', reasons: `A gate failed: ${command}` }
    }
    await this.#requireSame(subject, 'Have git ignore what the gates write. They have run')
    const surface = (await adviseSurface(this.#office, records, task)).answer
    const effort = surface === 'SYSTEM' || surface === 'JOURNEY' ? 'deep' : 'normal'
    const own = author ? familyOf(author) : null
    const all = candidates({ home, settings: settings.current, login, effort, folder })
    const { reviewer, dispatch, fallback } = await chooseRoute(all, { family: 'other', own })
    const path = join(records.dir, methodFile(task.project))
    const packet = reviewPacket({
      task,
      surface,
      gates,
      commit,
      change: await changeOf(this.#office, records, task),
      method: existsSync(path) ? readTextFile(path, METHOD_BYTES) : starterMethod,
      checkpoint: records.seats.find(({ address }) => address === task.assignee)?.checkpoint ?? '',
    })
    const { findings, failure, facts } = await consult(dispatch, { packet, env: login.env, signal })
    const files = evidenceOf(reviewer, { packet, findings }, { ...facts, fallback })
    const ran = { gates, surface, reviewer, files, seat: `reviewer@${task.project}` }
    const fault =
      facts.exit === 0
        ? await this.#requireSame(subject).catch(messageOf)
        : `The reviewer failed. ${failure ?? ''}`
    if (fault) return { ...ran, outcome: 'FAILED', reasons: fault.trim(), findings: [] }
    return { ...ran, ...readAnswer(findings, task) }
  }

  async #requireSame({ folder, commit }: Case, cause?: string): Promise<null> {
    if ((await cleanCommit(this.#office, folder, cause)) === commit) return null
    throw new Error('The work got another commit during the review.')
  }

  async #tell(
    { ref, assignee, coordinator }: Task,
    { outcome, number, commit, reasons, gates }: JudgedAttempt,
  ): Promise<void> {
    const to = [...new Set([assignee, coordinator])].flatMap(
      (party) => (party && mailPartyOf(this.#office, party)) || [],
    )
    const output = outcome === 'RED' ? `\n\n${gates.at(-1)?.output}` : ''
    const body = `Final review ${number} of ${ref}, at ${commit.slice(0, 7)}: ${outcome}. The task is as it was, for its coordinator to return or complete.\n\n${reasons}${output}`
    if (to.length > 0) await this.#office.post.send(MUSTER, { to, topic: ref, body })
  }
}

async function runGate(
  command: string,
  cwd: string,
  env: Environment,
  signal: AbortSignal,
): Promise<Attempt['gates'][number]> {
  const argv = ['/bin/sh', '-c', 'exec /bin/sh -c "$0" 2>&1', command]
  const { exit, stdout, cut } = await runBounded({
    argv,
    cwd,
    env,
    signal,
    maxBytes: MAX_GATE_BYTES,
    limitMs: MAX_GATE_MS,
  })
  const ending = cut ? `\nIt was ended, for its ${cut === 'size' ? 'output' : 'time'}.` : ''
  return { command, exit, output: plainOutput(stdout.slice(-KEEP_GATE_CHARS)) + ending }
}
