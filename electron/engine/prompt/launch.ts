import type { LaunchPrompt } from '#adapters/contract'
import { composePrompt, essenceOf, requireWhole } from '#shared/prompt/compose'
import type { Fleet } from '../fleet/fleet'
import type { Home } from '../home'
import { essenceDigest } from './drift'
import { Reading } from './reading'

/** The prompt that a peer would start with now. Refuses one that lacks a file. */
export async function promptForLaunch(
  home: Home,
  fleet: Fleet,
  peer: string,
): Promise<{ prompt: LaunchPrompt; digest: string }> {
  const reading = await Reading.begin(home, fleet)
  const composition = requireWhole(composePrompt(await reading.sourcesOf(fleet.get(peer))))
  const { text, spans } = composition
  const generated = spans
    .flatMap(({ file, start, end }) => (file ? [] : `${text.slice(start, end)}\n`))
    .join('\n')
  return {
    prompt: { text, essence: essenceOf(composition), generated },
    digest: essenceDigest(composition),
  }
}
