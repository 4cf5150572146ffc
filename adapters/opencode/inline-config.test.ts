import { expect, test } from 'vitest'
import { inlineConfig } from './inline-config'
import { FALLBACK } from './plugin/gating'

const options = { gated: true, port: 1, notes: { listener: '/a', whereabouts: '/b' } }

test("the user's inline config is kept, and our plugin and fallback come last", () => {
  const own = '{ /* mine */ "model": "a/b", "plugin": ["theirs"], "permission": "deny", }'
  const config = JSON.parse(inlineConfig(own, 'file:///ours', options))
  expect(config).toMatchObject({ model: 'a/b', plugin: ['theirs', ['file:///ours', options]] })
  expect(Object.keys(config.permission)).toEqual(['*', ...Object.keys(FALLBACK)])
})

test('a yolo launch adds no permissions', () => {
  const config = JSON.parse(inlineConfig(undefined, 'file:///ours', { ...options, gated: false }))
  expect(config.permission).toEqual({})
})

test.each(['{"model": ', '[]', '{"plugin": "one"}'])('%s is refused, not dropped', (own) => {
  expect(() => inlineConfig(own, 'file:///ours', options)).toThrow(/OPENCODE_CONFIG_CONTENT/)
})
