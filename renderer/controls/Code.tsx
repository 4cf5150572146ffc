import { type ReactNode, startTransition, useEffect, useState } from 'react'
import type { Token } from './highlight'
import { VisibleText } from './VisibleText'
import './code.css'

/** Past this many characters, an element for each token would make the page slow to draw. */
export const MAX_HIGHLIGHTED = 50_000

let worker: Worker | undefined

/**
 * The tokens of each line, or null until a worker has found them. Grammars can be slow on odd
 * input, and this thread carries keystrokes.
 */
export function useTokens(code: string, language: string | null): Token[][] | null {
  const [found, setFound] = useState<{ code: string; lines: Token[][] | null }>()
  const wanted = language !== null && code !== '' && code.length <= MAX_HIGHLIGHTED
  useEffect(() => {
    if (!wanted) return
    worker ??= new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' })
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = ({ data }) => startTransition(() => setFound({ code, lines: data }))
    worker.postMessage({ code, language }, [port2])
    return () => port1.close()
  }, [code, language, wanted])
  return wanted && found?.code === code ? found.lines : null
}

export function Tokens({ tokens }: { tokens: Token[] }): ReactNode {
  return tokens.map(({ text, scope }, index) => (
    <span key={index} data-scope={scope}>
      <VisibleText text={text} />
    </span>
  ))
}

/** The inside of a `pre`. */
export function Code({ text, language }: { text: string; language: string | null }): ReactNode {
  const lines = useTokens(text, language)
  if (!lines) return <VisibleText text={text} />
  return lines.map((tokens, index) => (
    <span key={index}>
      {index > 0 && '\n'}
      <Tokens tokens={tokens} />
    </span>
  ))
}
