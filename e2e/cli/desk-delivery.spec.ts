import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { mailTool, say, sequence } from '../model'
import { deciding, openDesk } from './desk'
import { CliPeer, expectRefusal } from './fleet'

const SEAT = 'driver.refunds@shop'
const task = 'refunds'

test('a task goes through a replaced driver, a red gate, a return and a voided approval to done and retirement', async ({
  sandbox,
}) => {
  const { model } = sandbox
  await sandbox.serve()
  const { desk, run, git, dir, repository } = await openDesk(sandbox, [
    '--final-review',
    '--gate',
    'echo checking; grep -q refund total.txt',
  ])
  const { worktree } = await desk('spawn', 'shop', 'driver', 'refunds', '--purpose', 'Refunds')
  expect(await git(worktree, 'branch', '--show-current')).toBe('delivery/refunds')
  await desk(
    'add',
    'Refunds',
    '--brief',
    'Lower the total.',
    '--done-when',
    'The refund is subtracted',
    '--assignee',
    SEAT,
  )
  const driver = new CliPeer(sandbox, 'driver-refunds', worktree, '')
  /** Has the driver call these tools, and gives their results. */
  const calls = async (...steps) => {
    const before = model.toolResults.length
    await driver.tell(sequence(...steps.map(([tool, input]) => mailTool(`desk_${tool}`, input))))
    await expect.poll(() => model.toolResults.length).toBe(before + steps.length)
    return model.toolResults.slice(before).map(({ text }) => text)
  }

  await desk('launch', SEAT, '--model', 'sonnet', '--trust')
  await expect.poll(() => model.userTexts.join()).toContain(`You now fill the seat ${SEAT}`)
  expect(model.turns[0]).toMatchObject({
    model: 'claude-sonnet-5-6',
    system: expect.stringContaining('Change no more than its criteria need'),
  })
  const [, early, , notMine] = await calls(
    ['move', { task, move: 'start' }],
    ['move', { task, move: 'submit' }],
    ['checkpoint', { text: 'Half done: total.txt is next.' }],
    ['add_task', { title: 'More', doneWhen: ['x'] }],
    ['post', { task, body: 'May I change the API?' }],
  )
  expect([early, notMine]).toEqual([
    expect.stringContaining('no proof for criterion 1'),
    expect.stringContaining('Only the owner or a coordinator'),
  ])

  await desk('replace', SEAT, '--model', 'gpt-6.2-sol')
  expect(await sandbox.json(['ls'])).toMatchObject([
    { name: 'driver-refunds', runtime: 'codex', seat: SEAT, cwd: worktree },
  ])
  expect((await calls(['seat', {}]))[0]).toMatch(
    /Half done: total.txt is next.*in_progress.*May I change the API/s,
  )

  const commit = async (text) => {
    writeFileSync(join(worktree, 'total.txt'), text)
    await driver.do('commit', '-m', text)
  }
  const submit = async (directive, count) => {
    await calls(
      ['prove', { task, criterion: 1, proof: `Ran it. ${directive}` }],
      ['move', { task, move: 'submit' }],
    )
    await expect
      .poll(() => desk('task', task))
      .toMatchObject({ reviewing: false, reviews: { length: count } })
    return (await desk('task', task)).reviews.at(-1)
  }
  const reviews = () =>
    model.turns.filter(({ userTexts }) => userTexts.join().includes('# Final review of'))
  await commit('price\n')
  expect(await submit('', 1)).toMatchObject({
    outcome: 'RED',
    reviewer: null,
    gates: [{ exit: 1, output: 'checking\n' }],
  })
  expect(reviews()).toEqual([])
  expectRefusal(await run('done', task), /latest final review is RED/)

  await desk('return', task, '--reason', 'The gate is red.')
  await commit('price + refund\n')
  expect(await submit(deciding('RETURN', 'It adds.'), 2)).toMatchObject({
    outcome: 'RETURN',
    reviewer: 'claude',
    seat: 'reviewer@shop',
    receipt: 'ACHIEVED',
    surface: 'SYSTEM',
    findings: [{ criterion: 'The refund is subtracted', observed: 'It adds.' }],
  })
  expect(reviews()[0].userTexts.join()).toMatch(
    /is subtracted.*Lower the total.*Half done.*checking.*Ran it.*## Worktree.*\+price \+ refund/s,
  )
  expect((await desk('task', task)).state).toBe('review')
  await expect.poll(() => model.userTexts.join()).toMatch(/Final review 2 of shop.refunds.*RETURN/)

  await desk('return', task, '--reason', 'Subtract it.')
  await commit('price - refund\n')
  expect((await submit(deciding('APPROVE', 'It subtracts.'), 3)).outcome).toBe('APPROVE')
  expect((await calls(['move', { task, move: 'done' }]))[0]).toContain('only its coordinator')
  writeFileSync(join(worktree, 'total.txt'), 'dirty\n')
  expectRefusal(await run('done', task), /not committed: total.txt/)
  await commit('price - refund # rounded\n')
  expectRefusal(await run('done', task), /the approval is of \w+, and the work is now at/)
  const approval = await desk('review', task)
  expect(approval).toMatchObject({
    number: 4,
    outcome: 'APPROVE',
    commit: await git(worktree, 'rev-parse', 'HEAD'),
  })
  expect((await sandbox.muster(['receipts', 'verify', approval.dir])).code).toBe(0)
  appendFileSync(join(approval.dir, 'findings.md'), 'More.')
  expectRefusal(await run('done', task), /receipt does not check out/)
  await git(dir, 'checkout', '.')

  expectRefusal(await run('retire', SEAT), /not all of its tasks are done/)
  await driver.do('merge')
  expect((await desk('done', task)).state).toBe('done')
  expect(await desk('retire', SEAT)).toMatchObject({
    retired: true,
    checkpoint: 'Half done: total.txt is next.',
  })
  expect([existsSync(worktree), await sandbox.json(['ls'])]).toEqual([false, []])
  expect(readFileSync(join(repository, 'total.txt'), 'utf8')).toBe('price - refund # rounded\n')
  expect((await desk('diff', task)).diff).toContain('+price - refund # rounded')
  expect(await git(dir, 'status', '-s')).toBe('')
  expect(await git(dir, 'log', '--format=%an: %s')).toContain(`${SEAT}: Start shop/refunds`)
  expect(await sandbox.json(['audit'])).toEqual([])
})

