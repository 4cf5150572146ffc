import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { addClaude, expectRefusal, started } from './fleet'
import { openTerminal } from './terminal'

const after = (argv, flag) => argv[argv.indexOf(flag) + 1]

test('a dry run prints only data and starts nothing, and what cannot work is refused', async ({
  sandbox,
}) => {
  expect((await sandbox.muster(['launch', 'claude', '--dry-run'])).code).toBe(3)
  await sandbox.serve()
  const cwd = sandbox.repo('My Shop')
  const launch = (...args) => sandbox.muster(['launch', ...args], { cwd })
  const { stdout, stderr } = await launch(
    'claude',
    '--dry-run',
    '--json',
    '--',
    '--add-dir',
    '/srv/a b',
  )
  const { argv, env, ...rest } = JSON.parse(stdout)
  expect(rest.cwd).toBe(cwd)
  expect(argv[0]).toBe(sandbox.env.MUSTER_CLAUDE_BIN)
  expect([after(argv, '--model'), after(argv, '--permission-mode')]).toEqual(['opus', 'manual'])
  expect(argv.slice(-2)).toEqual(['--add-dir', '/srv/a b'])
  expect(env).toMatchObject({ PEER_PERSONALITY: 'my-shop', ANTHROPIC_AUTH_TOKEN: '••••••' })
  expect(stderr).toMatch(/^Extra arguments +--add-dir '\/srv\/a b'$/m)

  for (const [args, words] of [
    [['claude', '--preset', 'nope'], /no preset "nope". Choose one of: balanced, solo, vanilla/],
    [['claude', '--', '--model', 'x'], /--model is refused: it changes the model/],
    [['claude', '--tier', 'sweep'], /A sweep only reads, so it has no work to review/],
    [['claude', '--preset', 'solo', '--tier', 'sweep', '--delegation', 'tiers'], /cannot delegate/],
    [['codex', '--preset', 'solo', '--tier', 'sweep', '--approval', 'yolo'], /cannot be yolo/],
    [['claude', '--preset', 'solo', '--tier', 'sweep', '--', '--mcp-config', 'x'], /more tools/],
    [['codex', '--preset', 'solo', '--', '-c', 'agents.enabled=true'], /changes delegation/],
    [['codex', '--global-instructions', 'omit'], /Codex cannot leave out your global/],
    [['claude', '--global-instructions', 'omit', '--failover', 'codex'], /Codex cannot leave out/],
    [['claude', '--global-instructions', 'omit', '--', '--settings', 'x'], /--settings is refused/],
    [['claude', '--item', 'reviewer'], /no hook or subagent reviewer/],
  ]) {
    expectRefusal(await launch('--dry-run', ...args), words)
  }
  expect(await launch('claude')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Give --yes'),
  })
  expect((await launch('claude', 'stray', '--dry-run')).code).toBe(2)
  expect((await launch('--dry-run')).code).toBe(2)
  expect(await sandbox.json(['ls'])).toEqual([])
})

test('presets and tiers are saved in a file that keeps its comments, and a wrong part costs only itself', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const file = join(sandbox.musterHome, 'presets.json')
  const dryRun = (...args) => sandbox.muster(['launch', '--dry-run', '--json', ...args])
  const argvOf = async (...args) => JSON.parse((await dryRun(...args)).stdout).argv
  writeFileSync(
    file,
    `\ufeff{\r\n  // Mine.\r\n  "presets": {"scan": {"runtime": "claude", "tier": "sweep"}, "typo": {"teir": "sweep"}},\r\n}\r\n`,
  )
  expect(after(await argvOf('--preset', 'scan'), '--tools')).toBe('Read,Glob,Grep')
  expectRefusal(await dryRun('claude', '--preset', 'typo'), /presets.json, presets.typo: .*"teir"/)

  await sandbox.json(['tiers', 'set', 'claude', 'sweep', '--model', 'claude-haiku-4-5'])
  await sandbox.json(['presets', 'default', 'scan'])
  const argv = await argvOf()
  expect(after(argv, '--model')).toBe('claude-haiku-4-5')
  expect(argv).not.toContain('--effort')
  await sandbox.json(['tiers', 'set', 'claude', 'sweep', '--model', 'sonnet'])
  expect(after(await argvOf(), '--effort')).toBe('low')

  await sandbox.json([
    'presets',
    'save',
    'wild',
    '--preset',
    'balanced',
    '--approval',
    'yolo',
    '--review',
    'deep',
  ])
  expect((await sandbox.json(['presets'])).at(-1)).toMatchObject({
    name: 'wild',
    tier: 'helm',
    approval: 'yolo',
    default: false,
    review: { effort: 'deep', family: 'other' },
  })
  for (const [args, words] of [
    [['presets', 'default', 'wild'], /yolo preset, and so cannot be the default/],
    [['presets', 'save', 'scan', '--approval', 'yolo', '--replace'], /cannot be the default/],
    [['presets', 'save', 'wild'], /Give --replace/],
    [['presets', 'save', 'typo'], /Give --replace/],
    [['presets', 'save', 'solo'], /built-in preset/],
    [['presets', 'rm', 'solo'], /built in/],
    [['tiers', 'set', 'claude', 'helm', '--effort', 'heroic'], /no effort "heroic"/],
    [['tiers', 'set', 'opencode', 'helm', '--model', 'bare'], /provider\/model/],
  ]) {
    expectRefusal(await sandbox.muster(args), words)
  }
  await sandbox.json(['presets', 'rm', 'scan'])
  expect((await sandbox.json(['presets'])).find((preset) => preset.default).name).toBe('balanced')
  expect(readFileSync(file, 'utf8')).toMatch(/\/\/ Mine.*teir/s)

  writeFileSync(file, '{"presets": {')
  expectRefusal(await dryRun('claude'), /presets.json is not valid JSON/)
  expectRefusal(await sandbox.muster(['presets', 'save', 'more']), /not valid JSON/)
  expect(readFileSync(file, 'utf8')).toBe('{"presets": {')
})

