import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { describePowers, type RouterOffer } from '#shared/router'
import type { Adapter, LaunchFacts, Program } from '../contract'
import { NO_MODEL, SURVIVAL_MS } from '../modelless'

/** The peer's options, as a JSON object of strings. */
export const OPTIONS_VARIABLE = 'MUSTER_PEER_OPTIONS'
/** A folder for what it must remember from one start to the next. */
export const STATE_VARIABLE = 'MUSTER_PEER_STATE'

/** In the folder of a launch whose program says when it is ready. */
const REPORTS_FILE = 'reports'

export type Options = Readonly<Record<string, string | undefined>>

interface RouterKind extends RouterOffer {
  id: string
  label: string
  /** For agents, who find it among their peers. */
  description: string
  /** Throws a `Refusal` if the built-in one cannot work with these. */
  checkOptions?(options: Options): void
  checkSecret?(secret: string | undefined): void
}

function program({ executable, builtIn, config, stateDir }: LaunchFacts): Program {
  return {
    argv: [...(builtIn?.argv ?? [executable]), 'run'],
    env: {
      ...builtIn?.env,
      [OPTIONS_VARIABLE]: JSON.stringify(config.options),
      [STATE_VARIABLE]: stateDir,
    },
  }
}

function checkRouter(config: PeerConfig, id: string, offer: RouterOffer): void {
  const refuse = (words: string): never => {
    throw new Refusal('invalid', words)
  }
  const natures = offer.natures.join(' or ')
  if (config.nature === null)
    refuse(
      `It is not known whether ${config.name} carries a person or a service. Give its nature: ${natures}.`,
    )
  else if (!offer.natures.includes(config.nature))
    refuse(`The nature of a ${id} router is ${natures}.`)
  const beyond = config.powers.find((power) => !offer.powers.includes(power))
  if (beyond)
    refuse(
      `A ${id} router can never ${beyond}. It can be granted: ${describePowers(offer.powers)}.`,
    )
  if (config.presence !== 'always-on') refuse('A router is always on. Stop it to turn it off.')
  if (config.args.length > 0) refuse('A router takes options, and no arguments.')
  if (config.mayControl.length > 0) refuse('A router cannot be given control of a peer.')
}

/** A peer with no model, prompt, dialogs or turns. It fetches its mail, and its pane shows its log. */
export function routerAdapter(kind: RouterKind): Adapter {
  const { id, label, description, checkOptions, checkSecret, ...offer } = kind
  return {
    runtime: {
      id,
      label,
      kind: 'router',
      router: offer,
      ...NO_MODEL,
      settings: ['nature', 'powers', 'binary', 'options'],
      controls: [],
      gating: 'A router asks Muster for nothing.',
    },

    // Nothing is known of the owner's own program, so nothing is assumed of it.
    defaults: ({ binary }) => ({
      presence: 'always-on',
      description,
      nature: binary && offer.natures.length > 1 ? null : offer.natures[0],
      powers: binary ? [] : offer.powers,
    }),

    check(config, resume) {
      if (resume) throw new Refusal('invalid', 'A router has no conversation to resume.')
      checkRouter(config, id, offer)
      if (config.binary) return
      const known = offer.options.map(({ name }) => name)
      const unknown = Object.keys(config.options).find((name) => !known.includes(name))
      if (unknown) {
        const remedy = known.length > 0 ? `Choose from: ${known.join(', ')}.` : 'It has none.'
        throw new Refusal('invalid', `A ${id} router has no option "${unknown}". ${remedy}`)
      }
      checkOptions?.(config.options)
    },

    checkSurroundings(config, env) {
      checkRouter(config, id, offer)
      if (offer.secret && !config.binary) checkSecret?.(env[offer.secret.variable])
    },

    preview: program,

    async plan(launch) {
      await mkdir(launch.stateDir, { recursive: true, mode: 0o700 })
      if (launch.builtIn) await writeFile(join(launch.dir, REPORTS_FILE), '')
      return program(launch)
    },

    connect({ dir, report }) {
      const connected = (): void => report({ type: 'connected' })
      const timer = existsSync(join(dir, REPORTS_FILE))
        ? undefined
        : setTimeout(connected, SURVIVAL_MS)
      return {
        controls: {},
        hear(detail) {
          report({ type: 'activity', activity: 'unknown', detail })
          connected()
        },
        close: () => clearTimeout(timer),
      }
    },
  }
}
