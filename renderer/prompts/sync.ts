import { useEffect } from 'react'
import type { ChangeReport, Draft, PromptChange } from '#shared/prompt/change'
import { Layer, placeOf } from '#shared/prompt/files'
import { messageOf } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { engine, onClient, useClient } from '../bridge'
import { peerIn, useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { hostOfPeer, isReachable } from '../state/reach'
import { dismissToast, toast } from '../state/toasts'
import { type Entry, entriesOf } from './entries'
import { rootsIn, usePrompts } from './store'

/** Reads, drafts and applies take turns, so that no late answer undoes what came after it. */
const turns = new Serial()

/** What the engine has yet to hear, in order. A draft that has `ended` is stored and then discarded. */
let unsent: { draft: Draft; ended: boolean; host: string }[] = []

/** The toast that says so, while they cannot be sent. */
let warning: number | null = null

let readIsDue = false

// What was typed while the engine was away is stored as soon as it is back, whichever tab shows.
onClient((client) => {
  client?.on('hosts.changed', sendSoon)
  if (client) sendSoon()
})

/** Keeps the store fresh for as long as the caller is mounted. */
export function useFreshPrompts(): void {
  const client = useClient()
  const chosen = useLayout((layout) => layout.promptPeer)
  const peer = useFleet((fleet) => peerIn(fleet, chosen)?.id)
  const reachable = useFleet((fleet) => isReachable(fleet, hostOfPeer(chosen)))
  useEffect(() => {
    if (!client) return
    readSoon()
    return client.on('prompts.changed', readSoon)
  }, [client, peer, reachable])
}

/** An edit that leads back to the text on disk is no draft. */
export function editFile({ path, disk }: Pick<Entry, 'path' | 'disk'>, text: string): void {
  const earlier = usePrompts.getState().drafts.get(path)
  const base = earlier ? earlier.base : (disk?.revision ?? null)
  record({ path, text, base }, text === disk?.text)
}

/** The engine keeps its text as a version. */
export function discardDraft(path: string): void {
  const draft = usePrompts.getState().drafts.get(path)
  if (draft) record(draft, true)
  readSoon()
}

/** For a file that is only a draft, and so has nothing on disk to preview. */
export function moveDraft(draft: Draft, to: string): void {
  record({ path: to, text: draft.text, base: null }, false)
  record({ ...draft, text: '' }, true)
}

export function applyChange(change: PromptChange, host: string): Promise<ChangeReport> {
  return turns.run(async () => {
    await send(host)
    const report = await engine.call('prompt.apply', { change }, host)
    const followed = change.type === 'move' && useLayout.getState().promptSource === change.path
    await read(followed && !report.conflict ? change.to : null)
    return report
  })
}

function record(draft: Draft, ended: boolean): void {
  // Of the keystrokes that wait only the last is sent, but a discarded text must reach History.
  const { host, drafts } = usePrompts.getState()
  const kept = unsent.filter(
    (news) => news.ended || news.draft.path !== draft.path || news.host !== host,
  )
  unsent = [...kept, { draft, ended, host }]
  usePrompts.setState({ drafts: withUnsent([...drafts.values()], host) })
  sendSoon()
}

function withUnsent(stored: Draft[], host: string): Map<string, Draft> {
  const drafts = new Map(stored.map((draft) => [draft.path, draft]))
  for (const { draft, ended } of unsent.filter((news) => news.host === host)) {
    if (ended) drafts.delete(draft.path)
    else drafts.set(draft.path, draft)
  }
  return drafts
}

function sendSoon(): void {
  // One machine that is offline must not hold back the drafts of another.
  for (const host of new Set(unsent.map((news) => news.host))) {
    turns
      .run(() => send(host))
      .catch((error: unknown) => {
        if (warning !== null) dismissToast(warning)
        warning = toast(
          'error',
          `Your edit is not stored yet, so keep this window open. ${messageOf(error)}`,
        )
      })
  }
}

async function send(host: string): Promise<void> {
  for (const news of unsent.filter((one) => one.host === host)) {
    await engine.call('prompt.saveDraft', news.draft, host)
    if (news.ended) await engine.call('prompt.discardDraft', { path: news.draft.path }, host)
    unsent = unsent.filter((other) => other !== news)
  }
  if (unsent.length > 0) return
  if (warning !== null) dismissToast(warning)
  warning = null
}

function readSoon(): void {
  if (readIsDue) return
  readIsDue = true
  void turns.run(() => {
    readIsDue = false
    return read()
  })
}

async function read(toOpen: string | null = null): Promise<void> {
  const chosen = useLayout.getState().promptPeer
  const peer = peerIn(useFleet.getState(), chosen)?.id ?? null
  const host = hostOfPeer(peer)
  try {
    const [opened, library, stored] = await Promise.all([
      engine.call('prompt.open', { peer }),
      engine.call('library.list', {}, host),
      engine.call('prompt.drafts', {}, host),
    ])
    const drafts = withUnsent(stored, host)
    usePrompts.setState({ opened: { ...opened, peer }, host, library, drafts, failure: null })
    if (chosen !== useLayout.getState().promptPeer) return
    const source = toOpen ?? useLayout.getState().promptSource ?? ''
    const belongs =
      Layer.safeParse(source).success || placeOf(source, rootsIn(usePrompts.getState()))
    const first = entriesOf(opened.sources, drafts)[0]?.path ?? null
    useLayout.setState({ promptSource: belongs ? source : first })
  } catch (error) {
    usePrompts.setState({ failure: messageOf(error) })
  }
}
