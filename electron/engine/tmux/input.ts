import { rm, writeFile } from 'node:fs/promises'
import type { Keyboard } from '#adapters/contract'
import type { Replies } from './control-client'
import { commandLine, literal, type TmuxCommand } from './quote'

/** The time that `send-keys` takes grows faster than its length, and 10 KB fails to parse. */
const KEYS_PER_COMMAND = 250

const BUFFER = 'muster'

/** An escape character could end a bracketed paste early, and have the rest read as keys. */
export function pasteable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, '')
}

/** Writes to a pane. Its user keeps pastes in order, since they share one file and one buffer. */
export class PaneKeyboard implements Keyboard {
  readonly #pane: string
  readonly #pasteFile: string
  readonly #run: (...commands: TmuxCommand[]) => Promise<Replies>

  constructor(
    pane: string,
    pasteFile: string,
    run: (...commands: TmuxCommand[]) => Promise<Replies>,
  ) {
    this.#pane = pane
    this.#pasteFile = pasteFile
    this.#run = run
  }

  async press(keys: string | Uint8Array): Promise<void> {
    const bytes = Buffer.from(keys)
    const sent: Promise<Replies>[] = []
    for (let start = 0; start < bytes.length; start += KEYS_PER_COMMAND) {
      const chunk = bytes.subarray(start, start + KEYS_PER_COMMAND)
      sent.push(this.#run(this.#leaveCopyMode(), this.#keys(chunk)))
    }
    await Promise.all(sent)
  }

  paste(text: string): Promise<void> {
    return this.#paste(text, [])
  }

  submit(text: string, proof?: string): Promise<void> {
    const enter = this.#keys(Buffer.from('\r'))
    if (!proof) return this.#paste(text, [enter])
    // tmux runs these without a pause after the paste, so a client that dies cannot part them.
    return this.#paste(text, [
      enter,
      ['set-buffer', '-b', BUFFER, 'submitted'],
      ['save-buffer', '-b', BUFFER, '--', literal(proof)],
      ['delete-buffer', '-b', BUFFER],
    ])
  }

  async #paste(text: string, then: TmuxCommand[]): Promise<void> {
    const content = pasteable(text)
    if (content === '') return
    await writeFile(this.#pasteFile, content, { mode: 0o600 })
    try {
      await this.#run(
        ['load-buffer', '-b', BUFFER, '--', literal(this.#pasteFile)],
        this.#leaveCopyMode(),
        // Pasting into a dead pane crashes tmux 3.3a.
        [
          'if-shell',
          '-F',
          '-t',
          this.#pane,
          '#{pane_dead}',
          commandLine(['delete-buffer', '-b', BUFFER]),
          commandLine(['paste-buffer', '-d', '-p', '-b', BUFFER, '-t', this.#pane]),
        ],
        ...then,
      )
    } finally {
      await rm(this.#pasteFile, { force: true })
    }
  }

  /** A viewer can leave the pane in copy mode, which swallows keys and the brackets of a paste. */
  #leaveCopyMode(): TmuxCommand {
    return ['copy-mode', '-q', '-t', this.#pane]
  }

  #keys(bytes: Buffer): TmuxCommand {
    return ['send-keys', '-t', this.#pane, '-H', ...Array.from(bytes, (byte) => byte.toString(16))]
  }
}
