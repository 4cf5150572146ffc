import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stems } from '../electron/engine/desk/records'
import { deciding, openDesk } from './cli/desk'
import { callEngine } from './harness/window-peers'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('from the window, a task is made, worked on in a seat, reviewed and completed', async ({
  ui,
  sandbox,
}) => {
  const { page } = ui
  const through = async (opener, fields, verb) => {
    await buttonIn(page, opener).click()
    await ui.fill(fields)
    await ui.submit(verb)
  }
  const repository = sandbox.repo('shop')
  await page.getByRole('tab', { name: 'Desk' }).click()
  await through('Make a Desk', {}, 'Make it')
  await through(
    'Add a project',
    { Name: 'shop', Repository: repository, Gates: 'test -e total.txt' },
    'Add project',
  )
  await through('New seat', { Name: 'refunds', Purpose: 'Refunds and credit notes' }, 'Spawn')
  const side = page.getByRole('navigation', { name: 'Desk' })
  await buttonIn(side, /driver.refunds/).click()
  await buttonIn(page, 'Launch…').click()
  await ui.field('Trust this folder').check()
  await ui.submit('Launch')
  await expect(buttonIn(side, /driver.refunds/)).toHaveText('driver.refundsidle')

  await buttonIn(side, 'Board').click()
  await buttonIn(page, 'New task').click()
  await ui.fill({
    Title: 'Refunds',
    Brief: 'A refund lowers the <b>total</b>.',
    'Done when': 'The refund is subtracted',
  })
  await ui.field('Assignee').selectOption('driver.refunds@shop')
  await ui.submit('Add task')
  await buttonIn(side, 'Board').click()
  await through(
    'New task',
    { Title: 'Credit notes', 'Done when': 'One is mailed', 'Depends on': 'refunds' },
    'Add task',
  )
  await buttonIn(side, 'Board').click()
  const todo = page.getByRole('region', { name: 'To do' })
  await expect(todo.getByRole('button')).toHaveText([
    /^Refunds.*Ready/,
    /^Credit notesWaits for refunds/,
  ])

  await buttonIn(todo, /^Refunds/).click()
  const task = page.getByRole('region', { name: 'Task', exact: true })
  await buttonIn(task, 'Start').click()
  await through('New thread…', { Message: 'Round to cents.' }, 'Post')
  await expect.poll(() => sandbox.model.userTexts.join()).toContain('Round to cents.')
  await expect(task).toContainText('driver-refunds: delivered')
  writeFileSync(join(`${repository}.worktrees/refunds`, 'total.txt'), 'price - refund\n')
  await sandbox.json(['commit', 'driver-refunds', '-m', 'Refund'])
  await through('Prove criterion 1', { Proof: deciding('APPROVE', 'It subtracts.') }, 'Save')
  await buttonIn(task, 'Submit').click()
  await expect(task.getByRole('region', { name: 'Final reviews' })).toContainText(
    /APPROVE.*receipt ACHIEVED.*total.txt:1/s,
  )
  await expect(task.getByRole('region', { name: 'Diff' })).toContainText('price - refund')
  await expect(task).toContainText('A refund lowers the <b>total</b>.')
  await buttonIn(task, 'Complete').click()
  await expect(task.getByRole('status')).toContainText('Done')
  await expect(task.getByRole('region', { name: 'Diff' })).toContainText(
    /task's start.*price - refund/s,
  )
  await buttonIn(side, 'Board').click()
  await expect(todo.getByRole('button')).toHaveText([/^Credit notes.*Ready/])
})

test('the palette leads from no Desk to a seat and a task', async ({ ui, sandbox }) => {
  await ui.command('new seat')
  await buttonIn(ui.dialog, 'Make it').click()
  const repository = sandbox.repo('shop')
  await ui.fill({ Name: 'shop', Repository: repository })
  await buttonIn(ui.dialog, 'Add project').click()
  await expect(buttonIn(ui.dialog, 'Spawn')).toBeVisible()
  await ui.fill({ Name: 'refunds', Purpose: 'Refunds' })
  await ui.submit('Spawn')
  expect(existsSync(`${repository}.worktrees/refunds/.git`)).toBe(true)
  await ui.command('new task')
  await ui.fill({ Title: 'Refunds', 'Done when': 'The refund is subtracted' })
  await ui.submit('Add task')
  const { dir, tasks } = await callEngine(sandbox, 'desk.board', {})
  expect(tasks).toMatchObject([{ ref: 'shop/refunds' }])

  const seat = join(dir, `${stems.seat('driver.refunds@shop')}.yaml`)
  writeFileSync(seat, readFileSync(seat, 'utf8').replace('role: driver', 'role: Driver'))
  await expect(ui.page.getByRole('alert')).toContainText(
    'shop has no role Driver. It has: coordinator, driver',
  )
})

test('a Desk of 2,000 tasks draws only what is in view, and follows a pull and an edit by hand', async ({
  ui,
  sandbox,
}) => {
  const { dir, git, write } = await openDesk(sandbox)
  await ui.page.getByRole('tab', { name: 'Desk' }).click()
  const todo = ui.page.getByRole('region', { name: 'To do' })
  await expect(todo.getByRole('heading')).toHaveText('To do 0')
  const clone = join(sandbox.root, 'clone')
  await git(sandbox.root, 'clone', dir, clone)
  mkdirSync(join(clone, 'work/shop/tasks'))
  for (let number = 1; number <= 2000; number++) {
    const depends = number > 1 ? `depends_on: t${number - 1}\n` : ''
    writeFileSync(
      join(clone, `work/shop/tasks/t${number}.yaml`),
      `title: Task ${number}\ndone_when: It works\n${depends}`,
    )
  }
  for (const args of [
    ['add', '.'],
    ['commit', '-qm', 'Plan'],
  ])
    await git(clone, ...args)
  await git(dir, 'pull', '-q', clone)
  await expect(todo.getByRole('heading')).toHaveText('To do 2000')
  expect(await todo.getByRole('button').count()).toBeLessThan(30)

  await ui.page.getByLabel('Filter tasks').fill('task 1999')
  await expect(todo.getByRole('button')).toHaveText([/Task 1999Waits for t1998/])
  write('work/shop/tasks/t1998.yaml', 'title: Task 1998\nstate: done\n')
  write('work/shop/tasks/t5.yaml', 'title: a\n  b: [\n')
  await expect(todo.getByRole('button')).toHaveText([/Task 1999.*Ready/])
  await expect(ui.page.getByRole('alert')).toContainText('work/shop/tasks/t5.yaml, line 1')
  write('work/shop/project.yaml', 'repository: [\n')
  await expect(ui.page.getByRole('alert')).toContainText('project.yaml, line')
  await expect(todo.getByRole('button')).toHaveText([/Task 1999.*Ready/])
})
