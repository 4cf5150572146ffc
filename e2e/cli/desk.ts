import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { say } from '../model'
import { put } from '../world/repository'

/** A Desk with the project `shop`, on an engine that runs already. */
export async function openDesk(sandbox, flags = []) {
  const repository = sandbox.repo('shop')
  const dir = join(sandbox.root, 'desk')
  const desk = (...args) => sandbox.json(['desk', ...args])
  await desk('init', dir)
  await desk('project', 'shop', '--repository', repository, ...flags)
  return {
    dir,
    repository,
    desk,
    run: (...args) => sandbox.muster(['desk', ...args]),
    git: async (cwd, ...args) => (await sandbox.run('git', args, { cwd })).stdout.trim(),
    read: (file) => readFileSync(join(dir, file), 'utf8'),
    write: (file, text) => put(join(dir, file), text),
  }
}

/** Has the scripted reviewer decide so, about a task with one criterion. */
export function deciding(decision, reasons) {
  const criteria = [
    { number: 1, expected: 'A subtraction', observed: reasons, evidence: 'total.txt:1' },
  ]
  return say(
    `I have read it.\n\n\`\`\`json\n${JSON.stringify({ criteria, decision, reasons })}\n\`\`\``,
  )
}
