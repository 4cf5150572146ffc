import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { KEYS } from './menu'
import { adapterFor } from './registry'
import { plainRows } from './screen'

const ALWAYS = 'Yes, and always allow access to /srv/demo/project from this project'
const AUTO = 'Yes, and switch to auto mode · auto mode handles these prompts for you'
const BASH = ['Yes', ALWAYS, AUTO, 'No']
const EDIT = [
  'Yes',
  'Yes, and switch to accept edits (auto-approve file edits and common file commands) for this session (shift+tab)',
  'No',
]
const TELL_CODEX = 'No, and tell Codex what to do differently (esc)'
const PERMISSION = ['Allow once', 'Allow always', 'Reject']

/** Purpose, title and options. Every other recorded screen must read as no dialog. */
const DIALOGS = {
  claude: {
    'boot-api-key': [
      'unknown',
      'Detected a custom API key in your environment',
      ['Yes', 'No (recommended)'],
    ],
    'boot-bypass-warning': [
      'unknown',
      'WARNING: Claude Code running in Bypass Permissions mode',
      ['No, exit', 'Yes, I accept'],
    ],
    'boot-external-imports': [
      'grant',
      'Allow external CLAUDE.md file imports?',
      ['No, disable external imports', 'Yes, allow external imports'],
    ],
    'boot-project-mcp': [
      'grant',
      'New MCP server found in this project: demo',
      [
        'Use this MCP server',
        'Use this and all future MCP servers in this project',
        'Continue without using this MCP server',
      ],
    ],
    'boot-settings-error': [
      'unknown',
      'Settings Error',
      ['Fix with Claude', 'Exit and fix manually', 'Continue without these settings'],
    ],
    'boot-several-mcp': [
      'grant',
      '2 new MCP servers found in this project',
      ['[✔] a', '[✔] b', 'Enable selected'],
    ],
    'boot-trust': ['grant', 'Trust this folder?', ['No, exit', 'Yes, I trust this folder']],
    'modal-ask-user-question': ['unknown', 'Ask · Colour', ['Red', 'Blue', 'Type something else']],
    'modal-auto-mode-gateway': [
      'unknown',
      "Auto mode can't check actions in this session",
      ['stay in auto mode', 'leave for accept edits mode and stop'],
    ],
    'modal-bash': ['unknown', 'Bash command', BASH],
    'modal-dangerous-rm': ['unknown', 'Bash command', ['Yes', 'No']],
    'modal-disarmed-by-draft': ['unknown', 'Bash command', []],
    'modal-edit': ['unknown', 'Edit file', EDIT],
    'modal-exit-plan': [
      'unknown',
      'Ready to code?',
      ['Yes, and use auto mode', 'Yes, manually approve edits', 'Tell Claude what to change'],
    ],
    'modal-subagent-bash': ['unknown', 'Bash command · from the general-purpose agent', BASH],
    'modal-with-queued-paste': ['unknown', 'Bash command', BASH],
    'modal-write': ['unknown', 'Create file', EDIT],
    'model-picker': [
      'menu',
      'Select model',
      ['Default (recommended) ✔', 'Opus', 'Fable', 'Sonnet', 'Haiku'],
    ],
    'rewind-double-escape': ['menu', 'Rewind', ['(current)']],
    'theme-picker': [
      'menu',
      'Theme',
      [
        'Auto (match terminal)',
        'Dark mode',
        'Light mode',
        'Dark mode (colorblind-friendly)',
        'Light mode (colorblind-friendly)',
        'Dark mode (ANSI colors only)',
        'Light mode (ANSI colors only)',
        'New custom theme…',
      ],
    ],
    'upsell-fullscreen': ['upsell', 'Try the new fullscreen renderer?', ['Yes, try it', 'Not now']],
  },
  codex: {
    'approval-exec': [
      'unknown',
      'Would you like to run the following command?',
      [
        'Yes, proceed (y)',
        "Yes, and don't ask again for commands that start with `touch /srv/demo/outside/o` (p)",
        TELL_CODEX,
      ],
    ],
    'approval-mcp': [
      'unknown',
      'Allow the fleet MCP server to run tool "ping"?',
      ['Allow', 'Allow for this session', 'Always allow', 'Cancel'],
    ],
    'approval-patch': [
      'unknown',
      'Would you like to make the following edits?',
      ['Yes, proceed (y)', "Yes, and don't ask again for these files (a)", TELL_CODEX],
    ],
    'hook-trust': [
      'unknown',
      'Hooks need review',
      ['Review hooks', 'Trust all and continue', "Continue without trusting (hooks won't run)"],
    ],
    'model-migration': ['upsell', 'Meet GPT-6 Sol', ['Try new model', 'Use existing model']],
    'model-picker': [
      'menu',
      'Select Model and Effort',
      ['GPT-5.6-Terra', 'GPT-5.6-Luna', 'GPT-5.5 (current)'],
    ],
    'new-dialog': [
      'menu',
      'Where should the new conversation run?',
      ['Use current Git worktree', 'Create new Git worktree'],
    ],
    plan: [
      'plan',
      'Implement this plan?',
      ['Yes, implement this plan', 'Yes, clear context and implement', 'No, stay in Plan mode'],
    ],
    'shaded-exec': [
      'unknown',
      'Would you like to run the following command?',
      [
        'Yes, proceed (y)',
        "Yes, and don't ask again for commands that start with `touch x` (p)",
        'No, and tell Codex what to do differently (esc)',
      ],
    ],
    'shaded-model': [
      'menu',
      'Select Model and Effort',
      [
        'GPT-6.3-Astra (current)',
        'GPT-6.2-Sol',
        'GPT-6.2-Astra',
        'GPT-6.1 Terra',
        'GPT-6.1-Sol',
        'GPT-6-Astra',
        'GPT-6-Sol',
        'GPT-6-Luna',
      ],
    ],
    'shaded-trust': [
      'grant',
      'Trust this folder?',
      ['Trust and continue', 'Back to Agent Command Center'],
    ],
    trust: ['grant', 'Trust this folder?', ['Trust and continue', 'Back to Agent Command Center']],
    update: [
      'upsell',
      'Update available · 0.177.3 → 0.999.0',
      ['Update now (runs `npm install -g @openai/codex`)', 'Skip', 'Skip until next version'],
    ],
  },
  opencode: {
    'always-allow': ['unknown', 'Always allow', ['Confirm', 'Cancel']],
    permission: ['unknown', 'Permission required', PERMISSION],
    'permission-sidebar': ['unknown', 'Permission required', PERMISSION],
    'permission-second': ['unknown', 'Permission required', PERMISSION],
  },
}

