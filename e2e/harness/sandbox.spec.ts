import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash, editFile, failWith, say, sequence, together, writeFile } from '../model'
import { isAlive } from '../world/processes'
import { Sandbox } from './sandbox'
import { expect, test } from './test'

const claude = (sandbox: Sandbox, cwd: string, prompt: string, ...flags: string[]) =>
  sandbox.run(sandbox.env.MUSTER_CLAUDE_BIN, ['--print', ...flags], { cwd, input: prompt })

test('the model records what real Claude sends', async ({ sandbox }) => {
  const id = crypto.randomUUID()
  const prompt = `Greet me ${say('Hello, 世界')}`
  const flags = ['--session-id', id, '--model', 'sonnet', '--effort', 'low']
  const { stdout } = await claude(sandbox, sandbox.repo('app'), prompt, ...flags)
  expect(stdout.trim()).toBe('Hello, 世界')
  expect(sandbox.model.turns).toMatchObject([
    {
      sessionId: id,
      model: expect.stringContaining('sonnet'),
      effort: 'low',
      tools: expect.arrayContaining(['Bash']),
      userTexts: [prompt],
    },
  ])
})

test('an unprivileged Claude plays a script of several steps', async ({ sandbox }) => {
  const guest = sandbox.unprivileged()
  const repo = guest.repo('app')
  const script = sequence(
    together(bash('id -u > uid.txt'), writeFile(join(repo, 'new.txt'), 'new')),
    editFile(join(repo, 'README.md'), 'app', 'edited'),
    say('Finished.'),
  )
  const { stdout } = await claude(guest, repo, script, '--dangerously-skip-permissions')
  expect(stdout.trim()).toBe('Finished.')
  expect(Number(readFileSync(join(repo, 'uid.txt'), 'utf8'))).toBeGreaterThan(0)
  expect(readFileSync(join(repo, 'README.md'), 'utf8')).toBe('# edited\n')
  expect(guest.model.turns.map(({ toolResults }) => toolResults.map(({ tool }) => tool))).toEqual([
    [],
    ['Bash', 'Write'],
    ['Read'],
    ['Edit'],
  ])
})

test('a scripted error reaches the agent', async ({ sandbox }) => {
  const { code, stdout } = await claude(sandbox, sandbox.repo('app'), failWith(400))
  expect(code).toBe(1)
  expect(stdout).toContain('Scripted error 400')
})

test('destroying a sandbox ends its daemons and spares its neighbour', async ({ sandbox }) => {
  const other = new Sandbox(sandbox.model)
  const daemon = async (owner: Sandbox) => {
    const args = ['-S', join(owner.root, 's'), 'new-session', '-dPF', '#{pane_pid}']
    return Number((await owner.run('tmux', [...args, 'env -i sleep 600'])).stdout)
  }
  const [spared, doomed] = [await daemon(sandbox), await daemon(other)]
  expect(other.pids()).toContain(doomed)
  await other.destroy()
  expect([isAlive(spared), isAlive(doomed), existsSync(other.root)]).toEqual([true, false, false])
})
