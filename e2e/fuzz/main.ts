import { randomInt } from 'node:crypto'
import { join, resolve } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { describeOutcome, fuzz } from './rig'
import { TARGETS } from './targets'

function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number from 1 to 999999999.')
}

const names = Object.keys(TARGETS)
const command = new Command('npm run fuzz --')
  .description('Fuzzes the parsers, each in a process with a cap on time and memory.')
  .argument('[targets...]', `all by default: ${names.join(', ')}`)
  .option('--seed <number>', 'of the first case; random by default', count)
  .option('--seconds <number>', 'for all targets together', count, 60)
  .option('--cases <number>', 'for each target at most', count)
  .option('--large', 'only the cases with a large input')
  .option('--cpu-ms <number>', 'what one case may take', count)
  .parse(process.argv, { from: 'node' })

const {
  seed = randomInt(1, 1e8),
  seconds,
  cases = Number.MAX_SAFE_INTEGER,
  cpuMs,
  large = false,
} = command.opts<{
  seed?: number
  seconds: number
  cases?: number
  cpuMs?: number
  large?: boolean
}>()
const chosen = command.args.length > 0 ? command.args : names
const unknown = chosen.find((name) => !names.includes(name))
if (unknown) command.error(`There is no target ${unknown}. There are: ${names.join(', ')}`)

console.log(`Seed ${seed}`)
for (const target of chosen) {
  const outcome = await fuzz(target, {
    seed,
    cases,
    onlyLarge: large,
    seconds: seconds / chosen.length,
    ...(cpuMs && { caseCpuMs: cpuMs }),
    child: join(import.meta.dirname, 'child.mjs'),
    findings: resolve('test-results', 'fuzz'),
  })
  console.log(describeOutcome(target, outcome))
  if ('kind' in outcome) process.exitCode = 1
}