test(
  'an answer that is malformed or leaves out a criterion approves nothing, and new criteria void an approval',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const { desk, run } = await openDesk(sandbox, ['--final-review'])
    await desk('spawn', 'shop', 'driver', 'refunds')
    await desk('add', 'Refunds', '--done-when', 'One', '--assignee', SEAT)
    await desk('start', task, '--as', SEAT)
    const outcomeOf = async (...proofs) => {
      for (const [index, proof] of proofs.entries())
        await desk('prove', task, `${index + 1}`, proof, '--as', SEAT)
      await desk('submit', task, '--as', SEAT)
      await expect.poll(async () => (await desk('task', task)).reviewing).toBe(false)
      return (await desk('task', task)).reviews.at(-1)
    }
    expect(await outcomeOf(say('APPROVE'))).toMatchObject({
      outcome: 'FAILED',
      reasons: expect.stringContaining('form'),
    })
    await desk('return', task, '--reason', 'Again')
    expect((await outcomeOf(deciding('APPROVE', 'Fine.'))).outcome).toBe('APPROVE')
    expectRefusal(await run('review', task, '--as', SEAT), /Only its coordinator/)
    await desk('edit', task, '--done-when', 'One', '--done-when', 'Two')
    await desk('return', task, '--reason', 'More')
    expect(await outcomeOf('Seen.', deciding('APPROVE', 'Fine.'))).toMatchObject({
      outcome: 'FAILED',
      reasons: expect.stringContaining('left a criterion out'),
    })
    expectRefusal(await run('done', task), /is FAILED/)
  },
)

