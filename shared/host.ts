import { z } from 'zod'
import { LOCAL_HOST, MUSTER, OWNER } from './peer'
import { AbsolutePath, Name, word } from './words'

/** What hosts call the owner's machine. */
export const CONSOLE = 'console'

export const HostName = Name.refine(
  (name) => name !== LOCAL_HOST && name !== CONSOLE,
  '"local" and "console" are reserved',
)

export const SshTarget = z
  .string()
  .max(255, 'longer than 255 characters')
  .regex(/^\w[\w.@:/[\]%+-]*$/, 'write it as for ssh: HOST, USER@HOST or ssh://USER@HOST:PORT')

/** A folder that a host offers for peers. */
export const Workspace = z.object({
  name: Name,
  path: AbsolutePath,
  /** Whether it is a repository with an origin, and so can be cloned afresh. */
  hasOrigin: z.boolean(),
  problem: z.string().nullable(),
})
export type Workspace = z.infer<typeof Workspace>

export const WorkspaceChoice = z.object({ name: Name, clone: z.boolean().optional() })
export type WorkspaceChoice = z.infer<typeof WorkspaceChoice>

export const NewHost = z.object({
  name: HostName,
  target: SshTarget,
  /** The path of its Node, if that is not on its PATH. */
  node: word(4096).min(1).nullable().default(null),
})

export const Host = NewHost.extend({
  /** At `needs-login`, ssh has something to ask that only a terminal can show. */
  state: z.enum(['connecting', 'online', 'offline', 'needs-login']),
  since: z.number(),
  reason: z.string().nullable(),
  relay: z.enum(['admitted', 'revoked']).nullable(),
})
export type Host = z.infer<typeof Host>

/** `warn` limits what Muster can do on a machine; `fail` leaves it unable to run any peer. */
export const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warn', 'fail']),
  detail: z.string(),
})
export type Check = z.infer<typeof Check>

export function splitName(name: string): { host: string; own: string } {
  const slash = name.indexOf('/')
  return { host: slash < 0 ? LOCAL_HOST : name.slice(0, slash), own: name.slice(slash + 1) }
}

/** A name that a host has given, as it reads on the console. */
export function qualified(host: string, name: string): string {
  if (name === OWNER || name === MUSTER) return name
  const given = splitName(name)
  if (given.host === CONSOLE) return given.own
  return given.host === LOCAL_HOST ? `${host}/${name}` : name
}

export function describeHostState({ state }: Pick<Host, 'state'>): string {
  return state === 'needs-login' ? 'needs a login' : state
}
