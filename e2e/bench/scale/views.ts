import { once } from 'node:events'
import type { Sandbox } from '../../harness/sandbox'
import { openMuster, peerName, withEngine } from '../muster'
import { interleave, median, type Reading, type Rig, type Scenario } from '../scenario'
import type { BenchWindow } from '../window'
import { describePoints, eachOf, linearly, type Point, type Three } from './growth'
import { OLDEST_WORD } from './rows'
import { seedFleet } from './seed'
import { timeUntil, untilHolds } from './stopwatch'

interface View {
  tab: string
  /** It is open once there is one of these. */
  row: string
  /** What is clicked to get the long list, if that is not there at once. */
  door?: string
  list: string
  /** Where the older rows are. */
  older: 'above' | 'below'
  field: string
  found: string
}

const VIEWS = {
  mail: {
    tab: 'Mail',
    row: '.mail:has(.map-node) .mail-row',
    list: '.messages [role="log"]',
    door: `[data-conversation="${peerName(0)} and ${peerName(1)}"]`,
    older: 'above',
    field: 'Filter conversations',
    found: '[aria-label="Found messages"]',
  },
  audit: {
    tab: 'Approvals',
    row: '.audit-row',
    list: '.audit-table',
    older: 'below',
    field: 'Search the audit',
    found: '.audit-table',
  },
  activity: {
    tab: 'Activity',
    row: '.timeline .entry',
    list: '.timeline',
    older: 'below',
    field: 'Search the activity',
    found: '.timeline',
  },
} satisfies Record<string, View>

const NAMES = [
  ...Object.keys(VIEWS).flatMap((view) =>
    ['open', 'scroll', 'search'].map((act) => `rows-${view}-${act}`),
  ),
  'rows-start',
]

const ROUNDS = 3
const PAGES_SCROLLED = 10
/** A page adds more than this to a list, and rows that are measured anew add less. */
const PAGE_PIXELS = 2000
const REST_MS = 200
/** These are tens of milliseconds, in steps of a frame. Linear growth would give 10. */
const NOISE = 2

type Times = Map<string, number>

const element = (selector: string): string => `document.querySelector(${JSON.stringify(selector)})`
const tabOf = (label: string): string => `.top-tab[title="${label}"]`

async function scroll(window: BenchWindow, { list, older }: View, pages: number): Promise<number> {
  let ms = 0
  for (let page = 0; page < pages; page++) {
    const height = Number(await window.devTools.evaluate(`${element(list)}.scrollHeight`))
    const top = older === 'above' ? 0 : height
    ms += await timeUntil(
      window,
      () => window.devTools.evaluate(`${element(list)}.scrollTop = ${top}`),
      `${element(list)}.scrollHeight > ${height + PAGE_PIXELS}`,
    )
  }
  return ms / pages
}

async function search(window: BenchWindow, { field, found }: View): Promise<number> {
  await window.click(`input[aria-label="${field}"]`)
  const enter = { type: 'keyDown', key: 'Enter', windowsVirtualKeyCode: 13 }
  return timeUntil(
    window,
    async () => {
      await window.devTools.send('Input.insertText', { text: OLDEST_WORD })
      await window.devTools.send('Input.dispatchKeyEvent', enter)
    },
    `${element(found)}?.textContent.includes('${OLDEST_WORD}')`,
  )
}

/** From launching `muster serve` until it has answered for the fleet. */
async function engineStart(sandbox: Sandbox): Promise<number> {
  const began = performance.now()
  const { child, ended } = sandbox.spawn(process.execPath, [sandbox.cli, 'serve'])
  await Promise.race([once(child.stdout, 'data'), ended])
  await withEngine(sandbox, (engine) => engine.call('fleet.subscribe', {}))
  const ms = performance.now() - began
  child.kill('SIGTERM')
  await ended
  return ms
}

/** In a new window, so that nothing is cached. With no pages, nothing is scrolled. */
async function tour(rig: Rig, sandbox: Sandbox, pages: number): Promise<Times> {
  const times: Times = new Map()
  const window = await openMuster(sandbox)
  await window.untilShown(0)
  await untilHolds(window, element('.top-filter'))
  for (const [name, view] of Object.entries<View>(VIEWS)) {
    await rig.settle(REST_MS)
    const open = () => window.click(tabOf(view.tab))
    times.set(`rows-${name}-open`, await timeUntil(window, open, element(view.row)))
    if (pages > 0) {
      if (view.door) await window.click(view.door)
      await untilHolds(window, element(view.list))
      await rig.settle(REST_MS)
      times.set(`rows-${name}-scroll`, await scroll(window, view, pages))
    }
    times.set(`rows-${name}-search`, await search(window, view))
  }
  // The next window opens on the tab that this one leaves.
  await window.click(tabOf('Fleet'))
  await untilHolds(window, element('.top-filter'))
  await rig.settle(1000)
  await window.close()
  return times.set('rows-start', await engineStart(sandbox))
}

/** A search reads every row, so it may grow in line with them. Nothing else may grow at all. */
function readingOf(name: string, [small, middle, large]: Three<Point>): Reading {
  const common = { name, unit: 'ms', muster: large.cost, target: NOISE }
  return name.endsWith('-search')
    ? { ...common, against: 'linear growth', baseline: linearly(small, middle, large.size) }
    : { ...common, against: `${middle.size.toLocaleString('en')} rows`, baseline: middle.cost }
}

/** The three long views, and the engine's start, with 100,000 rows in each table. */
export const views: Scenario = {
  names: NAMES,
  async run(rig) {
    const sizes: Three<number> = rig.small ? [10, 1000, 2000] : [1000, 10_000, 100_000]
    const [small, middle, large] = await eachOf(sizes, async (rows) => {
      const sandbox = await rig.sandbox()
      await seedFleet(sandbox, rig.peers, rows)
      return sandbox
    })
    const pages = rig.small ? 1 : PAGES_SCROLLED
    const tours = await interleave(rig.small ? 1 : ROUNDS, {
      small: () => tour(rig, small, 0),
      middle: () => tour(rig, middle, pages),
      large: () => tour(rig, large, pages),
    })
    return NAMES.map((name) => {
      const point = (size: number, side: Times[]): Point => ({
        size,
        cost: median(side.map((times) => times.get(name) ?? 0)),
      })
      const points: Three<Point> = [
        point(sizes[0], tours.small),
        point(sizes[1], tours.middle),
        point(sizes[2], tours.large),
      ]
      const taken = points.filter(({ cost }) => cost > 0)
      rig.report(`${name}: ${describePoints(taken, 'ms')}`)
      return readingOf(name, points)
    })
  },
}
