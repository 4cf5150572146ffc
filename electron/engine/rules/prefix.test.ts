import { describe, expect, test } from 'vitest'
import { TestGround } from './test-ground'

const ground = new TestGround()
const allowing = (...prefixes: string[]): string[] => prefixes.map((one) => `allow command ${one}`)

describe('the prefix `npm test`', () => {
  test.each([
    'npm test',
    ' npm\ttest -- --grep "a; b" \n',
    `'npm' "te"st`,
    'npm \\\n test',
    'npm test # ; rm x',
    'npm test HEAD~1 @{u} é "*" \\$x',
    'npm test && npm test || (npm test | npm test) &',
    'npm test >/dev/null 2>&1',
    "/bin/bash -lc 'npm test'",
    `zsh -c "sh -c 'npm test'"`,
  ])('covers %j', (line) => expect(ground.verdict(allowing('npm test'), line)).toBe('allow'))

  test.each([
    ...['', '# nothing', 'npm', 'npm testing', 'npm test:e2e', '"npm test"', './npm test'],
    ...[';', '&&', '||', '&', '|', '|&', '\n', '\r\n'].map((joint) => `npm test ${joint} rm x`),
    ...['$(rm x)', '`rm x`', '"$(npm test)"', '<(rm x)', '$A', '$((1))', "$'a'"].map(
      (word) => `npm test ${word}`,
    ),
    ...['*', 'a?', '[a]', '{a,b}', '~root', 'a=~', '=ls', "'", 'a\0'].map((w) => `npm test ${w}`),
    ...['> f', '>> f', '< f', '&> f', '>&f', '3>&1', '<<< a', '<<E\na\nE'].map(
      (redirection) => `npm test ${redirection}`,
    ),
    'npm test &>/dev/null rm x',
    '(npm test) > f',
    'CI=1 npm test',
    'PATH=.; npm test',
    'npm() { npm test; }; npm test',
    'while npm test; do npm test; done',
    'cd src && npm test',
    ...['sudo', 'env', 'nohup', 'time', 'xargs', 'eval'].map((wrapper) => `${wrapper} npm test`),
    "bash -lc 'npm test; rm x'",
    "bash -lc 'npm test' > f",
    "./bash -lc 'npm test'",
    "BASH_ENV=f bash -c 'npm test'",
    "bash --rcfile f -ic 'npm test'",
    `npm test ${'$('.repeat(5000)}`,
    `npm test ${'a '.repeat(5000)}`,
    `${'( '.repeat(20_000)}npm test${' )'.repeat(20_000)}`,
  ])('leaves case %# to the owner', (line) =>
    expect(ground.verdict(allowing('npm test'), line), line.slice(0, 80)).toBe('owner'),
  )
})

