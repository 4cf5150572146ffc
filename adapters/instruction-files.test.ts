import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { adapterFor } from './registry'

/** What a runtime lists in `home/shop/api`, given these files. */
function listed(runtime: string, files: Record<string, string>, env = {}): string[] {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'muster-own-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const home = join(root, 'home')
  const cwd = join(home, 'shop/api')
  mkdirSync(cwd, { recursive: true })
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true })
    writeFileSync(join(home, name), text)
  }
  const config = { ...DEFAULT_CONFIG, name: 'ada', runtime, cwd }
  const paths = adapterFor(runtime).ownInstructions?.(config, { ...env, HOME: home }) ?? []
  return paths.filter((path) => path.startsWith(root)).map((path) => relative(home, path))
}

test("claude: the user's own file does not hide a project's AGENTS.md", () => {
  const files = { '.claude/CLAUDE.md': 'a', 'shop/AGENTS.md': 'b' }
  expect(listed('claude', files)).toEqual(Object.keys(files))
  expect(listed('claude', { ...files, 'CLAUDE.local.md': 'c' })).not.toContain('shop/AGENTS.md')
})

test('claude: imports are followed once, inside the folder, and exclusions hold', () => {
  const files = {
    'shop/api/CLAUDE.md':
      '\ufeff@a.md\r\n@../outside.md me@b.md\r\n```\r\n@b.md\r\n```\r\n@gone.md',
    'shop/api/a.md': '@CLAUDE.md',
    'shop/api/b.md': 'b',
    'shop/outside.md': 'c',
    '.claude/rules/off.md': 'd',
    '.claude/settings.json': '{"claudeMdExcludes": ["**/rules/**"]}',
  }
  expect(listed('claude', files)).toEqual(['shop/api/CLAUDE.md', 'shop/api/a.md'])
})

test('codex: an empty override hides a project file, but not the global one', () => {
  const files = {
    '.codex/AGENTS.override.md': '',
    '.codex/AGENTS.md': 'a',
    'shop/api/AGENTS.override.md': '',
    'shop/api/AGENTS.md': 'b',
    'shop/AGENTS.md': 'c',
  }
  expect(listed('codex', files)).toEqual(['.codex/AGENTS.md'])
})

test('codex: its settings name other files and another root', () => {
  const config = `# project_root_markers = []\r\nproject_root_markers = ['.hg']\r
project_doc_fallback_filenames = [\r\n  "TEAM.md", # "OLD.md"\r\n]\r\n[tui]\r\n`
  const files = { '.codex/config.toml': config, 'shop/.hg': '', 'shop/api/OLD.md': 'a' }
  expect(listed('codex', { ...files, 'shop/TEAM.md': 'b' })).toEqual(['shop/TEAM.md'])
})

test("opencode: Claude's files stand in, unless that is switched off", () => {
  const files = { '.claude/CLAUDE.md': 'a', 'shop/CLAUDE.md': 'b', 'shop/api/CONTEXT.md': 'c' }
  expect(listed('opencode', files)).toEqual(['.claude/CLAUDE.md', 'shop/CLAUDE.md'])
  const env = { OPENCODE_DISABLE_CLAUDE_CODE: '1' }
  expect(listed('opencode', files, env)).toEqual(['shop/api/CONTEXT.md'])
})
