import { expect, test } from 'vitest'
import { changedFiles } from './git-diff'

test('every file of a diff is shown, also one with no lines', () => {
  const edit = '--- a b\t\n+++ a b\t\n@@ -1 +1 @@\n-x\r\n+diff --git y y\n'
  const diff = [
    `diff --git a b a b\nold mode 100644\nnew mode 100755\nindex 1..2\n${edit}`,
    'diff --git old new\nsimilarity index 100%\nrename from old\nrename to new\n',
    'diff --git p.png p.png\nindex 1..2 100644\nBinary files p.png and p.png differ\n',
  ].join('')
  expect(changedFiles(diff)).toEqual([
    {
      name: 'a b',
      text: '--- a b\n+++ a b\nold mode 100644\nnew mode 100755\n@@ -1 +1 @@\n-x\r\n+diff --git y y\n',
    },
    { name: 'new', text: 'rename from old\nrename to new' },
    { name: 'p.png', text: 'Binary files p.png and p.png differ' },
  ])
})
