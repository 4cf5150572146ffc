import { Peer } from '#shared/peer'
import { type CommandName, commands, type Params, type Result } from '#shared/protocol/commands'
import { isRefusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import type { Hosts, Remote } from './hosts'

/** How long a list waits for a host that seemed well. */
const GATHER_MS = 2000

/** A peer in its answer is given the name that it has here. */
export async function callHost<N extends CommandName>(
  { link, mirror }: Remote,
  name: N,
  params: Params<N>,
): Promise<Result<N>> {
  const result = await link.require().call(name, params)
  return commands[name].result === Peer ? (mirror.named(result as Peer) as Result<N>) : result
}

/** A host's answer, or null if it gives none in time. */
export async function answerOf<N extends CommandName>(
  { link: { visit } }: Remote,
  name: N,
  params: Params<N>,
): Promise<{ result: Result<N> } | null> {
  if (!visit || visit.line.lags()) return null
  return new Promise((resolve) => {
    const cancel = patience(GATHER_MS, () => resolve(null))
    visit
      .call(name, params)
      .then(
        (result) => resolve({ result }),
        () => resolve(null),
      )
      .finally(cancel)
  })
}

/** The answers of the hosts that give one in time. */
export async function gather<N extends CommandName>(
  hosts: Hosts,
  name: N,
  params: Params<N>,
): Promise<{ remote: Remote; result: Result<N> }[]> {
  const answers = hosts.all().map(async (remote) => {
    const answer = await answerOf(remote, name, params)
    return answer ? [{ remote, ...answer }] : []
  })
  return (await Promise.all(answers)).flat()
}

/** For an id that says nothing of its machine: this one's answer, or else that of the host that knows it. */
export async function whoeverHas<N extends CommandName>(
  hosts: Hosts,
  name: N,
  params: Params<N>,
  local: () => Result<N> | Promise<Result<N>>,
): Promise<{ remote: Remote | null; result: Result<N> }> {
  try {
    return { remote: null, result: await local() }
  } catch (error) {
    if (!isRefusal(error, 'not-found')) throw error
    const asked = hosts.all().filter(({ link }) => link.visit)
    const answers = asked.map(async (remote) => ({
      remote,
      result: await callHost(remote, name, params),
    }))
    return Promise.any(answers).catch(({ errors }: AggregateError) => {
      throw errors.find((one) => !isRefusal(one, 'not-found')) ?? error
    })
  }
}