const folderOf = (runtime) => join(import.meta.dirname, runtime, 'fixtures')
const recorded = (runtime, name) => readFileSync(join(folderOf(runtime), `${name}.ansi`), 'utf8')
const read = (runtime, screen) => adapterFor(runtime).readDialog(screen)
const dialogIn = (runtime, name) => read(runtime, recorded(runtime, name))
const labelsOf = (dialog) => dialog.options.map(({ label }) => label)

describe.each(Object.keys(DIALOGS))('%s', (runtime) => {
  const dialogs = Object.keys(DIALOGS[runtime])
  const names = readdirSync(folderOf(runtime))
    .filter((file) => file.endsWith('.ansi'))
    .map((file) => file.replace('.ansi', ''))

  test.each(dialogs)('%s is a dialog, shown as it is drawn', (name) => {
    const dialog = dialogIn(runtime, name)
    expect([dialog.purpose.type, dialog.title, labelsOf(dialog)]).toEqual(DIALOGS[runtime][name])
    const drawn = plainRows(recorded(runtime, name)).join('\n').replace(/^ *┃/gm, '')
    const sidebar = / {100,}\/srv.*/g
    expect(drawn.replace(sidebar, '')).toContain(dialog.text)
    for (const words of [dialog.title, ...labelsOf(dialog)]) expect(dialog.text).toContain(words)
    expect(dialog.armed).toBe(name !== 'modal-disarmed-by-draft')
  })

  const ordinary = names.filter((name) => !dialogs.includes(name))
  test.each(ordinary)('%s is none', (name) => {
    expect(dialogIn(runtime, name)).toBeNull()
  })

  test('a quoted dialog changes nothing, whatever is drawn below it', () => {
    const indent = fc.constantFrom('  ', '     ', '  ┃  ')
    const below = fc.constantFrom(...ordinary, ...dialogs)
    fc.assert(
      fc.property(
        fc.constantFrom(...dialogs),
        indent,
        fc.boolean(),
        below,
        (quoted, margin, styled, name) => {
          const source = recorded(runtime, quoted)
          const rows = styled ? source.split('\n') : plainRows(source)
          const quote = `● Look:\n${rows.map((row) => margin + row).join('\n')}\x1b[0m\n\n• Done\n\n`
          const [alone, under] = ['', quote].map((above) =>
            read(runtime, above + recorded(runtime, name)),
          )
          expect(under?.options).toEqual(alone?.options)
          expect(under?.purpose).toEqual(alone?.purpose)
        },
      ),
      { seed: 31, numRuns: 200 },
    )
  })

  test('nor is a quote a dialog while the composer is not drawn yet', () => {
    for (const name of dialogs) {
      const quote = plainRows(recorded(runtime, name)).map((row) => `  ${row}`)
      expect(read(runtime, quote.join('\n')), name).toBeNull()
    }
  })
})

