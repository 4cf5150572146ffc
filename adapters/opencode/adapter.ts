import { Refusal } from '#shared/refusal'
import { versionIn } from '../command-line'
import type { Adapter } from '../contract'
import { checkSubagentNames } from '../subagents'
import { SessionId } from './api'
import { checkArguments, settingsFromFlag } from './arguments'
import { readDialog } from './dialogs'
import { ownInstructions } from './instructions'
import { isLoggedIn } from './login'
import { planLaunch, previewLaunch } from './plan'
import { readBootScreen } from './screens'
import { connect } from './session'
import { transcripts } from './transcripts'

export const opencode: Adapter = {
  runtime: {
    id: 'opencode',
    label: 'OpenCode',
    kind: 'agent',
    settings: ['approval', 'model', 'promptMode', 'tier', 'delegation', 'review', 'items'],
    trusts: [],
    models: [],
    efforts: [],
    effortless: [],
    hookEvents: [],
    controls: ['interrupt', 'compact', 'clear'],
    gating:
      'It asks before every command and edit, even one that your OpenCode config allows. Reading, web and MCP tools ask only where that config says so.',
    yoloRefusal: null,
  },

  binary: {
    name: 'opencode',
    variable: 'MUSTER_OPENCODE_BIN',
    testedVersion: '1.19.5',
    homeFolders: ['.opencode/bin', '.local/bin', '.npm-global/bin', '.bun/bin', '.volta/bin'],
    sessionVariables: /^OPENCODE(_PID|_SERVER_(USERNAME|PASSWORD))?$/,
    ungatingVariables: /^OPENCODE_(PERMISSION|PURE)$/,
    async inspect(run, probe) {
      const [version, loggedIn] = await Promise.all([run('--version'), isLoggedIn(probe)])
      return { version: versionIn(version), loggedIn }
    },
  },

  ruleLimits: {
    settingsNames: /(?<![\w-])(\.opencode|opencode\.jsonc?)(?![\w-])/i,
    settingsPlaces: (home, env) => [
      `${env.XDG_CONFIG_HOME || `${home}/.config`}/opencode`,
      `${env.XDG_DATA_HOME || `${home}/.local/share`}/opencode`,
      ...[env.OPENCODE_CONFIG, env.OPENCODE_CONFIG_DIR].flatMap((place) => place || []),
      '/etc/opencode',
      '/Library/Application Support/opencode',
    ],
    broadTools: ['bash', 'edit', 'write', 'apply_patch', 'external_directory'],
    // These only explain: the request's `cwd`, command and paths say the same.
    harmlessDetails: /^(runs in \/|reaches outside its folder, |the edit itself may ask next$)/,
  },

  check(config, resume) {
    const { args, model } = config
    checkSubagentNames(config, ['build', 'plan', 'title', 'summary', 'compaction'])
    checkArguments(args)
    if (model && !/^[^/]+\/./.test(model)) {
      throw new Refusal(
        'invalid',
        `OpenCode names a model as provider/model, not "${model}". List them with: opencode models`,
      )
    }
    if (resume && !SessionId.safeParse(resume).success) {
      throw new Refusal('invalid', `"${resume}" is not an OpenCode session id, such as ses_4f2A9c.`)
    }
  },

  settingsFromFlag,
  ownInstructions,
  transcripts,
  preview: previewLaunch,
  plan: planLaunch,
  readBootScreen,
  readDialog,
  connect,

  explainExit(screen, conversation) {
    if (conversation && screen.includes('Session not found')) {
      return `OpenCode cannot find conversation ${conversation.id}. Start fresh.`
    }
    if (screen.includes('Failed to start server')) {
      return 'Another process took the port that was chosen for OpenCode. Start it again.'
    }
    return null
  },
}
