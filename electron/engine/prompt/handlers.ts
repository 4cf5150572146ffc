import { statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { adapterFor } from '#adapters/registry'
import { composePrompt, requireWhole } from '#shared/prompt/compose'
import { type PromptFile, placeOf, type Root } from '#shared/prompt/files'
import { Refusal } from '#shared/refusal'
import type { Fleet } from '../fleet/fleet'
import type { Home } from '../home'
import type { Lifecycle } from '../lifecycle/lifecycle'
import type { Runs } from '../lifecycle/runs'
import type { Caller, Hub } from '../server/hub'
import type { Database } from '../store/database'
import { Drift } from './drift'
import { PromptEditor } from './editor'
import { seedLibrary } from './library'
import { Reading } from './reading'
import { Reloader } from './reload'
import { PromptStore } from './store'

interface PromptParts {
  home: Home
  database: Database
  fleet: Fleet
  runs: Runs
  lifecycle: Lifecycle
  notify(text: string): void
}

function checkReader(caller: Caller, peer: string): void {
  if (caller.role === 'peer' && caller.peer !== peer)
    throw new Refusal('forbidden', 'A peer may read only its own prompt.')
}

/** Returns the way to stop. */
export function servePrompts(hub: Hub, parts: PromptParts): () => void {
  const { home, database, fleet, runs } = parts
  const read = (): Promise<Reading> => Reading.begin(home, fleet)
  seedLibrary(home.library)
  const store = new PromptStore(database)
  const editor = new PromptEditor(fleet, store, read)
  const drift = new Drift(fleet, read, () => hub.broadcast('prompts.changed', {}))
  const reloader = new Reloader(parts)
  const deletedFrom = (roots: Root[], files: PromptFile[]): string[] =>
    store
      .pathsWithVersions()
      .filter((path) => placeOf(path, roots) && !files.some((file) => file.path === path))

  hub.handle('prompt.compose', async ({ peer }, { caller }) => {
    checkReader(caller, peer)
    const sources = await (await read()).sourcesOf(fleet.get(peer))
    requireWhole(composePrompt(sources))
    return sources
  })
  hub.handle('prompt.open', async ({ peer }) => {
    const reading = await read()
    const record = peer === null ? null : fleet.get(peer)
    const sources = await reading.sourcesOf(record)
    const env = { ...reading.host.env, ...record?.env }
    const paths = record && adapterFor(record.config.runtime).ownInstructions?.(record.config, env)
    const native = (paths ?? []).map((path) => ({
      path,
      bytes: statSync(path, { throwIfNoEntry: false })?.size ?? 0,
    }))
    const { roots } = reading
    const stranded = store.drafts().flatMap(({ path }) => (placeOf(path, roots) ? [] : path))
    return { sources, native, stranded, deleted: deletedFrom(sources.roots, sources.files) }
  })
  hub.handle('library.list', async () => {
    const reading = await read()
    const files = await reading.filesOf(reading.library)
    return { dir: home.library, files, deleted: deletedFrom([reading.library], files) }
  })

  hub.handle('prompt.preview', ({ change }) => editor.preview(change))
  hub.handle('prompt.apply', async ({ change }) => {
    const report = await editor.apply(change)
    await drift.look()
    return report
  })
  hub.handle('prompt.versions', ({ path }) => store.versions(path))
  hub.handle('prompt.version', ({ id }) => store.textOf(id))
  hub.handle('prompt.drafts', () => store.drafts())
  hub.handle('prompt.saveDraft', (draft) => store.saveDraft(draft))
  hub.handle('prompt.discardDraft', ({ path }) => editor.discardDraft(path))

  hub.handle('prompt.launched', ({ peer }, { caller }) => {
    checkReader(caller, peer)
    runs.require(fleet.get(peer))
    return readFile(home.launchedPrompt(peer), 'utf8')
  })
  hub.handle('prompt.reload', async ({ peers, cancel }) => {
    const reading = await read()
    for (const peer of cancel ? [] : peers)
      requireWhole(composePrompt(await reading.sourcesOf(fleet.get(peer))))
    for (const peer of peers) reloader.want(peer, !cancel)
  })
  return () => {
    reloader.close()
    drift.close()
  }
}
