import type { LaunchPrompt } from '#adapters/contract'
import { composePrompt, essenceOf, requireWhole } from '#shared/prompt/compose'
import type { PeerRecord } from '../fleet/record'
import type { Home } from '../home'
import { essenceDigest } from './drift'
import { thisHost } from './host'
import { Reading } from './reading'

/** The prompt that a peer would start with now. Refuses one that lacks a file. */
export async function promptForLaunch(
  home: Home,
  fleet: PeerRecord[],
  peer: PeerRecord,
): Promise<{ prompt: LaunchPrompt; digest: string }> {
  const reading = new Reading(home, await thisHost(), fleet)
  const composition = requireWhole(composePrompt(await reading.sourcesOf(peer)))
  const { text, spans } = composition
  const generated = spans
    .flatMap(({ file, start, end }) => (file ? [] : `${text.slice(start, end)}\n`))
    .join('\n')
  return {
    prompt: { text, essence: essenceOf(composition), generated },
    digest: essenceDigest(composition),
  }
}
