import assert from 'node:assert/strict'
import { adapters } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import { MAX_ENV_FILE_BYTES, parseEnvFile } from '../../../electron/engine/environment/env-file'
import { maskedVariable, maskedWords } from '../../../electron/engine/environment/masking'
import { effectOf } from '../../../electron/engine/iapeer/launch-env'
import { inflate, mutate } from '../mutate'
import type { Target } from '../target'

// biome-ignore format: a table of short words
const WORDS = [
  '=', '"', "'", ' #', '#', ' ', 'export ', '(', ')', ',', ' -', '--', 'a://', '@', '?', 'TOKEN',
  '$', ':', 'A', '_', '" ',
]
const LINES = [
  'export API_KEY="hunter2" # the key',
  "HTTPS_PROXY='http://me:hunter2@proxy:8080'",
  'PATH=$HOME/bin:~/bin',
  'PEER_START_ARGS=--model sonnet --token hunter2 -c a=b',
  'PEER_DISALLOWED_TOOLS=Bash(git push:*), Write',
  'MUSTER_PEER_TOKEN=hunter2',
  '# A comment',
]

export const envFiles: Target = {
  generate(dice, large) {
    const line = dice.pick(LINES)
    if (large) return inflate(dice, line, WORDS, MAX_ENV_FILE_BYTES - 200)
    return [...dice.some(4, () => dice.pick(LINES)), mutate(dice, line, WORDS)].join('\n')
  },
  check(input, dice) {
    const value = String(input).replace(/['\n]/g, '')
    assert.deepEqual(parseEnvFile(`A='${value}' # remark\r\n`, 'it'), { A: value })
    try {
      const pairs = parseEnvFile(String(input), 'it')
      for (const [name, text] of Object.entries(pairs)) {
        assert.match(name, /^[A-Za-z_]\w*$/)
        assert.ok(!text.includes('\n') && input.includes(text))
        maskedVariable(name, text)
        maskedWords(text)
      }
      const { variables } = effectOf(pairs, dice.pick(adapters))
      assert.ok(!Object.keys(variables).some((name) => name.startsWith('MUSTER_')))
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      assert.doesNotMatch(error.message, /hunter2/)
    }
  },
}
