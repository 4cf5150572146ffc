import {
  bash,
  callTool,
  type Directive,
  hold,
  mailTool,
  say,
  sequence,
  slowly,
  together,
} from '../model'
import { topicOf } from './checks'
import type { Member } from './fault'
import type { Command, Ledger, Letter } from './ledger'
import type { Random } from './random'
import type { Part } from './schedule'

/** What one agent does in one round. */
export interface Job {
  agent: Member
  part: Part
  /** The message that sets it going, and its text. */
  letter: Letter
  text: string
  /** What it will ask to run, and the answer that it will get. */
  asks?: { command: Command; verdict: 'allow' | 'deny' }
}

interface Casting {
  agent: Member
  part: Part
  folder: string
  others: Member[]
  ledger: Ledger
  random: Random
}

/** The steps of a working agent's turn: up to the fault, within it, and its last word. */
export const WORK_STEPS = 3

/** Enough for a runtime to take it as a paste, and to be slow about it. */
const LONG_TEXT = 'a line of a long message, é\n'.repeat(200)

/** A call that each runtime makes unasked. */
const READS: Record<string, (file: string) => Directive> = {
  claude: (file) => callTool('Read', { file_path: file }),
  codex: (file) => callTool('exec_command', { cmd: `cat ${file}` }),
  opencode: (file) => callTool('read', { filePath: file }),
}

/** The model holds these parts at their brink, so that one release sets them all going. */
export const isHeld = ({ part }: Job): boolean => ['work', 'request', 'mail'].includes(part)

export function jobFor({ agent, part, folder, others, ledger, random }: Casting): Job {
  const letter = ledger.letter(agent.name)
  const job = { agent, part, letter }
  const onRelease = (call: Directive): Directive => together(hold('On it.\n\n'), call)
  switch (part) {
    case 'work': {
      const read = READS[agent.runtime]?.(`${folder}/README.md`)
      if (!read) throw new Error(`No unasked call is known for ${agent.runtime}.`)
      return { ...job, text: sequence(onRelease(read), onRelease(read), say('Read twice.')) }
    }
    case 'request':
    case 'decision': {
      const command = ledger.command(agent.name, folder)
      const call = bash(`echo ran >> ${command.token}`)
      const asks = { command, verdict: random.pick(['allow', 'allow', 'deny'] as const) }
      return { ...job, asks, text: part === 'request' ? onRelease(call) : call }
    }
    case 'delivery':
      return {
        ...job,
        text: random.pick(['', LONG_TEXT]) + slowly('It has come, in one piece.', 300),
      }
    case 'mail': {
      const sent = ledger.relayed(random.pick(others).name, letter)
      const message = `${sent.token} ${say('Noted.')}`
      const call = mailTool('send_to_peer', { personality: sent.to, message, topic: topicOf(sent) })
      return { ...job, text: onRelease(call) }
    }
  }
}