test("global instruction files are left out for one launch, and the project's stay", async ({
  sandbox,
}) => {
  const dir = sandbox.claudeConfigDir
  mkdirSync(join(dir, 'rules/deep'), { recursive: true })
  writeFileSync(join(dir, 'CLAUDE.md'), 'GLOBAL-FILE @imported.md')
  writeFileSync(join(dir, 'imported.md'), 'GLOBAL-IMPORT')
  writeFileSync(join(dir, 'rules/deep/.style.md'), 'GLOBAL-RULE')
  writeFileSync(
    join(dir, 'settings.json'),
    JSON.stringify({ claudeMdExcludes: ['**/unwanted.md'] }),
  )
  await sandbox.serve()
  const files = {
    'CLAUDE.md': 'PROJECT-FILE',
    '.claude/rules/a.md': 'PROJECT-RULE',
    '.claude/rules/unwanted.md': 'PROJECT-UNWANTED',
  }
  const peer = await started(
    addClaude(sandbox, 'api', ['--global-instructions', 'omit'], { trusted: true, files }),
  )
  const marksAfter = async (message) => {
    await peer.tell(message)
    await expect.poll(() => sandbox.model.userTexts.join()).toContain(message)
    const { system, history } = sandbox.model.turns.at(-1)
    return JSON.stringify([system, history])
      .match(/(GLOBAL|PROJECT)-[A-Z]+/g)
      .sort()
  }
  expect(await marksAfter('one')).toEqual(['PROJECT-FILE', 'PROJECT-RULE'])
  await peer.do('set', '--global-instructions', 'keep')
  await peer.do('restart', '--fresh')
  expect(await marksAfter('two')).toEqual([
    'GLOBAL-FILE',
    'GLOBAL-IMPORT',
    'GLOBAL-RULE',
    'PROJECT-FILE',
    'PROJECT-RULE',
  ])

  const omit = (...flags) => peer.run('set', '--global-instructions', 'omit', ...flags)
  const envFile = join(sandbox.root, 'vars')
  writeFileSync(envFile, `CLAUDE_CONFIG_DIR=${sandbox.root}/work[1]`)
  expectRefusal(await omit('--env-file', envFile), /has "\[" in it/)
  expect((await omit()).code).toBe(0)
  renameSync(join(dir, 'CLAUDE.md'), join(sandbox.home, 'dotfile.md'))
  symlinkSync(join(sandbox.home, 'dotfile.md'), join(dir, 'CLAUDE.md'))
  expectRefusal(await omit(), /CLAUDE.md is a symbolic link/)
  expectRefusal(await peer.run('restart'), /CLAUDE.md is a symbolic link/)
})

test('a text in the library is never a hook, and a file that is no item is named', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const library = join(sandbox.musterHome, 'library')
  const hook = { kind: 'hook', event: 'Stop', command: 'touch ran' }
  writeFileSync(join(library, 'sly.md'), JSON.stringify(hook))
  writeFileSync(join(library, 'typo.json'), JSON.stringify({ ...hook, event: 'Stopped' }))
  writeFileSync(
    join(library, 'good.json'),
    `\ufeff${JSON.stringify(hook, null, 1).replaceAll('\n', '\r\n')}`,
  )
  const { stdout, stderr } = await sandbox.muster(['library', 'items', '--json'])
  expect(JSON.parse(stdout)).toEqual([{ ...hook, name: 'good', matcher: '' }])
  expect(stderr).toMatch(/typo.json, No runtime has the event Stopped/)
  const peer = await addClaude(sandbox, 'api')
  expect((await peer.row()).items).toEqual([])
  for (const name of ['sly', 'sly.md'])
    expectRefusal(await peer.run('set', '--item', name), /no hook or subagent/)
  expectRefusal(
    await sandbox.muster(['library', 'hook', 'good', '--event', 'Stop', '--command', 'true']),
    /has an item good/,
  )
  await sandbox.json(['library', 'hook', 'guard', '--event', 'Stop', '--command', 'true'])
  await peer.do('set', '--item', 'guard')
  expect((await peer.run('set', '--item', 'good')).stderr).toContain('api no longer has guard')
  await sandbox.json(['library', 'rm-item', 'good'])
  expect(existsSync(join(library, 'good.json'))).toBe(false)
  expect((await peer.row()).items).toEqual(['good'])
  expect((await peer.do('set', '--no-item')).items).toEqual([])
})

test('in a terminal, launch shows the summary, asks, and attaches', async ({ sandbox }) => {
  await sandbox.serve()
  const terminal = await openTerminal(sandbox, ['sh'], { cwd: sandbox.repo('shop') })
  const launch = `node ${sandbox.cli} launch claude --preset solo; echo "status $?"`
  await terminal.enter(launch)
  await terminal.shows(/Delegation +none.*Start shop\?/s)
  await terminal.enter('n')
  await terminal.shows(/Nothing was started.\nstatus 1/)
  expect(await sandbox.json(['ls'])).toEqual([])

  await terminal.enter(`clear; ${launch}`)
  await terminal.shows(/^(?!.*status 1).*Start shop\?/s)
  await terminal.enter('')
  await terminal.shows(/Trust this folder/i)
  await terminal.keys('C-b', 'd')
  await terminal.shows(/status 0/)
  expect(await sandbox.json(['ls'])).toMatchObject([
    { name: 'shop', activity: 'needs-you', tier: 'helm' },
  ])
})
