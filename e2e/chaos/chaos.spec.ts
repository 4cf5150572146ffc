import { IN_LONG_RUN, LONG } from '../harness/size'
import { expect, test } from '../harness/test'
import { EVERY_RUNTIME } from './cast'
import { available, FAULTS } from './faults'
import { describeFailure, describeTally } from './report'
import { MIDSTS } from './round'
import { runChaos } from './run'

const SEED = LONG ? 2 : 1
/** OpenCode takes ten seconds over each start. */
const RUNTIMES = LONG ? EVERY_RUNTIME : ['claude', 'codex', 'claude']

test(
  'the fleet comes through every kind of fault',
  IN_LONG_RUN,
  async ({ display: _ }, testInfo) => {
    test.slow()
    const faults = available(FAULTS, console.log)
    const results = await runChaos({
      seed: SEED,
      faults,
      runtimes: RUNTIMES,
      fleets: 1,
      from: 1,
      to: faults.length,
      folder: testInfo.outputDir,
      print: console.log,
    })
    console.log(describeTally(SEED, results))
    expect(results.map((result) => describeFailure(SEED, result)).filter(Boolean)).toEqual([])
    expect(new Set(results.map(({ kind }) => kind))).toEqual(
      new Set(faults.map(({ kind }) => kind)),
    )
    const met = results.flatMap(({ amid }) => amid)
    expect(MIDSTS.filter((midst) => met.includes(midst))).toEqual(MIDSTS)
  },
)
