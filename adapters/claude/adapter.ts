import { z } from 'zod'
import { Refusal } from '#shared/refusal'
import { versionIn } from '../command-line'
import type { Adapter } from '../contract'
import { checkArguments, settingsFromFlag } from './arguments'
import { readBootScreen } from './boot-screens'
import { readDialog } from './dialogs'
import { checkGlobalExcludes } from './global-instructions'
import { ownInstructions } from './instructions'
import { planLaunch, previewLaunch } from './plan'
import { reviewer } from './reviewer'
import { ClaudeSession } from './session'
import { checkSetup, HOOK_EVENTS } from './setup'
import { transcripts } from './transcripts'

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']

const YOLO_AS_ROOT =
  'Claude Code refuses to skip its permission checks as root. Run Muster as an ordinary user, or make this peer gated.'

const yoloRefusal = process.getuid?.() === 0 ? YOLO_AS_ROOT : null

export const claude: Adapter = {
  runtime: {
    id: 'claude',
    label: 'Claude Code',
    kind: 'agent',
    settings: [
      'approval',
      'breakers',
      'trust',
      'model',
      'effort',
      'disallowedTools',
      'display',
      'promptMode',
      'tier',
      'delegation',
      'review',
      'globalInstructions',
      'items',
    ],
    trusts: ['folder', 'mcp', 'imports'],
    models: ['fable', 'opus', 'sonnet', 'haiku'],
    efforts: EFFORTS,
    effortless: ['claude-3', 'claude-haiku-4', 'claude-sonnet-4-5'],
    hookEvents: HOOK_EVENTS,
    controls: ['interrupt', 'compact', 'clear'],
    gating:
      'It asks before it edits a file or runs a command that is not read-only, unless your Claude settings allow that.',
    yoloRefusal,
  },

  binary: {
    name: 'claude',
    variable: 'MUSTER_CLAUDE_BIN',
    testedVersion: '2.1.358',
    homeFolders: ['.local/bin', '.claude/local', '.npm-global/bin', '.bun/bin', '.volta/bin'],
    // A Claude that inherits these acts as a child, and writes no transcript.
    sessionVariables:
      /^(CLAUDECODE|CLAUDE_(PID|EFFORT|PROJECT_DIR|ENV_FILE)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|CHILD_SESSION|SESSION_\w+|MESSAGING_\w+))$/,
    ungatingVariables: /^CLAUDE_CODE_(SIMPLE|SAFE_MODE)$/,
    async inspect(run) {
      const [version, auth] = await Promise.all([run('--version'), run('auth', 'status')])
      const loggedIn = /"loggedIn":\s*(true|false)/.exec(auth)?.[1]
      return {
        version: versionIn(version),
        loggedIn: loggedIn ? loggedIn === 'true' : null,
      }
    },
  },

  ruleLimits: {
    // Its worktrees are ordinary checkouts.
    settingsNames: /(?<![\w-])\.(claude(?!\/worktrees\/)|mcp\.json)(?![\w-])/i,
    settingsPlaces: (home, env) => [
      env.CLAUDE_CONFIG_DIR || `${home}/.claude`,
      `${home}/.claude/settings.json`,
      `${home}/.claude.json`,
      '/etc/claude-code',
      '/Library/Application Support/ClaudeCode',
    ],
    broadTools: ['Bash', 'PowerShell', 'Monitor', 'Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
    // Claude's own reasons for asking have gone into the request's `handling` already.
    harmlessDetails: /^(timeout: \d+$|(run_in_background|replace_all): true$|Claude: )/,
  },

  tiers: {
    frontier: { model: 'fable', effort: 'xhigh' },
    helm: { model: 'opus', effort: 'high' },
    workhorse: { model: 'sonnet', effort: 'medium' },
    sweep: { model: 'haiku', effort: 'low' },
  },

  check(config, resume) {
    checkArguments(config.args)
    checkSetup(config)
    // Claude would open a picker and wait.
    if (resume && !z.guid().safeParse(resume).success) {
      throw new Refusal('invalid', `"${resume}" is not a Claude session id, which is a UUID.`)
    }
  },

  settingsFromFlag,
  ownInstructions,
  transcripts,
  reviewer,
  checkSurroundings: checkGlobalExcludes,
  preview: previewLaunch,
  plan: planLaunch,
  readBootScreen,
  readDialog,
  connect: (context) => new ClaudeSession(context),

  explainExit(screen, conversation) {
    if (screen.includes('cannot be used with root/sudo')) return YOLO_AS_ROOT
    if (conversation && screen.includes('No conversation found')) {
      return `Claude cannot find conversation ${conversation.id}. Put its transcript back, or start fresh.`
    }
    if (screen.includes('Unable to connect to Anthropic services')) {
      return 'Claude cannot reach Anthropic to finish its first-run set-up. Check the network, and run `claude` once to log in.'
    }
    return null
  },
}
