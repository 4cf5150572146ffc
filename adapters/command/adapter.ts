import { Refusal } from '#shared/refusal'
import type { Adapter, LaunchFacts, Program } from '../contract'
import { NO_MODEL, SURVIVAL_MS } from '../modelless'

const CTRL_C = '\x03'

function program({ executable, config, prompt }: LaunchFacts): Program {
  return {
    argv: [executable, ...config.args.slice(1)],
    env: config.promptMode === 'none' ? {} : { MUSTER_PROMPT_FILE: prompt.file },
  }
}

/** Any program: a shell, a dev server, an agent with no adapter. Nothing is known of its state. */
export const command: Adapter = {
  runtime: {
    id: 'command',
    label: 'Command',
    kind: 'program',
    ...NO_MODEL,
    settings: ['promptMode'],
    controls: ['interrupt'],
    gating: 'A program asks Muster for nothing.',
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
