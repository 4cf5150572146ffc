import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { adapters } from '#adapters/registry'
import { launchEnvNotice } from '#shared/iapeer'
import { activityOf, isRunning, type Peer, PeerConfig } from '#shared/peer'
import type { Control } from '#shared/runtime'
import { expandTilde } from '../engine/home'
import { withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

interface AddOptions extends JsonOption {
  runtime: string
  cwd: string
  description?: string
  approval?: PeerConfig['approval']
  breakers?: PeerConfig['breakers']
  trust?: boolean
  trustMcp?: boolean
  trustImports?: boolean
  model?: string
  effort?: string
  disallowedTools?: string
  writableRoot?: string[]
  display?: PeerConfig['display']
  promptMode?: PeerConfig['promptMode']
  envFile?: string
  resume?: string
}

const CONTROLS: Record<Control, string> = {
  interrupt: 'stop what a peer is doing',
  compact: "summarise a peer's conversation to free its context",
  clear: 'give a running peer a new conversation',
}

const absolute = (path: string): string => resolve(expandTilde(path))

/** A peer as scripts see it. Fields may be added, but never removed or changed. */
function row(peer: Peer): object {
  const { name, runtime, cwd, status, sessionId, id, leniency, lastExit, launchEnv } = peer
  const prompt = { ...peer.prompt, reloadWaitsFor: peer.reloadWaitsFor }
  const pid = isRunning(status) ? status.pid : null
  const facts = { state: status.state, activity: activityOf(status), sessionId, pid }
  const more = { id, detail: detailOf(status), leniency, lastExit, prompt, launchEnv }
  return { name, runtime, cwd, ...facts, ...more }
}

function detailOf(status: Peer['status']): string | null {
  return status.state === 'failed' ? status.reason : isRunning(status) ? status.detail : null
}

function printState(options: JsonOption, peer: Peer): void {
  print(options, row(peer), `${peer.name} is ${peer.status.state}.`)
}

export function addPeerCommands(program: Command): void {
  const { approval, breakers, display, promptMode } = PeerConfig.shape
  dataCommand(
    program,
    'add <name> [args...]',
    'record a peer; after --, its program or extra arguments',
  )
    .requiredOption('--runtime <runtime>', adapters.map(({ runtime }) => runtime.id).join(', '))
    .requiredOption('--cwd <dir>', 'the folder that it works in')
    .option('--description <text>', 'what it is for')
    .addOption(
      new Option('--approval <mode>', 'gated (the default) asks before it acts').choices(
        approval.options,
      ),
    )
    .addOption(
      new Option(
        '--breakers <answer>',
        "at a yolo peer's dangerous delete: ask you (the default), or allow and log it",
      ).choices(breakers.options),
    )
    .option('--trust', "accept the runtime's folder-trust dialog")
    .option('--trust-mcp', "accept the MCP servers that the folder's files name")
    .option('--trust-imports', 'accept instruction files imported from outside the folder')
    .option('--model <model>', "a model name or the runtime's alias for one")
    .option('--effort <effort>', 'how hard the model thinks')
    .option('--disallowed-tools <tools>', 'tools that it may not use, separated by commas')
    .option(
      '--writable-root <dir>',
      'another folder that its sandbox lets it write to; may be repeated',
      (dir: string, earlier: string[] = []) => [...earlier, dir],
    )
    .addOption(
      new Option('--display <display>', 'inline (the default) keeps scrollback').choices(
        display.options,
      ),
    )
    .addOption(
      new Option(
        '--prompt-mode <mode>',
        "append (the default) adds its prompt to the runtime's own; replace drops that",
      ).choices(promptMode.options),
    )
    .option('--env-file <file>', 'KEY=VALUE lines, read now and kept')
    .option('--resume <session-id>', 'adopt a conversation begun elsewhere')
    .action(add)

  dataCommand(program, 'ls', 'list the peers').action(async (options: JsonOption) => {
    const peers = await withEngine((engine) => engine.call('peer.list', {}))
    const rows = peers.map(({ name, runtime, status, cwd, prompt, launchEnv }) => [
      ...[name, runtime, status.state, activityOf(status) ?? '-', cwd],
      [
        detailOf(status) ?? prompt.problem ?? (prompt.drifted && 'on an older prompt'),
        launchEnvNotice({ launchEnv }),
      ]
        .filter(Boolean)
        .join('; '),
    ])
    const text = table(['NAME', 'RUNTIME', 'STATE', 'ACTIVITY', 'FOLDER', ''], rows)
    print(
      options,
      peers.map(row),
      peers.length > 0 ? text : 'No peers yet. Make one with: muster add',
    )
  })

  for (const [verb, description] of [
    ['start', 'start a peer, resuming its conversation, and wait until it is ready'],
    ['restart', 'end a peer and start it again'],
  ] as const) {
    dataCommand(program, `${verb} <name>`, description)
      .option('--fresh', 'begin a new conversation')
      .action(async (name: string, { fresh, ...options }: JsonOption & { fresh?: boolean }) => {
        printState(
          options,
          await withPeer(name, (engine, { id }) =>
            engine.call(`peer.${verb}`, { peer: id, fresh }),
          ),
        )
      })
  }

  for (const [verb, description] of [
    ['stop', "end all of a peer's processes; mail does not wake it"],
    ['sleep', "end all of a peer's processes; mail wakes it"],
  ] as const) {
    dataCommand(program, `${verb} <name>`, description).action(
      async (name: string, options: JsonOption) => {
        printState(
          options,
          await withPeer(name, (engine, { id }) => engine.call(`peer.${verb}`, { peer: id })),
        )
      },
    )
  }

  dataCommand(program, 'rm <name>', 'stop and forget a peer; its folder stays').action(
    async (name: string, options: JsonOption) => {
      await withPeer(name, (engine, { id }) => engine.call('peer.remove', { peer: id }))
      print(options, { name }, `${name} is removed.`)
    },
  )

  for (const control of Object.keys(CONTROLS) as Control[]) {
    dataCommand(program, `${control} <name>`, CONTROLS[control]).action(
      async (name: string, options: JsonOption) => {
        await withPeer(name, (engine, { id }) => engine.call('peer.control', { peer: id, control }))
        print(options, { name }, 'Done.')
      },
    )
  }
}

async function add(
  name: string,
  args: string[],
  options: AddOptions,
  command: Command,
): Promise<void> {
  // An unset shell variable must not come to mean "here", nor a stray word become an agent's prompt.
  if (options.cwd === '') command.error('error: --cwd is empty')
  if (options.writableRoot?.includes('')) command.error('error: --writable-root is empty')
  const dashes = process.argv.indexOf('--')
  if (args.length > (dashes === -1 ? 0 : process.argv.length - dashes - 1)) {
    command.error(`error: unexpected '${args[0]}'; a program or extra arguments go after --`)
  }
  const {
    json: _json,
    writableRoot,
    trust = false,
    trustMcp = false,
    trustImports = false,
    ...fields
  } = options
  const peer = await withEngine((engine) =>
    engine.call('peer.add', {
      ...fields,
      name,
      args,
      cwd: absolute(fields.cwd),
      writableRoots: writableRoot?.map(absolute),
      envFile: fields.envFile && absolute(fields.envFile),
      trust: { folder: trust, mcp: trustMcp, imports: trustImports },
      disallowedTools: fields.disallowedTools
        ?.split(',')
        .map((tool) => tool.trim())
        .filter(Boolean),
    }),
  )
  print(options, row(peer), `${name} is added. Start it with: muster start ${name}`)
}
