import type { Command } from 'commander'
import { isRunning, type Peer } from '#shared/peer'
import { composePrompt, estimateTokens } from '#shared/prompt/compose'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import { promptDiff } from '#shared/unified-diff'
import { absolute } from './arguments'
import { peerNamed, withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, printExactly } from './output'

interface PromptOptions extends JsonOption {
  launched?: boolean
  diff?: boolean
  acceptLink?: string
}

async function acceptLink(engine: Client, peer: Peer, path: string): Promise<void> {
  const { files } = (await engine.call('prompt.open', { peer: peer.id })).sources
  const link = files.find(
    (file) => file.problem?.type === 'link' && [file.path, file.target].includes(path),
  )
  if (!link) throw new Refusal('not-found', `No link of ${peer.name}'s waits at or for ${path}.`)
  const promptLinks = [...peer.promptLinks, link.target]
  await engine.call('peer.update', { peer: peer.id, changes: { promptLinks } })
}

async function showPrompt(engine: Client, peer: Peer, options: PromptOptions): Promise<void> {
  const { id, name } = peer
  const launched = (): Promise<string> => engine.call('prompt.launched', { peer: id })
  if (options.acceptLink) await acceptLink(engine, peer, absolute(options.acceptLink))
  if (options.launched) {
    const text = await launched()
    return printExactly(options, { name, text }, text)
  }
  const { text, spans } = composePrompt(await engine.call('prompt.compose', { peer: id }))
  if (options.diff) {
    const before = await launched()
    const diff = before === text ? '' : `${promptDiff(name, before, text)}\n`
    return printExactly(options, { name, diff }, diff)
  }
  const sections = spans.map(({ layer, file, start, end }) => ({
    layer,
    scope: file?.scope ?? null,
    path: file?.path ?? null,
    text: text.slice(start, end),
  }))
  printExactly(options, { name, text, tokens: estimateTokens(text), sections }, text)
}

export function addPromptCommands(program: Command): void {
  dataCommand(program, 'prompt <name>', 'print the exact prompt that a peer would start with now')
    .option('--launched', 'print the one that it runs on')
    .option('--diff', 'print what has changed since it started')
    .option('--accept-link <path>', 'let this prompt file in its folder link out of the folder')
    .action((name: string, options: PromptOptions) =>
      withPeer(name, (engine, peer) => showPrompt(engine, peer, options)),
    )

  const reload = dataCommand(
    program,
    'reload [names...]',
    'restart peers into their conversations with their current prompt, once they are idle',
  )
  reload
    .option('--all', 'every peer that runs on an older prompt')
    .option('--cancel', 'call off a reload that still waits')
    .action(async (names: string[], options: JsonOption & { all?: boolean; cancel?: boolean }) => {
      const { all = false, cancel } = options
      if (all === names.length > 0) reload.error('error: give names or --all')
      const chosen = await withEngine(async (engine) => {
        const fleet = await engine.call('peer.list', {})
        const peers = all
          ? fleet.filter((peer) => (cancel ? peer.reloadWaitsFor : peer.prompt.drifted))
          : names.map((name) => peerNamed(name, fleet))
        const idle = peers.find(({ status }) => !isRunning(status))
        if (idle && !all)
          throw new Refusal(
            'conflict',
            `${idle.name} is not running. It gets its prompt when it starts.`,
          )
        await engine.call('prompt.reload', { peers: peers.map(({ id }) => id), cancel })
        return peers.map(({ name }) => name)
      })
      const done = `${cancel ? 'Not reloading' : 'Reloading when idle'}: ${chosen.join(', ')}`
      print(options, { names: chosen }, chosen.length > 0 ? done : 'No peer is affected.')
    })
}