const RULE = '─'.repeat(80)
const DRAW = {
  claude: (rows) => [
    RULE,
    '  Managed settings require approval',
    '',
    ...rows('  ❯ ', '    ', ''),
    '',
    '  enter to confirm · esc to exit',
  ],
  codex: (rows) => [
    '\x1b[1m  Managed settings require approval\x1b[0m',
    '',
    ...rows('\x1b[7m› ', '  ', '\x1b[0m'),
    '',
    '  enter confirm · esc back',
  ],
}

test.each(Object.keys(DRAW))(
  'in any %s list, the keys lead to the label and no other',
  (runtime) => {
    const label = fc.oneof(
      fc.constantFrom('Yes', 'No', 'Yes (2)'),
      fc.stringMatching(/^[A-Z]\w{0,8}( \w{1,8}){0,3}$/),
    )
    const texts = fc.array(label, { minLength: 1, maxLength: 9 })
    fc.assert(
      fc.property(texts, fc.boolean(), fc.nat(), fc.nat(), (list, numbered, from, to) => {
        const at = (cursor) => {
          const rows = (mark, blank, end) =>
            list.map(
              (text, index) =>
                `${index === cursor ? mark : blank}${numbered ? `${index + 1}. ` : ''}${text}${end}`,
            )
          return read(runtime, DRAW[runtime](rows).join('\n'))
        }
        let cursor = from % list.length
        const asked = at(cursor)
        expect(new Set(labelsOf(asked)).size).toBe(list.length)
        expect(asked.purpose).toEqual({ type: 'unknown' })
        const wanted = labelsOf(asked)[to % list.length]
        const next = () => at(cursor).options.find(({ label }) => label === wanted).key
        while (!next().final) cursor += next().bytes === KEYS.down ? 1 : -1
        expect([cursor, next().bytes, at(cursor).wording]).toEqual([
          to % list.length,
          KEYS.enter,
          asked.wording,
        ])
      }),
      { seed: 32, numRuns: 200 },
    )
  },
)

test('Cancel is Escape only where the dialog says so', () => {
  expect(dialogIn('claude', 'boot-trust').cancel).toEqual({ bytes: KEYS.escape, final: true })
  expect(dialogIn('codex', 'model-migration').cancel).toEqual({ bytes: KEYS.down, final: false })
  expect(dialogIn('opencode', 'permission').cancel).toEqual({ bytes: KEYS.right, final: false })
  const reworded = recorded('codex', 'model-migration').replace('Use existing model', 'Later')
  expect(read('codex', reworded)).toMatchObject({ cancel: null, purpose: { type: 'unknown' } })
})

test('a known title with other options grants nothing', () => {
  const plain = plainRows(recorded('claude', 'boot-trust')).join('\n')
  const wider = plain.replace('I trust this folder', 'and trust every folder')
  expect(read('claude', wider).purpose).toEqual({ type: 'unknown' })
})

test('the wording outlasts a draft and a countdown, but not another command', () => {
  const edited = (name, before, after) =>
    read('claude', plainRows(recorded('claude', name)).join('\n').replaceAll(before, after)).wording
  const { wording } = dialogIn('claude', 'modal-bash')
  expect(edited('modal-bash', 'one.txt', 'two.txt')).not.toBe(wording)
  expect(
    edited('modal-disarmed-by-draft', 'dg0', 'one.txt').replace(
      'Run shell command',
      'Create a file',
    ),
  ).toBe(wording)
  expect(edited('modal-dangerous-rm', '1:58', '0:07')).toBe(
    dialogIn('claude', 'modal-dangerous-rm').wording,
  )
})
