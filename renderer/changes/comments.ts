import { create } from 'zustand'
import type { DiffLine } from '../controls/diff-files'

export interface Comment {
  path: string
  /** In the working tree, or for a removed line in the base. */
  number: number
  /** The line as the diff had it, with its sign. */
  quote: string
  text: string
}

/** The comments on each peer's changes that have not been sent. They outlive the tab. */
export const useComments = create<Record<string, Comment[]>>(() => ({}))

export function commentOn(path: string, { before, after, text }: DiffLine): Comment {
  return { path, number: after ?? before ?? 0, quote: text, text: '' }
}

export function isSamePlace(a: Comment, b: Comment): boolean {
  return a.path === b.path && a.number === b.number && a.quote === b.quote
}

export function changeComments(peer: string, change: (comments: Comment[]) => Comment[]): void {
  useComments.setState((all) => ({ [peer]: change(all[peer] ?? []) }))
}

export function placeOf({ path, number, quote }: Comment): string {
  return `${path}:${number}${quote.startsWith('-') ? ' (a line that you removed)' : ''}`
}

/** The body of one message, in the order of the files and their lines. */
export function bodyOf(comments: Comment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.number - b.number)
    .map(
      (one) => `${placeOf(one)}\n> ${one.quote.slice(1).trim().slice(0, 200)}\n${one.text.trim()}`,
    )
  return ['Comments on your changes:', ...parts].join('\n\n')
}
