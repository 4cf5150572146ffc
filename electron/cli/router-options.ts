import { resolve } from 'node:path'
import { InvalidArgumentError, Option } from 'commander'
import type { PeerConfig } from '#shared/peer'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import { describePowers, Nature, Power } from '#shared/router'
import { expandTilde } from '../engine/home-root'
import { readInput } from './input'

export interface RouterFlags {
  option?: string[] | false
  may?: Power[] | false
  nature?: string | false
  binary?: string | false
  tokenFile?: string | false
}

export function mayOption(description: string): Option {
  return new Option(
    '--may <powers>',
    `${description}: view, approve, type or nothing, with commas`,
  ).argParser((text): Power[] => {
    const powers = Power.array().safeParse(text === 'nothing' ? [] : text.split(/\s*,\s*/)).data
    if (powers) return Power.options.filter((power) => powers.includes(power))
    throw new InvalidArgumentError(`Choose from: ${describePowers(Power.options)}.`)
  })
}

export function routerOptions(): Option[] {
  return [
    new Option(
      '--option <name=value>',
      "a router's option, which an empty value takes away; may be repeated",
    ).argParser((pair: string, earlier: RouterFlags['option']) => {
      if (/^[a-z][a-z0-9-]*=/.test(pair)) return [...(earlier || []), pair]
      throw new InvalidArgumentError('Write it as NAME=VALUE.')
    }),
    mayOption('what a router may do'),
    new Option(
      '--nature <nature>',
      'whether a router carries a person (natural) or a service (absent)',
    ),
    new Option('--binary <program>', 'your own router, which is started as: PROGRAM run'),
    new Option('--token-file <file>', "a router's token, read now and kept; - is standard input"),
  ]
}

type RouterSettings = Partial<Pick<PeerConfig, 'options' | 'powers' | 'nature' | 'binary'>>

export async function routerSettingsFrom(
  { option, may, nature, binary, tokenFile }: RouterFlags,
  before: Partial<Pick<PeerConfig, 'options'>>,
): Promise<RouterSettings & { secret?: string }> {
  const given = (option || []).map(
    (pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)] as const,
  )
  const options = [...new Map([...Object.entries(option ? (before.options ?? {}) : {}), ...given])]
  if (tokenFile === false) throw new Refusal('invalid', 'To forget a token, give --no-env-file.')
  const program = binary && expandTilde(binary)
  return {
    options:
      option === undefined ? undefined : Object.fromEntries(options.filter(([, value]) => value)),
    powers: may === false ? [] : may,
    nature: nature === false ? null : parseOrRefuse(Nature.optional(), nature),
    binary: program === false ? null : program?.includes('/') ? resolve(program) : program,
    secret: tokenFile === undefined ? undefined : (await readInput(tokenFile, 'token')).trim(),
  }
}
