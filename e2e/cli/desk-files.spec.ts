import {
  existsSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { openDesk } from './desk'
import { CliPeer, expectRefusal } from './fleet'

const SEAT = 'driver.one@shop'

test('twenty writers at once, through two engines, lose nothing', async ({ sandbox }) => {
  await sandbox.serve()
  const { desk, dir, git } = await openDesk(sandbox)
  const env = { MUSTER_HOME: join(sandbox.root, 'second') }
  await sandbox.serve({ env })
  await sandbox.json(['desk', 'init', dir], { env })
  const numbers = Array.from({ length: 20 }, (_, index) => `${index + 1}`)
  await desk(
    'add',
    'Shared',
    '--assignee',
    'owner',
    ...numbers.flatMap((number) => ['--done-when', `c${number}`]),
  )
  await desk('start', 'shared')
  const commits = Number(await git(dir, 'rev-list', '--count', 'HEAD'))
  await Promise.all(
    numbers.map((number) =>
      sandbox.json(['desk', 'prove', 'shared', number, `p${number}`], number % 2 ? { env } : {}),
    ),
  )
  expect((await desk('task', 'shared')).doneWhen).toEqual(
    numbers.map((number) => ({ criterion: `c${number}`, proof: `p${number}` })),
  )
  expect([await git(dir, 'rev-list', '--count', 'HEAD'), await git(dir, 'status', '-s')]).toEqual([
    `${commits + 20}`,
    '',
  ])
})

test('files edited by hand keep their form, and a broken one is named, kept and hides nothing', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const { desk, run, dir, read, write, git, repository } = await openDesk(sandbox)
  const mine =
    '\ufeff# Mine\r\ntitle: "1.10" # kept\r\nassignee: owner\r\nestimate: 007\r\ndone_when:\r\n  # first\r\n  - It works\r\n'
  const broken = 'title: Fine\nstate: todo\ndone_when: [unclosed\nbrief: x\n'
  write('work/shop/tasks/mine.yaml', mine)
  write('work/shop/tasks/broken.yaml', broken)
  write('work/shop/tasks/wrong.yml', 'title: Fine\n\nstate: finished\n')
  symlinkSync(join(repository, 'README.md'), join(dir, 'work/shop/tasks/link.yaml'))
  const { stdout, stderr } = await run('--json')
  expect(JSON.parse(stdout).tasks).toMatchObject([{ ref: 'shop/mine', title: '1.10', ready: true }])
  expect(stderr).toMatch(
    /broken.yaml, line 4: .*link.yaml: it is a link.*wrong.yml, line 3: state/s,
  )

  await desk('start', 'mine')
  await desk('prove', 'mine', '1', 'true')
  const head = await git(repository, 'rev-parse', 'HEAD')
  expect(read('work/shop/tasks/mine.yaml')).toBe(
    `${mine.replace('- It works', '- criterion: It works\r\n    proof: "true"')}state: in_progress\r\nbase_commit: ${head}\r\n`,
  )
  await desk('add', 'Next', '--done-when', 'x', '--depends-on', 'mine', '--assignee', 'owner')
  for (const [args, words] of [
    [['block', 'broken', '--reason', 'x'], /broken.yaml, line 4/],
    [['add', 'x', '--id', 'wrong', '--done-when', 'x'], /exists already/],
    [['add', 'x', '--id', '../../out', '--done-when', 'x'], /id: use up to 63/],
    [['spawn', 'shop', 'driver', '--', '--force'], /name: use up to 63/],
    [['start', 'next'], /waits for shop\/mine/],
    [['edit', 'mine', '--depends-on', 'next'], /cycle: shop\/mine → shop\/next → shop\/mine/],
    [['init', repository.replace(/shop$/, '')], /holds other files/],
  ]) {
    expectRefusal(await run(...args), words)
  }
  expect(read('work/shop/tasks/broken.yaml')).toBe(broken)
  const ghost = ['desk', 'post', '--subject', 'x', '--as', 'ghost@shop']
  expectRefusal(await sandbox.muster(ghost, { input: 'Hi' }), /no seat ghost@shop/)

  write(
    'work/shop/project.yaml',
    read('work/shop/project.yaml').replace('{worktree_root}/{name}', '{worktree_root}/../{name}'),
  )
  expectRefusal(await run('spawn', 'shop', 'driver', 'one'), /which is not in/)
  const before = read('work/shop/tasks/next.yaml')
  write('.git/index.lock', '')
  expectRefusal(await run('block', 'next', '--reason', 'x'), /Cannot commit to the Desk/)
  expect(read('work/shop/tasks/next.yaml')).toBe(before)
  expect(await git(dir, 'log', '-1', '--format=%s')).toBe('Add shop/next')

  write('work/shop/seats/lone.yaml', 'role: driver\n')
  write('work/shop/tasks/typo.yaml', 'depends_on: mien\n')
  write('work/shop/project.yaml', 'repository: [\n')
  expect((await desk('task', 'next')).title).toBe('Next')
  expectRefusal(await run('add', 'x', '--done-when', 'x'), /project.yaml, line/)
  expect((await run('seat', 'lone@shop')).stdout).toMatch(
    /broken.yaml, line 4.*shop\/mien, which is no task/s,
  )
})

