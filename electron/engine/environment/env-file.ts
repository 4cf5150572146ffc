import { Refusal } from '#shared/refusal'
import { readTextFile } from '../files/text'
import { type Environment, VARIABLE_NAME } from './inherited'

export const MAX_ENV_FILE_BYTES = 64 * 1024

export function readEnvFile(path: string): Environment {
  return parseEnvFile(readTextFile(path, MAX_ENV_FILE_BYTES), path)
}

/** `KEY=VALUE` lines, parsed and never sourced: nothing is expanded, and the last duplicate wins. */
export function parseEnvFile(text: string, source: string): Environment {
  const pairs = new Map<string, string>()
  for (const [index, raw] of text.split('\n').entries()) {
    const line = raw.trim()
    if (line === '' || line.startsWith('#')) continue
    // The line itself is never quoted back: it may hold a secret.
    const refuse = (fault: string): Refusal =>
      new Refusal('invalid', `Line ${index + 1} of ${source} ${fault}.`)
    const [, name = '', value = ''] = /^(?:export\s+)?([^=\s]+)\s*=\s*(.*)$/s.exec(line) ?? []
    if (!VARIABLE_NAME.test(name)) throw refuse('is not KEY=VALUE')
    const quoted = /^(["'])(.*?)\1(?:\s+#.*)?$/s.exec(value)
    if (!quoted && /^["']/.test(value)) throw refuse('opens a quote that it does not end with')
    pairs.set(name, quoted?.[2] ?? value.replace(/\s#.*$/s, '').trimEnd())
  }
  return Object.fromEntries(pairs)
}
