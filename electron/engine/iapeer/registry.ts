import { existsSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import { z } from 'zod'
import { MAX_DESCRIPTION, PeerName } from '#shared/peer'
import { describeIssue, Refusal } from '#shared/refusal'
import { excerpt } from '#shared/visible-text'
import { parseJsonObject } from '../files/json'
import { readTextFile } from '../files/text'
import { checkFolder } from '../fleet/checks'
import { expandTilde } from '../home-root'

const MAX_BYTES = 1024 * 1024
const MAX_ENTRIES = 1000

/** Blank reads as left out. */
const Text = z
  .string()
  .trim()
  .nullish()
  .transform((text) => text || undefined)
const Keyword = Text.transform((text) => text?.toLowerCase())

/** What a registry entry and a profile have in common. Other keys belong to plugins. */
const Profile = z.object({
  personality: Text,
  description: Text,
  default_runtime: Keyword,
  runtime: Keyword,
  runtimes: z.array(Keyword).nullish(),
  intelligence: Keyword,
  initial_prompt: Text,
  wake_policy: Keyword,
  approval_mode: Keyword,
})
type Profile = z.infer<typeof Profile>

const Entry = Profile.extend({ cwd: Text })

const NOT_AN_AGENT = new Map([
  ['natural', 'a person'],
  ['human', 'a person'],
  ['absent', 'a program'],
  ['scripted', 'a program'],
])

/** An agent of an iapeer fleet, as its registry entry and its profile describe it. */
interface Member {
  name: string
  runtime: string
  cwd: string
  description: string
  notes: string[]
}

/** The entries are not checked here, so that a bad one costs only itself. */
export function readRegistry(globalDir: string): { path: string; entries: unknown[] } {
  const path = join(globalDir, 'peers-profiles.json')
  if (!existsSync(path)) {
    throw new Refusal(
      'not-found',
      `There is no iapeer registry at ${path}. If yours is elsewhere, set IAPEER_ROOT and restart Muster.`,
    )
  }
  const { peers } = readObject(path)
  if (!Array.isArray(peers)) throw new Refusal('invalid', `${path} has no "peers" list.`)
  if (peers.length > MAX_ENTRIES)
    throw new Refusal('invalid', `${path} lists over ${MAX_ENTRIES} peers.`)
  return { path, entries: peers }
}

export function nameIn(entry: unknown): string | undefined {
  return Entry.pick({ personality: true }).safeParse(entry).data?.personality
}

/** Throws a `Refusal` that says why the entry cannot become a peer. */
export function readMember(raw: unknown): Member {
  const entry = parseFrom('its registry entry', Entry, raw)
  const name = entry.personality
  if (!name) throw new Refusal('invalid', 'It has no "personality".')
  refuseUnlessAgent(entry)
  parseFrom('its name', PeerName, name)
  const cwd = expandTilde(entry.cwd ?? '')
  if (!isAbsolute(cwd)) throw new Refusal('invalid', 'It has no absolute path for "cwd".')
  checkFolder(cwd)

  const notes: string[] = []
  const profile = readProfile(name, cwd, notes) ?? entry
  refuseUnlessAgent(profile)
  const runtime = runtimeOf(profile) ?? runtimeOf(entry)
  if (!runtime) throw new Refusal('invalid', 'It names no runtime.')
  const description = descriptionOf(profile.description ?? entry.description ?? '', notes)
  notes.push(...leftBehind(profile, runtime))
  return { name, runtime, cwd: resolve(cwd), description, notes }
}

function readProfile(name: string, cwd: string, notes: string[]): Profile | null {
  const path = join(cwd, '.iapeer', 'peer-profile.json')
  if (!existsSync(path)) {
    notes.push('It has no profile, so only the registry is read.')
    return null
  }
  const profile = parseFrom(path, Profile, readObject(path))
  if ((profile.personality?.toLowerCase() ?? name) === name) return profile
  notes.push(`The profile in its folder is ${profile.personality}'s, so only the registry is read.`)
  return null
}

function readObject(path: string): Record<string, unknown> {
  return parseJsonObject(readTextFile(path, MAX_BYTES), path)
}

function parseFrom<T>(source: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  throw new Refusal('invalid', `Correct ${source}: ${describeIssue(parsed.error)}.`)
}

function refuseUnlessAgent({ intelligence = '' }: Profile): void {
  const what = NOT_AN_AGENT.get(intelligence)
  if (what) throw new Refusal('invalid', `It is ${what}, not an agent.`)
}

function runtimeOf({ default_runtime, runtime, runtimes }: Profile): string | undefined {
  return default_runtime ?? runtime ?? runtimes?.[0]
}

function descriptionOf(text: string, notes: string[]): string {
  const line = text.replace(/[\r\n\0]+/g, ' ').trim()
  if (line.length <= MAX_DESCRIPTION) return line
  notes.push(`Its description is cut to ${MAX_DESCRIPTION} characters.`)
  return `${line.slice(0, MAX_DESCRIPTION - 1).replace(/\p{Cs}$/u, '')}…`
}

function leftBehind(profile: Profile, runtime: string): string[] {
  const { runtimes, initial_prompt, wake_policy, approval_mode } = profile
  const others = runtimes?.filter((other) => other && other !== runtime) ?? []
  return [
    approval_mode !== 'gated' && 'In iapeer it is yolo.',
    others.length > 0 && `Left out: ${others.join(', ')}, since a peer has one runtime.`,
    initial_prompt &&
      `Left out: initial_prompt ("${excerpt(initial_prompt, 40)}"). Send it as a message.`,
    wake_policy && 'Left out: wake_policy, since a peer wakes into its conversation.',
  ].filter((note) => typeof note === 'string')
}