test('a seat that is the main checkout, dirty or unmerged is not retired, and its files outlast a week and a restart', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const { desk, run, git, repository } = await openDesk(sandbox)
  await desk('spawn', 'shop', 'coordinator')
  const { worktree } = await desk('spawn', 'shop', 'driver', 'one')
  await desk('checkpoint', 'Where I was.', '--as', SEAT)
  const notes = join(worktree, 'notes.txt')
  writeFileSync(notes, 'untracked')
  const lastWeek = Date.now() / 1000 - 8 * 86_400
  for (const path of [notes, worktree]) utimesSync(path, lastWeek, lastWeek)
  await engine.kill()
  await sandbox.serve()

  expectRefusal(await run('retire', 'coordinator@shop'), /it is the main checkout/)
  expectRefusal(await run('retire', SEAT), /not committed, to notes.txt/)
  await git(worktree, 'add', '.')
  await git(worktree, 'commit', '-m', 'Notes')
  expectRefusal(await run('retire', SEAT), /commits that main lacks/)
  await git(worktree, 'switch', '--detach', 'main')
  expectRefusal(await run('retire', SEAT), /commits that main lacks/)
  await git(worktree, 'switch', 'delivery/one')
  expect((await desk('seat', SEAT)).checkpoint).toBe(
    'Where I was.\n\nRetirement was refused: it has commits that main lacks',
  )
  expect([readFileSync(notes, 'utf8'), existsSync(join(repository, 'README.md'))]).toEqual([
    'untracked',
    true,
  ])
})

test('any executable fills a seat and acts as it, and a thread is stored and then mailed', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const { desk, dir, write } = await openDesk(sandbox)
  write('desk.yaml', 'schema: atdd-workflow/desk/v1\nexecutables:\n  plain: sh\nunknown: kept\n')
  write(
    'models.yaml',
    'models:\n  - {id: off, executable: gone, enabled: no}\n  - {id: shell, executable: plain, args: [-s, one]}\n',
  )
  for (const name of ['one', 'two']) await desk('spawn', 'shop', 'driver', name)
  await desk('add', 'Job', '--done-when', 'x', '--assignee', 'driver.two@shop')
  expect((await desk('launch', SEAT)).model).toBe('shell')
  const peer = new CliPeer(sandbox, 'driver-one', '', (await sandbox.json(['ls']))[0].id)
  const typed = (line) => peer.keys('C-u', `${line}`, 'Enter')
  const muster = `node ${sandbox.cli} desk`
  await typed(
    `${muster} start job; ${muster} start job --as driver.two@shop; ${muster} spawn shop driver three`,
  )
  await peer.shows(
    /only its assignee, driver.two@shop.*may act only as driver.one@shop.*Only the owner or a coordinator/s,
  )

  const post = {
    subject: 'API',
    to: ['all@shop'],
    body: 'Is it frozen?',
    wantsResult: true,
    key: 'once',
  }
  await callEngine(sandbox, 'desk.post', post)
  const { id, posts } = await callEngine(sandbox, 'desk.post', post)
  expect(posts).toMatchObject([
    {
      participants: ['owner', SEAT, 'driver.two@shop'],
      receipts: [{ to: 'driver-one', resultDue: true }],
    },
  ])
  await typed(`echo Yes. | ${muster} post --answers ${id}`)
  await expect
    .poll(async () => (await desk('thread', id)).posts)
    .toMatchObject([{ receipts: [{ resultDue: false }] }, { from: SEAT, body: 'Yes.\n' }])
  expect(readdirSync(join(dir, 'threads'))).toHaveLength(2)
  expect((await desk('seat', 'driver.two@shop')).threads).toMatchObject([
    { id, posts: { length: 2 } },
  ])

  const about = await callEngine(sandbox, 'desk.post', { task: 'job', body: 'First.' })
  await desk('edit', 'job', '--assignee', SEAT)
  const later = await callEngine(sandbox, 'desk.post', { thread: about.id, body: 'Second.' })
  expect(later.posts[1].receipts).toMatchObject([{ to: 'driver-one' }])
})
