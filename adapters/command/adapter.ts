import { Refusal } from '#shared/refusal'
import type { Adapter, LaunchFacts, Program } from '../contract'

const CTRL_C = '\x03'

/** A program that cannot run at all has ended by then, and its start can say so. */
const SURVIVAL_MS = 150

function program({ executable, config, prompt }: LaunchFacts): Program {
  return { argv: [executable, ...config.args.slice(1)], env: { MUSTER_PROMPT_FILE: prompt.file } }
}

/** Any program: a shell, a dev server, an agent with no adapter. Nothing is known of its state. */
export const command: Adapter = {
  runtime: {
    id: 'command',
    label: 'Command',
    kind: 'program',
    settings: [],
    trusts: [],
    models: [],
    efforts: [],
    effortless: [],
    hookEvents: [],
    controls: ['interrupt'],
    gating: 'A program asks Muster for nothing.',
    yoloRefusal: null,
  },

  check(config, resume) {
    if (!config.args[0]) {
      throw new Refusal('invalid', 'A command peer needs a program, such as: -- npm run dev')
    }
    if (resume) throw new Refusal('invalid', 'A command peer has no conversation to resume.')
  },

  preview: program,
  plan: async (launch) => program(launch),

  connect({ pane, report }) {
    const timer = setTimeout(() => report({ type: 'connected' }), SURVIVAL_MS)
    return {
      controls: { interrupt: () => pane.withKeyboard((keyboard) => keyboard.press(CTRL_C)) },
      close: () => clearTimeout(timer),
    }
  },
}