test(
  'a review that is cut off voids the approval before it, and merged or large work still reaches the reviewer',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const engine = await sandbox.serve()
    const [hold, held] = ['hold', 'held'].map((name) => join(sandbox.root, name))
    const gate = `touch ${held}; while [ -e ${hold} ]; do sleep 0.1; done`
    const { desk, run, git, repository } = await openDesk(sandbox, [
      '--final-review',
      '--gate',
      gate,
    ])
    const { worktree } = await desk('spawn', 'shop', 'driver', 'refunds')
    await desk('add', 'Refunds', '--done-when', 'One', '--assignee', SEAT)
    await desk('start', task, '--as', SEAT)
    writeFileSync(join(worktree, 'total.txt'), 'price - refund\n')
    writeFileSync(join(worktree, 'lock.txt'), 'generated\n'.repeat(60_000))
    await git(worktree, 'add', '.')
    await git(worktree, 'commit', '-m', 'Refund')
    await git(repository, 'merge', 'delivery/refunds')
    await desk('prove', task, '1', deciding('APPROVE', 'Fine.'), '--as', SEAT)

    writeFileSync(hold, '')
    await desk('submit', task, '--as', SEAT)
    expect(await desk('return', task, '--reason', 'Use cents.')).toMatchObject({
      reviewing: false,
      reviews: [{ outcome: 'FAILED', reasons: 'The task was returned.' }],
    })
    await desk('block', task, '--reason', 'No rates.')
    expect((await desk('unblock', task)).reason).toBe('Use cents.')
    rmSync(hold)
    await desk('submit', task, '--as', SEAT)
    await expect.poll(async () => (await desk('task', task)).reviews[1]?.outcome).toBe('APPROVE')
    expect(sandbox.model.userTexts.join()).toMatch(/lock.txt\n\(Too large.*\+price - refund/s)

    writeFileSync(hold, '')
    rmSync(held)
    const waiting = run('review', task)
    await expect.poll(() => existsSync(held)).toBe(true)
    await engine.kill()
    rmSync(hold)
    await waiting
    await sandbox.serve()
    expectRefusal(await run('done', task), /latest final review is FAILED/)
  },
)

test(
  'the advisor asks the cheapest model, and falls back when it is off, unsure or malformed',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const { desk, read, write, git, dir } = await openDesk(sandbox)
    const reply = (answer, sure = true) =>
      say(JSON.stringify({ answer, sure, reason: 'So it seems.' }))
    const about = async (question, directive, ...rest) => {
      const { ref } = await desk('add', 'Job', '--done-when', 'x', '--brief', directive)
      return desk('advise', question, ref, ...rest)
    }
    await desk('spawn', 'shop', 'driver', 'refunds', '--purpose', reply('haiku'))
    expect(await desk('advise', 'model', SEAT)).toEqual({
      answer: 'opus',
      advised: false,
      reason: 'The advisor is off.',
    })
    expect(sandbox.model.requests).toEqual([])

    write('desk.yaml', read('desk.yaml').replace('advisor: false', 'advisor: true'))
    const head = await git(dir, 'rev-parse', 'HEAD')
    expect(await desk('advise', 'model', SEAT)).toMatchObject({ answer: 'haiku', advised: true })
    expect([sandbox.model.turns[0].model, await git(dir, 'rev-parse', 'HEAD')]).toEqual([
      'gpt-6-luna',
      head,
    ])
    expect(await about('surface', reply('LOCAL'))).toMatchObject({ answer: 'LOCAL', advised: true })
    expect(await about('surface', reply('LOCAL', false))).toMatchObject({
      answer: 'SYSTEM',
      reason: 'The advisor is unsure.',
    })
    expect(await about('surface', reply('TINY'))).toMatchObject({
      answer: 'SYSTEM',
      advised: false,
    })
    expect((await about('scout', reply(['README.md', '../etc/passwd']))).answer).toEqual([
      'README.md',
    ])
    expect((await about('focus-check', reply('SPECULATIVE'), 'Rewrite it')).answer).toBe(
      'SPECULATIVE',
    )
  },
)

test(
  'an OpenCode coordinator adds a task and spawns its seat, through tools that raise no card',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const { desk, repository } = await openDesk(sandbox)
    await desk('spawn', 'shop', 'coordinator')
    await desk('launch', 'coordinator@shop', '--model', 'opencode')
    await new CliPeer(sandbox, 'coordinator', repository, '').tell(
      sequence(
        mailTool('desk_spawn', { project: 'shop', role: 'driver', name: 'refunds' }),
        mailTool('desk_add_task', { title: 'Refunds', doneWhen: ['x'], assignee: SEAT }),
      ),
    )
    await expect
      .poll(async () => (await desk('ls')).tasks)
      .toMatchObject([{ assignee: SEAT, coordinator: 'coordinator@shop' }])
    expect(await sandbox.json(['audit'])).toEqual([])
  },
)

test(
  'a launch that stopped at the question of trust goes on with --trust',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const { desk, run } = await openDesk(sandbox)
    await desk('spawn', 'shop', 'driver', 'refunds')
    expectRefusal(await run('launch', SEAT), /Trust this repository/)
    await desk('launch', SEAT, '--trust')
    await expect
      .poll(() => sandbox.model.userTexts.join())
      .toContain(`You now fill the seat ${SEAT}`)
  },
)
