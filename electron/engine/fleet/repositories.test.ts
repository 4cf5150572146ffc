import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_CONFIG } from '#shared/peer'
import { openDatabase } from '../store/database'
import { Fleet } from './fleet'
import { followRepositories } from './repositories'

test("a worktree's peer shares its repository, and a new branch shows by itself", async () => {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'muster-git-')))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const root = join(dir, 'shop')
  mkdirSync(join(root, 'src'), { recursive: true })
  const identity = ['-c', 'user.name=Muster', '-c', 'user.email=muster@example.invalid']
  const env = { PATH: process.env.PATH, HOME: dir, GIT_CONFIG_NOSYSTEM: '1' }
  const git = (...args) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, stdio: 'pipe' })
  git('init', '-b', 'main')
  git('commit', '--allow-empty', '-m', 'Start')
  git('worktree', 'add', '-b', 'delivery/api', join(dir, 'api'))

  const fleet = new Fleet(openDatabase(':memory:'), () => {})
  onTestFinished(followRepositories(fleet))
  for (const [name, cwd] of Object.entries({
    src: join(root, 'src'),
    api: join(dir, 'api'),
    plain: dir,
  })) {
    fleet.add({
      config: { ...DEFAULT_CONFIG, name, cwd, runtime: 'command' },
      env: {},
      conversation: null,
    })
  }
  const repositories = () => fleet.views().map(({ repository }) => repository)
  expect(repositories()).toEqual([{ root, branch: 'main' }, { root, branch: 'delivery/api' }, null])
  git('switch', '-c', 'fix')
  await expect.poll(() => repositories()[0]).toEqual({ root, branch: 'fix' })
})
