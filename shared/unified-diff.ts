import { type StructuredPatchHunk, structuredPatch } from 'diff'

/** Diffing shares a thread with keystrokes. Past this, every line is shown as replaced. */
const DIFF_BUDGET_MS = 25

/** Nobody types behind a prompt's diff, and a megabyte takes far longer than that. */
const PROMPT_DIFF_BUDGET_MS = 1000

export function promptDiff(path: string, before: string, after: string): string {
  return unifiedDiff(path, before, after, PROMPT_DIFF_BUDGET_MS)
}

export function unifiedDiff(
  path: string,
  before: string,
  after: string,
  budgetMs = DIFF_BUDGET_MS,
): string {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 3,
    timeout: budgetMs,
  })
  const hunks = patch?.hunks ?? [replaceAll(before, after)]
  const range = (start: number, count: number): string =>
    `${count > 0 ? start : start - 1},${count}`
  return [
    `--- ${before === '' ? '/dev/null' : oneLine(path)}`,
    `+++ ${oneLine(path)}`,
    ...hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
  ].join('\n')
}

/** A path as the header of a diff. */
export function oneLine(path: string): string {
  return path.includes('\n') ? JSON.stringify(path) : path
}

function replaceAll(before: string, after: string): StructuredPatchHunk {
  const marked = (text: string, mark: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => mark + line)
  const [removed, added] = [marked(before, '-'), marked(after, '+')]
  const lines = removed.concat(added)
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }
}
