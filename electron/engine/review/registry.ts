import { adapters } from '#adapters/registry'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import { ReviewerEntry, type ReviewerList } from '#shared/review'
import { withFullStop } from '#shared/visible-text'
import { Name } from '#shared/words'
import type { Environment } from '../environment/inherited'
import { findProgram } from '../environment/programs'
import { editJsonFile, readJsonFile } from '../files/json-file'
import { expandTilde } from '../home-root'

function checkName(name: string): void {
  parseOrRefuse(Name, name)
  if (adapters.some(({ runtime, reviewer }) => reviewer && runtime.id === name))
    throw new Refusal('conflict', `${name} is a built-in reviewer. Choose another name.`)
}

/** A relative path would let the folder that it runs in supply the program. */
export function programOf({ command: [name = ''] }: ReviewerEntry, env: Environment): string {
  const path = expandTilde(name)
  const found = /^[^/].*\//s.test(path) ? null : findProgram(path, env)
  if (found) return found
  throw new Refusal(
    'not-found',
    `${name} is not a program on your PATH, or the absolute path of one`,
  )
}

/** The owner's own reviewers. An entry that is wrong is named, and the rest load. */
export function readReviewers(file: string): {
  entries: Map<string, ReviewerEntry>
  problems: string[]
} {
  const entries = new Map<string, ReviewerEntry>()
  const problems: string[] = []
  try {
    for (const [name, written] of Object.entries(readJsonFile(file))) {
      try {
        checkName(name)
        entries.set(name, parseOrRefuse(ReviewerEntry, written))
      } catch (error) {
        problems.push(`In ${file}, ${name}: ${withFullStop(messageOf(error))}`)
      }
    }
  } catch (error) {
    problems.push(messageOf(error))
  }
  return { entries, problems }
}

export function listReviewers(file: string): ReviewerList {
  const { entries, problems } = readReviewers(file)
  const reviewers = [
    ...adapters.flatMap(({ runtime, reviewer }) =>
      reviewer ? { name: runtime.id, family: reviewer.family, builtIn: true } : [],
    ),
    ...[...entries].map(([name, { family }]) => ({ name, family, builtIn: false })),
  ]
  return { file, reviewers, problems }
}

export function addReviewer(
  file: string,
  { name, entry, replace }: { name: string; entry: ReviewerEntry; replace?: boolean },
  env: Environment,
): void {
  checkName(name)
  programOf(entry, env)
  if (!replace && Object.hasOwn(readJsonFile(file), name))
    throw new Refusal('conflict', `There is a reviewer ${name}. Give --replace, or another name.`)
  editJsonFile(file, [name], entry)
}

export function removeReviewer(file: string, name: string): void {
  if (!Object.hasOwn(readJsonFile(file), name))
    throw new Refusal('not-found', `You have registered no reviewer ${name}.`)
  editJsonFile(file, [name], undefined)
}
