import { type ReactNode, useEffect, useRef, useState } from 'react'
import { plainOutput } from '#shared/visible-text'
import { useClient } from '../bridge'
import './setup-output.css'

/** The end of it is what tells how a script stands. */
const OUTPUT_KEPT = 20_000

/** What the set-up script of the latest try has printed. `busy` is true while a try runs. */
export function SetupOutput({ busy }: { busy: boolean }): ReactNode {
  const client = useClient()
  const [output, setOutput] = useState('')
  const box = useRef<HTMLPreElement>(null)
  useEffect(() => {
    if (!busy) return
    setOutput('')
    return client?.on('worktree.output', ({ text }) =>
      setOutput((before) => (before + text).slice(-OUTPUT_KEPT)),
    )
  }, [client, busy])
  useEffect(() => {
    if (output) box.current?.scrollTo({ top: box.current.scrollHeight })
  }, [output])
  if (!output) return null
  return (
    <pre ref={box} className="code setup-output" role="log" aria-label="Set-up output">
      {plainOutput(output)}
    </pre>
  )
}
