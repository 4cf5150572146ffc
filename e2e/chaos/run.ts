import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '#shared/refusal'
import { Act } from './act'
import { Broken, type Fault } from './fault'
import { UNUSABLE } from './patience'
import { describeResult, type RoundResult } from './report'
import type { Round } from './round'
import { type Plan, schedule } from './schedule'

/** Every request to the model repeats its conversation, so a fleet is replaced before those get long. */
const ROUNDS_AN_ACT = 50

interface Chaos {
  seed: number
  faults: Fault[]
  /** The numbers of the first and the last round to play. */
  from: number
  to: number
  /** How many share the rounds, side by side. */
  fleets: number
  /** One for each agent. */
  runtimes: string[]
  /** Where the state at each failure is written. */
  folder: string
  print(line: string): void
}

/** Plays every round, and gives the results in order. */
export async function runChaos(chaos: Chaos): Promise<RoundResult[]> {
  const { seed, faults, from, to, runtimes, fleets } = chaos
  const plans = schedule(seed, to, faults, runtimes.length).slice(from - 1)
  const share = Math.ceil(plans.length / fleets)
  const shares = Array.from({ length: fleets }, (_, at) =>
    plans.slice(at * share, (at + 1) * share),
  )
  return (await Promise.all(shares.map((own) => playInTurn(own, chaos)))).flat()
}

/** After a failure it goes on with a new fleet. */
async function playInTurn(plans: Plan[], chaos: Chaos): Promise<RoundResult[]> {
  const { seed, faults, print } = chaos
  const results: RoundResult[] = []
  let act: Act | null = null
  try {
    for (const plan of plans) {
      act ??= await Act.prepare(faults)
      const result = await play(act, plan, chaos)
      results.push(result)
      print(describeResult(seed, result))
      if (!result.failure && act.age <= ROUNDS_AN_ACT) continue
      await act.end()
      act = null
    }
  } finally {
    await act?.end()
  }
  return results
}

async function play(act: Act, plan: Plan, { seed, runtimes, folder }: Chaos): Promise<RoundResult> {
  const { number, host } = plan
  const { kind } = plan.fault
  let round: Round | undefined
  let failure: RoundResult['failure'] = null
  let began = performance.now()
  try {
    if (act.age === 0) await act.begin(host, runtimes)
    began = performance.now()
    round = await act.round(plan)
    await round.play()
  } catch (error) {
    const invariant = error instanceof Broken ? error.invariant : UNUSABLE
    const file = join(folder, `seed-${seed}-fault-${number}.txt`)
    failure = { invariant, evidence: messageOf(error).replace(/\.?(\n[\s\S]*)?$/, ''), file }
    const cause = error instanceof Error ? error.stack : error
    const planned = JSON.stringify({ ...plan, fault: kind, random: undefined })
    mkdirSync(folder, { recursive: true })
    writeFileSync(file, `${cause}\n${planned}\n${round?.what}\n\n${await act.describe()}`)
  }
  const { what = 'while setting the stage', amid = [] } = round ?? {}
  return { number, kind, host, what, amid, seconds: (performance.now() - began) / 1000, failure }
}
