import { expect, test } from 'vitest'
import { inlineConfig } from './inline-config'
import { FALLBACK } from './plugin/gating'

const options = {
  gated: true,
  denied: [],
  port: '1',
  mailServer: 'muster',
  tickets: '/c',
  attachments: '/d',
  shellMark: ['A', 'b'],
  notes: { listener: '/a', whereabouts: '/b' },
}
const MAIL = ['/bin/sh', 'mail.sh']
const prompt = { file: '/launch/prompt.md', mode: 'append' } as const

test("the user's inline config is kept, and our plugin and fallback come last", () => {
  const own = '{ /* mine */ "model": "a/b", "plugin": ["theirs"], "permission": "deny", }'
  const config = JSON.parse(inlineConfig(own, 'file:///ours', options, prompt, MAIL))
  expect(config).toMatchObject({ model: 'a/b', plugin: ['theirs', ['file:///ours', options]] })
  expect(Object.keys(config.permission)).toEqual(['*', ...Object.keys(FALLBACK)])
})

test("the mail server joins the user's own", () => {
  const own = { mcp: { notes: { type: 'remote' } } }
  expect(JSON.parse(inlineConfig(JSON.stringify(own), '', options, prompt, MAIL)).mcp).toEqual({
    ...own.mcp,
    muster: { type: 'local', command: MAIL, enabled: true },
  })
})

test('a yolo launch adds no permissions', () => {
  const config = JSON.parse(
    inlineConfig(undefined, 'file:///ours', { ...options, gated: false }, prompt, MAIL),
  )
  expect(config.permission).toEqual({})
})

test.each(['append', 'replace'] as const)("%s keeps the user's instructions and agents", (mode) => {
  const own = { instructions: ['mine.md'], agent: { build: { model: 'a/b', prompt: 'Mine.' } } }
  const config = JSON.parse(
    inlineConfig(JSON.stringify(own), '', options, { ...prompt, mode }, MAIL),
  )
  expect(config.instructions).toEqual(['mine.md', prompt.file])
  expect(config.agent.build.model).toBe('a/b')
  expect(config.agent.build.prompt === 'Mine.').toBe(mode === 'append')
})

test.each(['{"model": ', '[]', '{"plugin": "one"}'])('%s is refused, not dropped', (own) => {
  expect(() => inlineConfig(own, 'file:///ours', options, prompt, MAIL)).toThrow(
    /OPENCODE_CONFIG_CONTENT/,
  )
})
