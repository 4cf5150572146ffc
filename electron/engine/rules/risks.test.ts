import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import type { Risk } from '#shared/approval'
import { risksOf } from './risks'
import { TestGround } from './test-ground'

const ground = new TestGround()
const flags = (line: string): Risk[] => risksOf(ground.command(line), ground.territory())

const EXAMPLES: Record<Risk, string[]> = {
  'recursive-delete': [
    ...['rm -rf a', '/bin/rm a -R', 'rm --recursive a', 'find . -delete', 'git clean -fd'],
    ...['ls | xargs rm -r', 'find . -exec rm {} +', 'echo "$(rm -fr $A)"', "sh -lc 'a; rm -r b'"],
  ],
  'force-push': [
    ...['git push -uf', 'git -C a push --force-with-lease', 'git push origin +main'],
    ...['git push origin :main', 'for a in b; do git push --mirror; done'],
  ],
  sudo: ['sudo ls', 'ls && env A=1 doas ls', 'su -c ls'],
  'download-to-shell': [
    ...['curl -fsSL a | sh', 'wget -O- a | tee b | bash -s -- c', 'curl a | python3 -'],
    ...['bash <(curl a)', 'sh -c "$(curl a)"', 'eval "`curl a`"', "bash -lc 'curl a | (sh)'"],
  ],
  'outside-folder': [
    ...['ls > ../a', 'ls >> ~/a', 'ls > "$HOME/a"', 'cd /usr && ls > a', '{ ls; } &> /a'],
    ...['ls | tee /a', 'cp a /b', 'sed -i s/a/b/ /c', 'dd of=/dev/sda', 'cat > /a <<E\nb\nE'],
  ],
}

test.each(Object.entries(EXAMPLES))('%s is flagged', (risk, lines) => {
  for (const line of lines) expect(flags(line), line).toEqual([risk])
})

test('ordinary commands and mere mentions are not flagged', () => {
  const lines = [
    ...['rm -f a', 'rm -- -r', 'git push -u origin a', 'git clean -n', 'echo "sudo rm -rf /"'],
    ...[
      'curl a | python3 -m json.tool',
      'curl a; sh b',
      'cp /a b',
      'cat < /a',
      'cd src && ls > ../a',
    ],
    ...['ls > /dev/null 2>&1', `ls > ${ground.root}/cache/a`, "cat <<'E'\n$(sudo a)\nE"],
  ]
  for (const line of lines) expect(flags(line), line).toEqual([])
})

test('one line can hold several, and an edit is judged by where it lands', () => {
  expect(flags('sudo rm -r /a')).toEqual(['recursive-delete', 'sudo', 'outside-folder'])
  symlinkSync('/usr', `${ground.cwd}/link`)
  expect(risksOf(ground.edit('a', 'link/a'), ground.territory())).toEqual(['outside-folder'])
  expect(risksOf(ground.edit('a'), ground.territory())).toEqual([])
})
