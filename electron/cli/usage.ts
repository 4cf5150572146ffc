import type { Command } from 'commander'
import { budgetUse } from '#shared/budget'
import { type DayUsage, describeCost, totalTokens } from '#shared/usage'
import { parseCount } from './arguments'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

const HEADER = ['DAY', 'PEER', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'COST']

/** Fields may be added, but never removed or changed. */
function row({ peer, name, ...usage }: DayUsage): object {
  return { peer: name, peerId: peer, ...usage, tokens: totalTokens(usage) }
}

function line({ day, name, input, output, cacheRead, cacheWrite, cost }: DayUsage): string[] {
  const counts = [input, output, cacheRead, cacheWrite].map((count) => count.toLocaleString('en'))
  return [day, name, ...counts, cost === null ? '-' : describeCost(cost)]
}

export function addUsageCommand(program: Command): void {
  dataCommand(program, 'usage', 'list the tokens and cost of each peer and day')
    .option('--days <count>', 'so many days up to today', parseCount, 7)
    .action(async (options: JsonOption & { days: number }) => {
      const [days, today, settings] = await withEngine((engine) =>
        Promise.all([
          engine.call('usage.days', { days: options.days }),
          engine.call('usage.today', {}),
          engine.call('settings.get', {}),
        ]),
      )
      const budget = budgetUse(today, settings)
      const listing = table(HEADER, days.map(line), 'Nothing was used.')
      print(options, days.map(row), budget ? `${listing}\n\nToday: ${budget.figures}` : listing)
    })
}
