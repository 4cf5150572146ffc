import { signal } from '../../world/processes'
import { isPrinter } from '../cast'
import { type Counted, TMUX_CLIENT } from '../census'
import type { Blow, Fault, Member, Stage } from '../fault'
import type { Random } from '../random'

const bySelf = async (): Promise<void> => {}

const agentsOf = ({ peers }: Stage): Member[] => peers.filter((peer) => !isPrinter(peer))

function serverOf({ processes }: Stage, { name }: Member): Counted[] {
  const own = processes.filter(({ owner }) => owner === name)
  return own.filter(({ parent }) => !own.some(({ pid }) => pid === parent))
}

/** What tmux started for an agent: its program, and for Codex also its app-server. */
function programsOf(stage: Stage, agent: Member): Counted[] {
  const [server] = serverOf(stage, agent)
  return stage.processes
    .filter(
      ({ parent, kind }) => parent === server?.pid && [agent.runtime, 'app-server'].includes(kind),
    )
    .sort((a, b) => a.kind.localeCompare(b.kind))
}

function hit(targets: Counted[], name: NodeJS.Signals): void {
  if (targets.length === 0) throw new Error('The fault found no process to strike.')
  for (const { pid } of targets) signal(pid, name)
}

function killAgent(stage: Stage, random: Random, name: NodeJS.Signals): Omit<Blow, 'heal'> {
  const agent = random.pick(agentsOf(stage))
  // An app-server that is asked to end waits for its turn to, and so for the owner's answer.
  const mortal = programsOf(stage, agent).filter(
    ({ kind }) => name === 'SIGKILL' || kind !== 'app-server',
  )
  const program = random.pick(mortal)
  hit([program], name)
  return { what: `${name} to ${agent.name}'s ${program.kind}`, victims: [agent.name] }
}

export const peerFaults: Fault[] = [
  {
    kind: 'client-kill',
    async strike(stage, random) {
      const peers = random.shuffle(stage.peers).slice(0, random.int(1, stage.peers.length))
      const clients = stage.processes.filter(
        ({ kind, command }) => kind === TMUX_CLIENT && peers.some(({ id }) => command.includes(id)),
      )
      hit(clients, 'SIGKILL')
      const names = peers.map(({ name }) => name).join(', ')
      return { what: `SIGKILL to the tmux clients of ${names}`, heal: bySelf }
    },
  },
  {
    kind: 'server-kill',
    async strike(stage, random) {
      const peer = random.pick(stage.peers)
      const name = random.pick(['SIGKILL', 'SIGKILL', 'SIGTERM'] as const)
      hit(serverOf(stage, peer), name)
      return { what: `${name} to ${peer.name}'s tmux server`, victims: [peer.name], heal: bySelf }
    },
  },
  {
    kind: 'agent-kill',
    strike: async (stage, random) => ({ ...killAgent(stage, random, 'SIGKILL'), heal: bySelf }),
  },
  {
    kind: 'agent-term',
    strike: async (stage, random) => ({ ...killAgent(stage, random, 'SIGTERM'), heal: bySelf }),
  },
  {
    kind: 'double-kill',
    hosts: ['window'],
    async strike(stage, random) {
      const closed = stage.closeWindow('kill')
      const { what, victims } = killAgent(stage, random, 'SIGKILL')
      await closed
      return { what: `${what} and to the engine`, victims, heal: () => stage.openWindow() }
    },
  },
]
