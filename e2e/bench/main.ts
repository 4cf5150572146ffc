import { Command } from 'commander'
import { messageOf } from '#shared/refusal'
import { Interruption } from '../../scripts/setup/task.mjs'
import { withRig } from './rig'
import type { Reading, Scenario } from './scenario'
import { GROWTH, TARGETS } from './scenarios'
import { rowOf, tableOf } from './table'

const namesOf = (scenarios: Scenario[]): string[] => scenarios.flatMap(({ names }) => names)

/** Gives the exit status: 1 if something could not be measured. A miss is a result, and not that. */
export async function main(args: string[]): Promise<number> {
  const scenarios = [...TARGETS, ...GROWTH]
  const command = new Command('npm run bench --')
    .argument('[names...]', `only these: ${namesOf(scenarios).join(', ')}`)
    .option('--growth', 'measure how cost grows with peers, rows and time, in place of the targets')
    .option('--json', 'print [{name, muster, baseline, ratio, target}]')
    .option('--small', 'a few peers and samples, to check the benchmark itself')
    .parse(args, { from: 'user' })
  const { growth, json, small = false } = command.opts<Record<string, boolean | undefined>>()
  const unknown = command.args.find((name) => !namesOf(scenarios).includes(name))
  if (unknown)
    command.error(`There is no measure "${unknown}". --help lists them.`, { exitCode: 2 })
  if (process.platform !== 'linux') command.error('The benchmark reads /proc, so it needs Linux.')

  const wanted = new Set(
    command.args.length > 0 ? command.args : namesOf(growth ? GROWTH : TARGETS),
  )
  const readings: Reading[] = []
  let status = 0
  for (const scenario of scenarios) {
    const names = scenario.names.filter((name) => wanted.has(name))
    if (names.length === 0) continue
    console.error(`Measuring ${names.join(', ')}`)
    try {
      const all = await withRig(small, (rig) => scenario.run(rig, wanted))
      readings.push(...names.flatMap((name) => all.filter((reading) => reading.name === name)))
    } catch (error) {
      console.error(`Not measured: ${messageOf(error)}`)
      status = 1
      if (error instanceof Interruption) break
    }
  }
  console.log(json ? JSON.stringify(readings.map(rowOf), null, 2) : tableOf(readings))
  return status
}
