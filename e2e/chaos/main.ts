import { randomInt } from 'node:crypto'
import { constants } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '#shared/refusal'
import { ENDING_SIGNALS } from '../../scripts/setup/programs.mjs'
import { ROOT } from '../../scripts/setup/project.mjs'
import { EVERY_RUNTIME } from './cast'
import { available, FAULTS } from './faults'
import { type Options, parseOptions, USAGE } from './options'
import { describeTally } from './report'
import { runChaos } from './run'

/** Short enough to type again. */
const SEEDS = 1_000_000

/** `npm run chaos`. Gives the exit status. */
export async function main(args: string[]): Promise<number> {
  let options: Options
  try {
    options = parseOptions(args, FAULTS, randomInt(SEEDS))
  } catch (error) {
    console.error(`muster: ${messageOf(error)}\n${USAGE}`)
    return 2
  }
  // An exit ends the fleet. Playwright would otherwise take these, close the window and go on.
  for (const name of ENDING_SIGNALS)
    process.on(name, () => process.exit(128 + constants.signals[name]))
  const { seed, from, to } = options
  const faults = available(options.faults, console.log)
  if (faults.length === 0) return 1
  console.log(`Seed ${seed}, faults ${from} to ${to}`)
  const folder = join(ROOT, 'test-results', 'chaos')
  const chaos = { ...options, faults, folder, runtimes: EVERY_RUNTIME, print: console.log }
  const results = await runChaos(chaos)
  console.log(`\n${describeTally(seed, results)}`)
  return results.some(({ failure }) => failure) ? 1 : 0
}
