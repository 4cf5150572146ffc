import { existsSync, readFileSync, rmSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { ensureBundles } from './setup/bundles.mjs'
import { ensurePinnedTmux, PINNED_TMUX_VERSION } from './setup/pinned-tmux.mjs'
import { ROOT } from './setup/project.mjs'
import { announce, SetupError, task } from './setup/task.mjs'
import { endToEndTests, lint, prepareRig, unitTests } from './suites.mjs'
import { describeTally, tallyOf, total } from './tally.mjs'

/** @typedef {import('./tally.mjs').Tally} Tally */
/** @typedef {import('./suites.mjs').Rig} Rig */

const RESULTS = join(ROOT, 'test-results')

/**
 * @param {string} name
 * @param {(report: string) => Promise<number>} runner
 * @returns {Promise<Tally>}
 */
async function counted(name, runner) {
  const report = join(RESULTS, `${name}.json`)
  rmSync(report, { force: true })
  const status = await runner(report)
  return tallyOf(status, existsSync(report) ? readFileSync(report, 'utf8') : null)
}

/** @returns {Promise<Tally>} */
async function lintAndTypes() {
  const statuses = await lint()
  const failed = statuses.filter((status) => status !== 0).length
  return { passed: statuses.length - failed, failed, skipped: 0 }
}

/**
 * @param {Rig} rig
 * @returns {Promise<Tally>}
 */
function unit(rig) {
  return counted('unit', (report) =>
    unitTests(rig, ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`]),
  )
}

/**
 * @param {Rig} rig
 * @param {string} name
 * @param {NodeJS.ProcessEnv} [extra]
 * @returns {Promise<Tally>}
 */
function endToEnd(rig, name, extra) {
  return counted(name, (report) => {
    /** @type {NodeJS.ProcessEnv} */
    const env = { ...rig.env, ...extra, PLAYWRIGHT_JSON_OUTPUT_FILE: report }
    const args = ['--reporter=list,json', `--output=${join(RESULTS, name)}`]
    if (!env.MUSTER_TEST_LONG) {
      announce('Tests that are tagged @long are left to "npm run test:long"')
      args.push('--grep-invert=@long')
    }
    return endToEndTests({ ...rig, env }, args)
  })
}

await task(async () => {
  const args = process.argv.slice(2)
  if (args.some((arg) => arg !== '--long')) {
    throw new SetupError(
      'This runs everything. To choose tests: "npm run test:unit -- FILTER" or "npm run test:e2e -- FILTER".',
    )
  }
  const rig = await prepareRig()
  await ensureBundles()

  /** @type {Record<string, () => Promise<Tally>>} */
  const stages = {
    'Lint and types': lintAndTypes,
    'Unit tests': () => unit(rig),
    'End-to-end tests': () => endToEnd(rig, 'e2e'),
  }
  if (args.includes('--long')) {
    rig.env.MUSTER_TEST_LONG = '1'
    const PATH = `${dirname(await ensurePinnedTmux())}${delimiter}${rig.env.PATH}`
    stages[`End-to-end tests on tmux ${PINNED_TMUX_VERSION}`] = () =>
      endToEnd(rig, 'e2e-pinned-tmux', { PATH, MUSTER_TEST_LONG: '' })
  }

  /** @type {Map<string, Tally>} */
  const tallies = new Map()
  for (const [title, stage] of Object.entries(stages)) {
    announce(title)
    tallies.set(title, await stage())
  }
  console.log()
  for (const [title, tally] of tallies) announce(`${title}: ${describeTally(tally)}`)
  const all = total([...tallies.values()])
  console.log(describeTally(all))
  return all.failed > 0 ? 1 : 0
})
