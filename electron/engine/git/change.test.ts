import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { changeIn } from './change'
import { Git } from './git'

function repository() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'muster-change-')))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const env = { PATH: '/usr/bin:/bin', HOME: root, GIT_CONFIG_NOSYSTEM: '1' }
  const identity = ['-c', 'user.name=Muster', '-c', 'user.email=muster@example.invalid']
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, stdio: 'pipe' })
  const write = (name, text = `${name}\n`) => writeFileSync(join(root, name), text)
  const commit = (name, text?) => {
    write(name, text)
    git('add', name)
    git('commit', '-m', name)
  }
  const changed = async (base?) =>
    [
      ...(await changeIn(await Git.guarded(root, env), base)).diff.matchAll(/^\+\+\+ (.*?)\t?$/gm),
    ].map(([, name]) => name)
  git('init', '-b', 'main')
  return { root, env, git, write, commit, changed }
}

test("a branch's change is its commits and the working tree, and the index stays as it is", async () => {
  const { root, git, write, commit, changed } = repository()
  write('first')
  expect(await changed()).toEqual(['first'])
  commit('first')
  commit('.gitignore', 'ignored\n')
  expect(await changed()).toEqual([])
  git('branch', 'work')
  commit('only-on-main')
  git('switch', 'work')
  commit('committed')
  for (const name of ['ignored', '-né w*']) write(name)
  write('first', 'edited\n')
  mkdirSync(join(root, 'nested'))
  git('init', 'nested')
  const index = readFileSync(join(root, '.git/index'))
  expect(await changed()).toEqual(['-né w*', 'committed', 'first'])
  expect(await changed('HEAD')).toEqual(['-né w*', 'first'])
  expect(await changed('main')).toEqual(await changed())
  expect(readFileSync(join(root, '.git/index'))).toEqual(index)
  await expect(changed('nowhere')).rejects.toThrow(/no commit "nowhere"/)
})

test("no program that the repository's own settings name is run", async () => {
  const { root, git, write, commit, changed } = repository()
  commit('file')
  const program = `touch ${root}/ran; cat`
  write('.git/info/attributes', '* filter=sly diff=sly\n')
  write('.git/hooks/post-index-change', `#!/bin/sh\n${program}`)
  execFileSync('chmod', ['+x', join(root, '.git/hooks/post-index-change')])
  for (const key of ['filter.sly.clean', 'diff.sly.textconv', 'diff.external', 'core.fsmonitor'])
    git('config', key, program)
  write('file', 'edited\n')
  write('new')
  expect(await changed()).toEqual(['file', 'new'])
  expect(existsSync(join(root, 'ran'))).toBe(false)
})

test('a change over the limit, or a folder outside a repository, is refused', async () => {
  const { root, write, changed } = repository()
  write('big', 'line\n'.repeat(1_500_000))
  await expect(changed()).rejects.toThrow(/over 8 MB/)
  rmSync(join(root, '.git'), { recursive: true })
  await expect(changed()).rejects.toThrow(/not a git repository/)
})
