import { z } from 'zod'
import { Refusal } from '#shared/refusal'
import { versionIn } from '../command-line'
import type { Adapter } from '../contract'
import { checkSubagentNames } from '../subagents'
import { checkArguments, settingsFromFlag } from './arguments'
import { readDialog } from './dialogs'
import { HOOK_EVENTS } from './hooks'
import { ownInstructions } from './instructions'
import { isLoggedIn } from './login'
import { planLaunch, previewLaunch } from './plan'
import { reviewer } from './reviewer'
import { explainExit, readBootScreen } from './screens'
import { connect } from './session'
import { transcripts } from './transcripts'

const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max']

export const codex: Adapter = {
  runtime: {
    id: 'codex',
    label: 'Codex',
    kind: 'agent',
    settings: [
      'approval',
      'trust',
      'model',
      'effort',
      'writableRoots',
      'display',
      'promptMode',
      'tier',
      'delegation',
      'review',
      'items',
    ],
    trusts: ['folder'],
    models: ['gpt-6.3-astra', 'gpt-6.2-sol', 'gpt-6-luna'],
    efforts: EFFORTS,
    effortless: ['gpt-3', 'gpt-4'],
    hookEvents: HOOK_EVENTS,
    controls: ['interrupt', 'compact', 'clear'],
    gating:
      'It edits files and runs commands in its folder without asking, inside a sandbox. It asks only to go beyond that, as to write elsewhere or use the network.',
    yoloRefusal: null,
  },

  binary: {
    name: 'codex',
    variable: 'MUSTER_CODEX_BIN',
    testedVersion: '0.177.3',
    homeFolders: ['.local/bin', '.npm-global/bin', '.bun/bin', '.volta/bin'],
    sessionVariables: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX(_NETWORK_DISABLED)?)$/,
    async inspect(run, probe) {
      const [version, loggedIn] = await Promise.all([run('--version'), isLoggedIn(probe)])
      return { version: versionIn(version), loggedIn }
    },
  },

  ruleLimits: {
    settingsNames: /(?<![\w-])\.codex(?![\w-]|\/worktrees\/)/i,
    settingsPlaces: (home, env) => [
      env.CODEX_HOME || `${home}/.codex`,
      `${home}/.codex/config.toml`,
      '/etc/codex',
    ],
    broadTools: ['exec_command', 'apply_patch'],
  },

  tiers: {
    frontier: { model: 'gpt-6.3-astra', effort: 'xhigh' },
    helm: { model: 'gpt-6.3-astra', effort: 'medium' },
    workhorse: { model: 'gpt-6.2-sol', effort: 'medium' },
    sweep: { model: 'gpt-6-luna', effort: 'low' },
  },

  check(config, resume) {
    checkArguments(config.args, config.delegation)
    checkSubagentNames(config, ['enabled'])
    if (resume && !z.guid().safeParse(resume).success) {
      throw new Refusal('invalid', `"${resume}" is not a Codex session id, which is a UUID.`)
    }
  },

  settingsFromFlag,
  ownInstructions,
  transcripts,
  reviewer,
  preview: previewLaunch,
  plan: planLaunch,
  readBootScreen,
  readDialog,
  connect,

  explainExit,
}
