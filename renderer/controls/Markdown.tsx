import { memo, type ReactNode } from 'react'
import renderMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { Code } from './Code'
import { parsesQuickly, revealSource, textOf, wrapHiddenCharacters } from './markdown-tree'
import { VisibleText } from './VisibleText'
import { WebLink } from './WebLink'
import './markdown.css'

const components: Components = {
  samp: ({ node }) => <VisibleText text={textOf(node)} />,
  a: ({ node, href = '', children }) => (
    <WebLink url={href} label={textOf(node) === href ? null : children} />
  ),
  pre: ({ node }) => {
    const code = node?.children[0]
    const info = code?.type === 'element' ? String(code.properties.title ?? '') : ''
    return (
      <div className="markdown-block">
        {info && (
          <p className="markdown-info">
            <VisibleText text={info} />
          </p>
        )}
        <pre className="code">
          <Code text={textOf(node).replace(/\n$/, '')} language={info.split(' ')[0] || null} />
        </pre>
      </div>
    )
  },
}

/** Markdown that hides nothing: HTML, images and the like are shown as their source. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const source = text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n')
  return (
    <div className="markdown">
      {render(source) ?? (
        <pre className="code">
          <VisibleText text={source} />
        </pre>
      )}
    </div>
  )
})

function render(source: string): ReactNode {
  if (!parsesQuickly(source)) return null
  try {
    return renderMarkdown({
      children: source,
      components,
      remarkPlugins: [remarkGfm, revealSource],
      rehypePlugins: [wrapHiddenCharacters],
    })
  } catch {
    // Deep enough nesting overflows the parser's stack.
    return null
  }
}
