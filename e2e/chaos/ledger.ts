import { currentTurn, type ModelRequest } from '../model/conversation'

/** Marks one message, command or reason, wherever it turns up. */
export type Token = string

const TOKEN = /\b(?:letter|reason)-\d+\b/g
const MESSAGE_ID = /\bm_[0-9a-f]{12}\b/

export interface Letter {
  token: Token
  to: string
  /** The engine has answered its send, to the runner or in an agent's tool result. */
  acknowledged: boolean
}

export interface Command {
  token: Token
  peer: string
  /** It adds a line here each time it runs. */
  file: string
  /** What the runner has sent, answered or not. */
  verdict: 'allow' | 'deny' | null
  /** A denial's, which the model must be told. */
  reason: Token
  acknowledged: boolean
  /** Its agent was killed before it was through. A turn that is cut off is not repeated. */
  cutOff: boolean
}

export interface Entries {
  letters: Letter[]
  commands: Command[]
  heard(token: Token): number
}

/** The runner's own record of what it asked for, what was acknowledged, and what the model saw. */
export class Ledger implements Entries {
  readonly letters: Letter[] = []
  readonly commands: Command[] = []
  readonly #heard = new Map<Token, number>()
  readonly #steps = new Map<Token, number>()
  /** By the token of the prompt that makes an agent send each. */
  readonly #relayed = new Map<Token, Letter>()

  letter(to: string): Letter {
    const letter = { token: `letter-${this.letters.length + 1}`, to, acknowledged: false }
    this.letters.push(letter)
    return letter
  }

  /** A letter that an agent will send, when `prompt` tells it to. */
  relayed(to: string, prompt: Letter): Letter {
    const letter = this.letter(to)
    this.#relayed.set(prompt.token, letter)
    return letter
  }

  command(peer: string, folder: string): Command {
    const number = this.commands.length + 1
    const token = `command-${number}.ran`
    const command = {
      token,
      peer,
      file: `${folder}/${token}`,
      reason: `reason-${number}`,
      verdict: null,
      acknowledged: false,
      cutOff: false,
    }
    this.commands.push(command)
    return command
  }

  /** Agents repeat requests, so a token counts as often as one conversation holds it. */
  hear({ purpose, history, toolResults }: ModelRequest): void {
    if (purpose !== 'turn') return
    const counts = new Map<Token, number>()
    for (const { kind, text } of history) {
      if (kind === 'reply') continue
      for (const token of text.match(TOKEN) ?? []) counts.set(token, (counts.get(token) ?? 0) + 1)
    }
    for (const [token, count] of counts) this.#heard.set(token, Math.max(count, this.heard(token)))

    const { prompt, step } = currentTurn(history)
    for (const token of prompt.match(TOKEN) ?? []) {
      this.#steps.set(token, Math.max(step + 1, this.steps(token)))
      const sent = this.#relayed.get(token)
      if (sent && toolResults.some(({ text }) => MESSAGE_ID.test(text))) sent.acknowledged = true
    }
  }

  /** The entries as they stand now. What the model hears goes on counting. */
  frozen(): Entries {
    const { letters, commands } = this
    return { ...structuredClone({ letters, commands }), heard: (token) => this.heard(token) }
  }

  heard(token: Token): number {
    return this.#heard.get(token) ?? 0
  }

  /** How many replies the turn that this letter began has asked the model for. */
  steps(token: Token): number {
    return this.#steps.get(token) ?? 0
  }
}
