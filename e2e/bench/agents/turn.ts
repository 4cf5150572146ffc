import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Sandbox } from '../../harness/sandbox'
import { bash, callTool } from '../../model'
import { interleave, median, type Scenario } from '../scenario'
import { prepareTurn, showsPrompt, startBare } from './claude'
import { Console } from './console'
import type { WatchedPane } from './watched-pane'

const CALLS = 20
const ROUNDS = 11
/** Claude's and Muster's work after a turn must not fall into the other side's sample. */
const REST_MS = 600

/** Each turn has files of its own, since Claude does not read an unchanged one twice. */
const filesOf = (turn: number): string[] =>
  Array.from({ length: CALLS }, (_, call) => `notes/${turn}-${call}.txt`)

const contentOf = (file: string): string => `This is ${file}.`

/** Reads and commands alternate. The model takes no time, so none of Muster's cost hides in it. */
async function timeTurn(
  sandbox: Sandbox,
  pane: WatchedPane,
  cwd: string,
  files: string[],
): Promise<number> {
  const calls = files.map((file, index) =>
    index % 2 === 0 ? callTool('Read', { file_path: join(cwd, file) }) : bash(`cat ${file}`),
  )
  const turn = await prepareTurn(pane, ...calls)
  await sleep(REST_MS)
  sandbox.model.requests.length = 0
  const began = await turn.submit()
  const took = (await turn.ended()) - began
  const results = JSON.stringify(sandbox.model.toolResults)
  const unread = files.filter((file) => !results.includes(contentOf(file)))
  if (unread.length > 0) throw new Error(`The model never got ${unread.join(', ')}: ${results}`)
  return took
}

/** From Enter to the end of the turn on Claude's screen, with the peer's tile drawn meanwhile. */
export const agentTurn: Scenario = {
  names: ['agent-turn'],
  async run(rig) {
    // The first turn of each side starts Claude's shell and loads its tools, and is not counted.
    const [warmUps, rounds] = rig.small ? [0, 1] : [1, ROUNDS]
    const names = Array.from({ length: warmUps + rounds }, (_, turn) => filesOf(turn)).flat()
    const files = Object.fromEntries(names.map((file) => [file, `${contentOf(file)}\n`]))
    const app = await Console.open(rig, files)
    const { sandbox, cwd } = app
    const inMuster = app.watch(await app.startOnScreen('api'))
    const bare = startBare(sandbox, cwd, await inMuster.size())
    await bare.until(showsPrompt)

    const side = (pane: WatchedPane): (() => Promise<number>) => {
      let turns = 0
      return () => timeTurn(sandbox, pane, cwd, filesOf(turns++))
    }
    const sides = { muster: side(inMuster), bare: side(bare) }
    await interleave(warmUps, sides)
    const samples = await interleave(rounds, sides)
    const [muster, baseline] = [median(samples.muster), median(samples.bare)]
    return [
      { name: 'agent-turn', unit: 'ms', muster, baseline, against: 'bare tmux', target: 1.15 },
    ]
  },
}