test.each([
  [['npm test', 'tail'], 'npm test | tail -5', 'allow'],
  [['CI=1 npm test'], 'CI="1" npm test a', 'allow'],
  [['CI=1 npm test'], 'CI=1 NODE_OPTIONS=x npm test', 'owner'],
  [['cd', 'npm test'], 'cd src && npm test && cd .. && npm test', 'allow'],
  [['cd', 'npm test'], 'cd /usr && npm test', 'owner'],
  [['cd /usr', 'npm test'], 'cd /usr && npm test', 'allow'],
  [['cd', 'npm test'], 'cd - && npm test', 'owner'],
  [['env cd', 'ls'], 'env cd src && ls', 'owner'],
  [['git push'], 'git push origin main', 'allow'],
  [['git push'], 'git push origin main --force', 'owner'],
  [['git'], 'git -C . push origin +main', 'owner'],
  [['git push --force'], 'git push --force origin', 'allow'],
  [['rm'], 'rm a', 'allow'],
  [['rm'], 'rm a -r', 'owner'],
  [['rm -rf'], 'rm -rf build', 'allow'],
  [['rm -rf'], 'rm -rf ../other', 'owner'],
  [['rm -rf build'], 'rm -rf build', 'allow'],
  [['rm -rf build'], 'rm -rf build src', 'owner'],
  [['sudo', 'ls'], 'sudo ls', 'owner'],
  [['sudo -u bob'], 'sudo -u bob ls', 'owner'],
  [['sudo apt install'], 'sudo apt install jq', 'allow'],
  [['timeout 5'], 'timeout 5 ls', 'owner'],
  [['timeout 5 env'], 'timeout 5 env ls', 'owner'],
  [['timeout 5 npm test'], 'timeout 5 npm test a', 'allow'],
  [['env'], 'env', 'allow'],
  [['env'], "env -S 'ls'", 'owner'],
  [['find'], 'find . -name a', 'allow'],
  [['find'], 'find . -exec ls {} +', 'owner'],
  [['find'], 'find . -delete', 'owner'],
  [['ls', 'xargs cat'], 'ls | xargs cat', 'owner'],
  [['bash'], 'bash a.sh', 'owner'],
  [['bash a.sh'], 'bash a.sh now', 'allow'],
  [['echo', 'sh'], 'echo ls | sh', 'owner'],
  [['curl', 'python3'], 'curl a | python3', 'owner'],
  [['export', 'ls'], 'export PATH=. && ls', 'owner'],
  [['printf'], "printf -v 'a[$(rm x)]' b", 'owner'],
  [['pnpm'], 'pnpm exec muster allow a_1', 'owner'],
  [['nohup nice'], 'nohup nice /usr/bin/tmux ls', 'owner'],
])('with %j allowed, %j goes: %s', (prefixes, line, verdict) =>
  expect(ground.verdict(allowing(...prefixes), line)).toBe(verdict),
)

describe('a deny rule', () => {
  const rules = [...allowing('git', 'ls', 'npm'), 'deny command git push']

  test.each([
    'git push',
    'ls && git push origin',
    'ls $(git push)',
    'ls "a `git push`"',
    'if ls; then git push; fi',
    'cat <<E\n$(git push)\nE',
    "bash <<'E'\ngit push\nE",
    'A=1 /usr/bin/git -C src --no-pager "pu"sh',
    'sudo -u bob env A=1 timeout 5 git push',
    'ls | xargs -n 1 git push',
    'find . -exec git push \\;',
    `/bin/bash -lc "nohup sh -ec 'git push'"`,
    "eval 'git push'",
  ])('catches %j', (line) => expect(ground.verdict(rules, line)).toBe('deny'))

  test('spares what only quotes it, and asks where it cannot tell', () => {
    expect(ground.verdict(rules, 'git commit -m "git push"')).toBe('allow')
    expect(ground.verdict(rules, 'npm exec git push')).toBe('owner')
    expect(ground.verdict(rules, 'git push "')).toBe('owner')
  })

  test('takes options in any order, and beats a longer allow rule', () => {
    expect(ground.verdict(['deny command rm -rf'], 'rm a -f -r')).toBe('deny')
    expect(ground.verdict(['deny command rm -rf'], 'rm -f a')).toBe('owner')
    expect(ground.verdict(['allow command rm a', 'deny command rm'], 'rm a')).toBe('deny')
  })
})

test.each([
  ['allow command npm test; ls', 'one command'],
  ['allow command npm test &', 'one command'],
  ['allow command npm test > f', 'path rule'],
  ['allow command npm run *', 'would expand *'],
  ['allow command A=1', 'no program'],
  ['allow command npm "test', 'quote'],
  ['allow command sudo /usr/bin/tmux', 'muster or tmux'],
  ['allow tool Bash', 'any command'],
  ['allow tool apply_patch', 'any command'],
  ['deny tool mcp__*', 'exact name'],
  ['allow path !src/**', 'deny rule'],
  ['allow path src/*/../a', '".."'],
  ['allow path src/[a', 'Missing closing'],
  ['allow path $HOME/a', '"~/"'],
])('%j is refused', (wording, cause) => expect(() => ground.rule(wording)).toThrow(cause))
