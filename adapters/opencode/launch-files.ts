import { mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { attempt } from '../attempt'
import { replaceFile } from '../files'

const Launch = z.object({
  port: z.number(),
  password: z.string(),
  cwd: z.string(),
  gated: z.boolean(),
  model: z.string().nullable(),
  /** Where OpenCode keeps its sessions. */
  store: z.string(),
  /** The variable that every command of the agent's inherits. */
  shellMark: z.tuple([z.string(), z.string()]),
})
export type Launch = z.infer<typeof Launch>

/** The plugin's word that this process has bound the launch's port. */
const Listener = z.object({ pid: z.number().int().positive() })
export type Listener = z.infer<typeof Listener>

/** The session last begun or prompted, and whether it has had a prompt since the peer got there. */
const Whereabouts = z.object({ session: z.string(), prompted: z.boolean() })
export type Whereabouts = z.infer<typeof Whereabouts>

export interface PluginOptions {
  gated: boolean
  /** The permissions that no agent of the launch has. */
  denied: string[]
  port: string
  mailServer: string
  attachments: string
  tickets: string
  shellMark: [name: string, value: string]
  /** The time of the conversation's latest message, or 0. */
  notBefore: number
  notes: { listener: string; whereabouts: string }
}

/** One value in a private JSON file, replaced whole. */
class Slot<T> {
  readonly path: string
  readonly #schema: z.ZodType<T>

  constructor(path: string, schema: z.ZodType<T>) {
    this.path = path
    this.#schema = schema
  }

  read(): T | null {
    return attempt(() => this.#schema.parse(JSON.parse(readFileSync(this.path, 'utf8'))))
  }

  write(value: T): void {
    mkdirSync(dirname(this.path), { recursive: true })
    replaceFile(this.path, JSON.stringify(value), 0o600)
  }
}

/** What a launch keeps on disk, so that any engine can take it up. */
export class LaunchFiles {
  /** The plugin writes here, apart from the pane's log, so that watching it is quiet. */
  readonly notesDir: string
  readonly ticketsDir: string
  readonly launch: Slot<Launch>
  readonly listener: Slot<Listener>
  readonly whereabouts: Slot<Whereabouts>

  constructor(dir: string) {
    this.notesDir = join(dir, 'notes')
    this.ticketsDir = join(dir, 'tickets')
    this.launch = new Slot(join(dir, 'channel.json'), Launch)
    this.listener = new Slot(join(this.notesDir, 'listener.json'), Listener)
    this.whereabouts = new Slot(join(this.notesDir, 'whereabouts.json'), Whereabouts)
  }
}
