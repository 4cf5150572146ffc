import { expect, test } from 'vitest'
import { programArgs, programLine, splitWords } from './command-line'

test.each([
  ['npm run dev', ['npm', 'run', 'dev']],
  [`grep "two words" 'a|b' --color=never`, ['grep', 'two words', 'a|b', '--color=never']],
  [`echo '$HOME' a\\ b ''`, ['echo', '$HOME', 'a b', '']],
  [`sh -c 'ls'`, ['sh', '-c', 'ls']],
])('%s runs directly', (line, args) => {
  expect(programArgs(line)).toEqual(args)
  expect(programArgs(programLine(args))).toEqual(args)
})

test.each([
  'make && ./run',
  'tail -f log | grep x',
  'echo $HOME',
  'echo "in $PWD"',
  'echo `date`',
  'ls *.ts',
  'PORT=3000 npm start',
  '~/bin/serve',
  'serve > out.log',
  'curl localhost/#top',
  'echo "unclosed',
])('%s runs through sh, and reads the same when edited', (line) => {
  expect(programArgs(line)).toEqual(['sh', '-c', line])
  expect(programLine(programArgs(line))).toBe(line)
})

test('an empty line has no words', () => {
  expect(splitWords('  ')).toEqual([])
})
