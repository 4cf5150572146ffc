import type { Nodes as HtmlNode } from 'hast'
import type { Nodes as MarkdownNode } from 'mdast'
import { visibleRuns } from '#shared/visible-text'

/** Deeper than any list that is meant to be read, and far short of the end of the stack. */
const MAX_DEPTH = 24

const MAX_LENGTH = 30_000
const MAX_MARKS_IN_A_BLOCK = 1500

/**
 * Parsing shares a thread with keystrokes, and takes time by the square of the marks in a block:
 * 15,000 stray brackets take seconds.
 */
export function parsesQuickly(source: string): boolean {
  if (source.length > MAX_LENGTH) return false
  const marks = source.split(/\n[ \t]*\n/).map((block) => block.match(/[*_~[\]>]/g)?.length ?? 0)
  return Math.hypot(...marks) <= MAX_MARKS_IN_A_BLOCK
}

const WEB_ADDRESS = /^https?:\/\//i

/** Whether drawing it as usual would leave out some of its text, or fetch or run something. */
function conceals(node: MarkdownNode): boolean {
  switch (node.type) {
    case 'html':
    case 'image':
    case 'imageReference':
    case 'linkReference':
    case 'definition':
    case 'footnoteReference':
    case 'footnoteDefinition':
      return true
    case 'link':
      return Boolean(node.title) || !WEB_ADDRESS.test(node.url)
    case 'table': {
      const columns = node.align?.length ?? 0
      return node.children.some((row) => row.children.length > columns)
    }
    default:
      return false
  }
}

const HOLDS_BLOCKS = ['root', 'blockquote', 'listItem']

/** A remark plugin. Whatever Markdown would conceal becomes code that holds its source. */
export function revealSource() {
  return (tree: MarkdownNode, file: { toString(): string }): void => {
    const source = file.toString()
    const visit = (node: MarkdownNode, depth: number): void => {
      if (node.type === 'code') {
        const info = [node.lang, node.meta].filter(Boolean).join(' ')
        node.data = { hProperties: { title: info } }
      }
      if (!('children' in node)) return
      const children: MarkdownNode[] = node.children
      for (const [index, child] of children.entries()) {
        const { start, end } = child.position ?? {}
        // An address that was found in running text has no position, and no source but its text.
        if (start && end && (depth === MAX_DEPTH || conceals(child))) {
          const type = HOLDS_BLOCKS.includes(node.type) ? 'code' : 'inlineCode'
          children[index] = { type, value: source.slice(start.offset, end.offset) }
        } else {
          visit(child, depth + 1)
        }
      }
    }
    visit(tree, 0)
  }
}

/** A rehype plugin. Each run of text with a hidden character goes in a `samp`, to be marked. */
export function wrapHiddenCharacters() {
  const visit = (node: HtmlNode): void => {
    if (!('children' in node) || (node.type === 'element' && node.tagName === 'pre')) return
    for (const [index, child] of node.children.entries()) {
      if (child.type === 'text' && visibleRuns(child.value).some(({ hidden }) => hidden))
        node.children[index] = {
          type: 'element',
          tagName: 'samp',
          properties: {},
          children: [child],
        }
      else visit(child)
    }
  }
  return visit
}

export function textOf(node: HtmlNode | undefined): string {
  if (node?.type === 'text') return node.value
  return node && 'children' in node ? node.children.map(textOf).join('') : ''
}
