import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deciding, openDesk } from '../cli/desk'
import { addPeer, addRouter, started } from '../cli/fleet'
import { expect } from '../harness/test'
import { bash, callTool, mailTool, say, sequence } from '../model'

const TOTAL = 'export const total = (cents) => Math.round(cents * 1.25)\n'
const QUESTION = {
  question: 'Which currency comes first?',
  header: 'Currency',
  multiSelect: false,
  options: [
    { label: 'Euro', description: 'Most orders' },
    { label: 'Dollar', description: 'The largest orders' },
  ],
}

/** Takes a task from the board through its final review. */
async function deliver(sandbox, desk, repository) {
  await desk('spawn', 'shop', 'driver', 'refunds', '--purpose', 'Refunds and credit notes')
  const assignee = ['--assignee', 'driver.refunds@shop']
  const asDriver = ['--as', 'driver.refunds@shop']
  await desk('add', 'Refunds', '--done-when', 'The refund is subtracted', ...assignee)
  await desk('add', 'Credit notes', '--done-when', 'One is mailed', '--depends-on', 'refunds')
  await desk('add', 'Gift notes on orders', '--done-when', 'The note is printed')
  await desk('launch', 'driver.refunds@shop', '--trust')
  await desk('start', 'refunds', ...asDriver)
  writeFileSync(join(`${repository}.worktrees/refunds`, 'total.txt'), 'price - refund\n')
  await sandbox.json(['commit', 'driver-refunds', '-m', 'Subtract refunds'])
  await desk('prove', 'refunds', '1', deciding('APPROVE', 'It subtracts.'), ...asDriver)
  await desk('submit', 'refunds', ...asDriver)
  await expect
    .poll(async () => JSON.stringify((await desk('task', 'refunds')).reviews), { timeout: 120_000 })
    .toContain('"outcome":"APPROVE"')
}

/** Ten peers on one repository, with cards, mail, prompts, a rule, a schedule and a reviewed task. */
export async function workADay(sandbox) {
  const { desk, repository } = await openDesk(sandbox, [
    '--final-review',
    '--gate',
    'test -e total.txt',
  ])
  const add = (name, runtime, description, ...flags) =>
    addPeer(sandbox, name, repository, [
      '--runtime',
      runtime,
      '--description',
      description,
      ...flags,
    ])
  const mail = (personality, message) => mailTool('send_to_peer', { personality, message })

  const lead = await started(add('lead', 'claude', 'Plans the release', '--trust'))
  const api = await started(add('api', 'claude', 'Owns the order API', '--trust'))
  const web = await started(add('web', 'codex', 'Owns the cart', '--trust', '--worktree', 'cart'))
  const docs = await started(add('docs', 'opencode', 'Keeps the README true', '--trust'))
  await add('notes', 'claude', 'Writes the release notes', '--trust')
  await started(add('tests', 'command', 'Runs the tests', '--', 'sh', '-c', 'echo 5 passed; cat'))
  await started(add('shell', 'command', 'A shell', '--', 'bash', '--norc'))
  const server = await add(
    'server',
    'command',
    'Serves the shop',
    '--',
    'sh',
    '-c',
    'echo Port 3000 is taken; exit 1',
  )
  await server.run('start')
  await (await started(add('logs', 'command', 'Follows the log', '--', 'cat'))).do('stop')
  await deliver(sandbox, desk, repository)

  writeFileSync(join((await web.row()).cwd, 'cart.js'), TOTAL)
  await sandbox.json(['rule', 'add', '--fleet', '--allow-command', 'npm test'])
  await addRouter(sandbox, 'notifier')
  await sandbox.json(['schedule', 'add', 'lead', '--cron', '30 9 1 1 *'], {
    input: 'Plan the year.',
  })
  await docs.tell(bash('rm README.md'))
  await sandbox.json(['deny', (await docs.request()).id, '--reason', 'Keep it'])
  await lead.tell(
    sequence(
      mail('web', 'Please round the total to whole cents.'),
      mail('owner', 'Shall I release on Monday?'),
      say('I have asked web to round the total, and you about the date.'),
    ),
  )
  await lead.shows(/I have asked web/)
  await lead.tell(callTool('AskUserQuestion', { questions: [QUESTION] }))
  await api.tell(bash('touch migrated'))
  await Promise.all([lead.request(), api.request()])
  mkdirSync(join(sandbox.home, '.iapeer'), { recursive: true })
  writeFileSync(join(sandbox.home, '.iapeer', 'IAPEER.md'), '# The shop\n\nKeep changes small.\n')
}
