import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from './setup/project.mjs'

const README = join(ROOT, 'README.md')
const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => join(ROOT, 'docs', name))

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '')

function linksIn(path) {
  return [...proseOf(path).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(
    ([text, file, anchor]) => ({ text, anchor, file: file ? resolve(dirname(path), file) : path }),
  )
}

/** As GitHub makes them. */
function anchorsIn(path) {
  return [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

test('every link in the manual leads somewhere', () => {
  const broken = [README, ...PAGES].flatMap((page) =>
    linksIn(page)
      .filter(
        ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsIn(file).includes(anchor)),
      )
      .map(({ text }) => `${page}: ${text}`),
  )
  expect(broken).toEqual([])
})

test('the README lists every page', () => {
  expect(linksIn(README).map(({ file }) => file)).toEqual(expect.arrayContaining(PAGES))
})
