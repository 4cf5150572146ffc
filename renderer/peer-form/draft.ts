import { splitName } from '#shared/host'
import { MessageBody } from '#shared/message'
import { withoutTilde, withTilde } from '#shared/paths'
import { DEFAULT_CONFIG, type Peer, PeerConfig } from '#shared/peer'
import { Setup, usesTiers } from '#shared/preset'
import type { Runtime } from '#shared/runtime'
import { asSentence } from '#shared/wording'
import { joinWords, programArgs, programLine, splitWords } from './command-line'

/** The Prompts view owns the switches and links, and routers have a form of their own. */
type FormConfig = Omit<
  PeerConfig,
  'runtime' | 'promptOff' | 'promptLinks' | 'nature' | 'powers' | 'binary' | 'options'
>

type TypedAsText = 'roles' | 'model' | 'effort' | 'disallowedTools' | 'writableRoots' | 'args'

/** A peer's settings as the owner types them. */
export interface Draft extends Omit<FormConfig, TypedAsText> {
  /** Separated by commas or spaces. */
  roles: string
  model: string
  effort: string
  /** One to a line, since a rule may hold spaces and commas. */
  disallowedTools: string
  /** One to a line. */
  writableRoots: string
  /** For a runtime of the kind `program`. */
  program: string
  /** For one of the kind `agent`. */
  args: string
  envFile: string
  resume: string
  task: string
}

export type Problems = Partial<Record<keyof Draft, string>>

export const EMPTY_DRAFT: Draft = {
  ...DEFAULT_CONFIG,
  name: '',
  cwd: '',
  roles: '',
  model: '',
  effort: '',
  disallowedTools: '',
  writableRoots: '',
  program: '',
  args: '',
  envFile: '',
  resume: '',
  task: '',
}

export function draftOf(peer: Peer, home: string): Draft {
  // An older engine gives no set-up.
  const complete = { ...DEFAULT_CONFIG, ...peer }
  return {
    ...EMPTY_DRAFT,
    ...Setup.parse(complete),
    bindings: complete.bindings,
    items: complete.items,
    name: splitName(peer.name).own,
    description: peer.description,
    breakers: peer.breakers,
    trust: peer.trust,
    display: peer.display,
    presence: peer.presence,
    mayControl: peer.mayControl,
    mailNotice: peer.mailNotice,
    failover: peer.failover,
    roles: peer.roles.join(', '),
    cwd: withTilde(peer.cwd, home),
    model: peer.model ?? '',
    effort: peer.effort ?? '',
    disallowedTools: peer.disallowedTools.join('\n'),
    writableRoots: peer.writableRoots.map((root) => withTilde(root, home)).join('\n'),
    program: programLine(peer.args),
    args: joinWords(peer.args),
  }
}

interface Reading {
  config: FormConfig
  envFile: string | undefined
  resume: string | undefined
  task: string | undefined
  problems: Problems
}

/** What was typed for a setting that this runtime lacks is left out, not refused. */
export function readDraft(draft: Draft, runtime: Runtime, home: string): Reading {
  const agent = runtime.kind === 'agent'
  const args = agent ? splitWords(draft.args) : programArgs(draft.program.trim())
  const offered = <K extends Runtime['settings'][number]>(
    key: K,
    value: PeerConfig[K],
  ): PeerConfig[K] | (typeof DEFAULT_CONFIG)[K] =>
    runtime.settings.includes(key) ? value : DEFAULT_CONFIG[key]
  const roots = filledLines(draft.writableRoots).map((root) => withoutTilde(root, home))
  const config = {
    name: draft.name.trim(),
    description: draft.description.trim(),
    cwd: withoutTilde(draft.cwd.trim(), home),
    approval: offered('approval', draft.approval),
    breakers: offered('breakers', draft.approval === 'yolo' ? draft.breakers : 'ask'),
    trust: offered('trust', draft.trust),
    model: offered('model', draft.model.trim() || null),
    effort: offered('effort', draft.effort || null),
    disallowedTools: offered('disallowedTools', filledLines(draft.disallowedTools)),
    writableRoots: offered('writableRoots', roots),
    display: offered('display', draft.display),
    promptMode: offered('promptMode', draft.promptMode),
    tier: offered('tier', draft.tier),
    delegation: offered('delegation', draft.delegation),
    review: offered('review', draft.review),
    items: offered('items', draft.items),
    bindings: agent && usesTiers(draft) ? draft.bindings : {},
    // An agent that lacks this one refuses it, with the reason.
    globalInstructions: !agent || draft.globalInstructions,
    args: args ?? [],
    ...readTeam(draft, runtime),
  }
  const envFile = withoutTilde(draft.envFile.trim(), home) || undefined
  const task = agent && draft.task.trim() ? draft.task : undefined

  const problems: Problems = {}
  const issues = PeerConfig.partial().safeParse(config).error?.issues ?? []
  for (const { path, message } of issues) {
    const field = path[0] === 'args' && !agent ? 'program' : (path[0] as keyof Draft)
    problems[field] ??= asSentence(message)
  }
  if (config.roles.length > 20) problems.roles = 'A peer takes at most 20 roles.'
  if (config.cwd === '') problems.cwd = 'Choose the folder that it works in.'
  if (!agent && args?.length === 0) problems.program = 'Give the program to run.'
  if (args === null)
    problems.args = 'No shell reads these. Put special characters in single quotes.'
  if (envFile?.startsWith('/') === false) problems.envFile = 'Give an absolute path.'
  const [taskIssue] = MessageBody.optional().safeParse(task).error?.issues ?? []
  if (taskIssue) problems.task = asSentence(taskIssue.message)

  return { config, envFile, task, resume: (agent && draft.resume.trim()) || undefined, problems }
}

type Team = Pick<PeerConfig, 'presence' | 'roles' | 'mayControl' | 'mailNotice' | 'failover'>

export function readTeam(draft: Draft, runtime: Runtime): Team {
  const agent = runtime.kind === 'agent'
  const roles = draft.roles.split(/[\s,]+/).map((role) => role.replace(/^@/, ''))
  return {
    presence: !agent && draft.presence === 'ephemeral' ? 'on-demand' : draft.presence,
    roles: [...new Set(roles.filter(Boolean))],
    mayControl: draft.mayControl,
    mailNotice: !agent && draft.mailNotice,
    failover: agent && draft.failover !== runtime.id ? draft.failover : null,
  }
}

/** Only what the owner changed is saved, so a setting that the form does not show is never reset. */
export function changesBetween(before: FormConfig, after: FormConfig): Partial<FormConfig> {
  const differs = (key: keyof FormConfig): boolean =>
    JSON.stringify(before[key]) !== JSON.stringify(after[key])
  return Object.fromEntries(
    Object.entries(after).filter(([key]) => differs(key as keyof FormConfig)),
  )
}

function filledLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
}
