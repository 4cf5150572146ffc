import { common, createLowlight } from 'lowlight'

/** A stretch of one line, with the grammar's name for it: `keyword`, `string`. */
export interface Token {
  text: string
  scope: string | null
}

const lowlight = createLowlight(common)

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

/** The tokens of each line. `language` is a name or a file extension; null if it is not known. */
export function highlight(code: string, language: string): Token[][] | null {
  if (!lowlight.registered(language)) return null
  const lines: Token[][] = [[]]
  const collect = (node: Node, scope: string | null): void => {
    if (node.type === 'element') {
      const inner = /hljs-([\w-]+)/.exec(String(node.properties.className))?.[1] ?? scope
      for (const child of node.children) collect(child, inner)
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index > 0) lines.push([])
        if (text) lines.at(-1)?.push({ text, scope })
      }
    }
  }
  for (const node of lowlight.highlight(language, code).children) collect(node, null)
  // Colour is never worth a changed character.
  const spelled = lines.map((line) => line.map(({ text }) => text).join('')).join('\n')
  return spelled === code ? lines : null
}
