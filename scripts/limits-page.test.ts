import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { ROOT } from './setup/project.mjs'

const UNITS = {
  KB: 2 ** 10,
  MB: 2 ** 20,
  GB: 2 ** 30,
  seconds: 1000,
  minutes: 60_000,
  hours: 3_600_000,
  days: 86_400_000,
}
const FIGURE = new RegExp(`(\\d[\\d,]*)(?: (${Object.keys(UNITS).join('|')})\\b)?`, 'g')

/** Named like limits, but they only shape a view, pace a retry, or follow one that is listed. */
const UNLISTED = `
  electron/cli/input.ts MAX_SOURCE_BYTES
  electron/desktop/attention/tray.ts MAX_ENTRIES
  electron/desktop/attention/wording.ts MAX_LINES
  electron/desktop/engine-seat.ts MAX_TRIES
  electron/engine/dialogs/press.ts MAX_WAITS
  renderer/approvals/AskContent.tsx MAX_WORD_WRAPPED
  renderer/controls/SearchField.tsx MAX_LENGTH
  renderer/replay/projector.ts MAX_CATCH_UP
  renderer/terminal/layout.ts MAX_PANE
  renderer/terminal/layout.ts MAX_TILE_COLS
  renderer/terminal/links.ts MAX_PATH_LENGTH
  shared/recording/clip.ts MAX_IDLE_MS
  shared/recording/drawing.ts MAX_CARRIED`

const read = (path) => readFileSync(join(ROOT, path), 'utf8')

const sources = new Map(
  ['adapters', 'electron', 'renderer', 'shared']
    .flatMap((top) =>
      readdirSync(join(ROOT, top), { recursive: true }).map((name) => join(top, name)),
    )
    .filter((path) => /(?<!\.test)\.tsx?$/.test(path))
    .map((path) => [path, read(path)]),
)

const rows = [
  ...read('docs/limits.md').matchAll(/^\| ([^*].*?) \| (\d.*?) \| .+? \| (\[.*) \|$/gm),
].map(([, limit, value, links]) => ({
  limit,
  figures: [...value.matchAll(FIGURE)].map(
    ([, digits, unit]) => digits.replaceAll(',', '') * (UNITS[unit] ?? 1),
  ),
  names: [...links.matchAll(/\[`(.+?)`\]\(\.\.\/(.+?)\)/g)].map(([, name, path]) => ({
    name,
    path,
  })),
}))

/** From the text, since most are private to their module, and some modules need a window. */
function valueIn(path, name) {
  const text = sources.get(path)
  if (!/^[A-Z_]+\b/.test(name)) {
    // A schema, or a field of one: the last bound in its declaration.
    const [declaration] = new RegExp(`\\b${name}(:| =) (.|\\n +(?=\\.))*`).exec(text) ?? ['']
    return evaluate(path, [...declaration.matchAll(/(?:\.max|\bword)\((\w+)/g)].at(-1)?.[1])
  }
  const [constant, field] = name.split('.')
  const declared = (source) => new RegExp(`const ${constant} = (\\{[^}]*\\}|.*)`).exec(source)?.[1]
  const imported = new RegExp(`import \\{[^}]*\\b${constant}\\b`).test(text)
  const home = imported
    ? [...sources].find(([, other]) => other.includes(`export const ${constant} `))[0]
    : path
  const expression = declared(sources.get(home))
  return evaluate(
    home,
    field ? new RegExp(`\\b${field}: ([^,}]+)`).exec(expression)?.[1] : expression,
  )
}

function evaluate(path, expression) {
  if (!expression) throw new Error(`${path} does not have what docs/limits.md names.`)
  return runInNewContext(expression.replace(/\b[A-Z][A-Z_]+\b/g, (name) => valueIn(path, name)))
}

test('every figure in the table of limits is the one in the code', () => {
  expect(rows).toHaveLength(read('docs/limits.md').match(/^\| (?!\*\*|Limit \|)/gm).length)
  expect(rows.map(({ limit, figures }) => [limit, figures])).toEqual(
    rows.map(({ limit, names }) => [limit, names.map(({ path, name }) => valueIn(path, name))]),
  )
})

test('every constant that is named as a limit is in the table, or is known not to be one', () => {
  const listed = rows.flatMap(({ names }) =>
    names.map(({ path, name }) => `${path} ${name.split('.')[0]}`),
  )
  const known = new Set([...listed, ...UNLISTED.split('\n').map((line) => line.trim())])
  const named = [...sources].flatMap(([path, text]) =>
    [...text.matchAll(/const (MAX_\w+|KEEP_\w+|LIMITS)\b/g)].map(([, name]) => `${path} ${name}`),
  )
  expect(named.filter((limit) => !known.has(limit))).toEqual([])
})
