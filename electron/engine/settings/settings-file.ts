import { EventEmitter } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import { applyEdits, modify } from 'jsonc-parser'
import { messageOf } from '#shared/refusal'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { writeWhole } from '../files/replace'
import { setAside } from '../files/text'
import { watchName } from '../files/watch'
import { type ParsedSettings, readSettings } from './parse'

/** An editor saves in several steps. */
const SETTLE_MS = 100

/** `settings.json`, which the owner may edit by hand. Their comments and unknown keys are kept. */
export class SettingsFile extends EventEmitter<{ changed: [Settings] }> {
  current: Settings = DEFAULT_SETTINGS
  readonly #path: string
  readonly #notify: (text: string) => void
  readonly #stopWatching: () => void
  #timer: NodeJS.Timeout | undefined

  constructor(path: string, notify: (text: string) => void) {
    super()
    this.#path = path
    this.#notify = notify
    const parsed = this.#readOrSetAside()
    if (parsed) this.#apply(parsed)
    this.#stopWatching = watchName(path, () => {
      clearTimeout(this.#timer)
      this.#timer = setTimeout(() => this.#reload(), SETTLE_MS)
    })
  }

  update(changes: Partial<Settings>): Settings {
    let text = this.#readOrSetAside()?.text ?? `${JSON.stringify(this.current, null, 2)}\n`
    const formattingOptions = { insertSpaces: true, tabSize: 2, insertFinalNewline: true }
    for (const [key, value] of Object.entries(changes)) {
      if (value !== undefined)
        text = applyEdits(text, modify(text, [key], value, { formattingOptions }))
    }
    writeWhole(this.#path, text, undefined, true)
    this.#apply({ ...readSettings(this.#path), problems: [] })
    return this.current
  }

  close(): void {
    clearTimeout(this.#timer)
    this.#stopWatching()
  }

  /** A file that someone is in the middle of editing stays where it is. */
  #reload(): void {
    try {
      this.#apply(readSettings(this.#path))
    } catch (error) {
      this.#notify(`${messageOf(error)} The earlier settings still apply.`)
    }
  }

  #readOrSetAside(): ParsedSettings | null {
    try {
      return readSettings(this.#path)
    } catch (error) {
      this.#notify(`${messageOf(error)} It is set aside as ${setAside(this.#path)}.`)
      return null
    }
  }

  #apply({ settings, problems }: ParsedSettings): void {
    for (const problem of problems) this.#notify(problem)
    if (isDeepStrictEqual(settings, this.current)) return
    this.current = settings
    this.emit('changed', settings)
  }
}
